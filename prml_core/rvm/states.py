"""A model at one step of a solver, in the user's units. It holds only the basis functions that are active."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from prml_core.linear.laplace import predictive_log_odds
from prml_core.linear.model import Posterior, predictive_mean, predictive_variance
from prml_core.numerics.arrays import Indices, Matrix, ReadOnlyArrays, Vector
from prml_core.numerics.estimator_data import new_inputs
from prml_core.numerics.reading import PLAIN, Columns
from prml_core.rvm.calibration import Confidence, ErrorBars
from prml_core.rvm.features import BLOCK, Features


@dataclass(frozen=True, eq=False)
class State(ReadOnlyArrays):
    """What regression and classification have in common."""

    active: Indices
    """The basis functions in the model: rows of the training inputs, or columns if there is no kernel."""
    posterior: Posterior
    """Over the weights of `features`: one for each active basis function, and then the bias if there is one."""
    log_evidence: float
    n_iter: int
    converged: bool
    features: Features
    n_inputs: int
    """The number of columns of X."""
    columns: Columns = field(default=PLAIN, kw_only=True)

    def __post_init__(self) -> None:
        self.__setstate__(vars(self))

    @property
    def alpha(self) -> Vector:
        """The prior precision of each active weight."""
        return self.posterior.alpha[: len(self.active)]

    @property
    def gamma(self) -> Vector:
        """How well the data determine each active weight. PRML (7.89)."""
        return self.posterior.gamma[: len(self.active)]

    @property
    def m(self) -> Vector:
        """The posterior mean of each active weight."""
        return self.posterior.m[: len(self.active)]

    @property
    def bias(self) -> float:
        """The posterior mean of b in y(x) = Σ mⱼφⱼ(x) + b. PRML (7.78)."""
        return float(self.posterior.m[len(self.active) :].sum() - self.features.means @ self.m)

    def _evaluate(self, X: ArrayLike, *functions: Callable[[Matrix, Matrix], Vector]) -> list[Vector]:
        """Apply functions of x and φ(x) to the rows of X, a block at a time."""
        X = new_inputs(X, self.n_inputs, self.columns)
        results, size = [np.empty(len(X)) for _ in functions], max(BLOCK // (len(self.active) + 1), 256)
        for start in range(0, len(X), size):
            phi = self.features(block := X[start : start + size])
            for result, function in zip(results, functions, strict=True):
                result[start : start + size] = function(block, phi)
        return results


@dataclass(frozen=True, eq=False)
class RegressionState(State):
    """A relevance vector regression."""

    offset: float
    """What was taken from the targets before fitting, and is added to each prediction."""
    calibration: ErrorBars | None = None

    @property
    def beta(self) -> float:
        """The precision of the noise."""
        return self.posterior.beta

    @property
    def bias(self) -> float:
        """The posterior mean of b in y(x) = Σ mⱼφⱼ(x) + b. PRML (7.78)."""
        return self.offset + super().bias

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """Return the predictive mean, and if asked the standard deviation, noise included. PRML (7.90), (7.91)."""
        if not return_std:
            return self.offset + self._evaluate(X, self._mean)[0]
        mean, variance = self._evaluate(X, self._mean, self._variance)
        return self.offset + mean, np.sqrt(variance)

    def _mean(self, X: Matrix, phi: Matrix) -> Vector:
        return predictive_mean(self.posterior, phi)

    def _variance(self, X: Matrix, phi: Matrix) -> Vector:
        variance = predictive_variance(self.posterior, phi)
        return self.calibration(self._mean(X, phi), variance, X) if self.calibration else variance


@dataclass(frozen=True, eq=False)
class ClassificationState(State):
    """A relevance vector classification of two classes."""

    calibration: Confidence | None = None

    def decision_function(self, X: ArrayLike) -> Vector:
        """Return the log odds of the second class, allowing for uncertainty in the weights. PRML (4.155)."""
        return self._evaluate(X, self._log_odds)[0]

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return the probability of each class, shape (N, 2)."""
        return expit(np.outer(self.decision_function(X), [-1, 1]))

    def _log_odds(self, X: Matrix, phi: Matrix) -> Vector:
        log_odds = predictive_log_odds(self.posterior, phi)
        return self.calibration(log_odds, X) if self.calibration else log_odds
