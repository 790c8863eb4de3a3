"""The scikit-learn estimator for regression."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_X_y

from prml_core.rvm.arrays import Indices, Matrix, Vector
from prml_core.rvm.evidence import log_evidence_at
from prml_core.rvm.model import Posterior, posterior, predictive_mean, predictive_variance
from prml_core.rvm.updates import reestimate_alpha, reestimate_beta


@dataclass(frozen=True, eq=False)
class RegressionState:
    """The model after one step of a solver, in the user's units."""

    active: Indices
    posterior: Posterior
    log_evidence: float
    converged: bool
    features: Callable[[Matrix], Matrix]
    offset: float

    @property
    def alpha(self) -> Vector:
        return self.posterior.alpha[: len(self.active)]

    @property
    def gamma(self) -> Vector:
        return self.posterior.gamma[: len(self.active)]

    @property
    def m(self) -> Vector:
        return self.posterior.m[: len(self.active)]

    @property
    def beta(self) -> float:
        return self.posterior.beta

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        phi = self.features(np.asarray(X, dtype=float))
        mean = self.offset + predictive_mean(self.posterior, phi)
        return (mean, np.sqrt(predictive_variance(self.posterior, phi))) if return_std else mean


class RVMRegressor(RegressorMixin, BaseEstimator):
    """Relevance vector regression with an RBF kernel. PRML 7.2.1."""

    def __init__(
        self, *, gamma: Any = "scale", solver: str = "reestimate", fit_intercept: bool = True, max_iter: int = 10_000
    ) -> None:
        self.gamma = gamma
        self.solver = solver
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter

    def steps(self, X: Any, t: Any) -> Iterator[RegressionState]:
        """Yield the start, and then the model after each step of the solver."""
        X, t = check_X_y(X, t, dtype=float, y_numeric=True)
        N, bias = len(t), int(self.fit_intercept)
        width = 1 / X.var(axis=0).sum() if self.gamma == "scale" else self.gamma
        offset = bias * t.mean()
        t = t - offset

        def features(centres: Matrix) -> Callable[[Matrix], Matrix]:
            return lambda x: np.hstack([np.exp(-width * cdist(x, centres, "sqeuclidean")), np.ones((len(x), bias))])

        Phi, active = features(X)(X), np.arange(N)
        alpha, beta = np.append(np.sum(Phi[:, :N] ** 2, axis=0) / (t @ t), np.zeros(bias)), 10 / t.var()
        for _ in range(self.max_iter):
            p, M = posterior(Phi, t, alpha, beta), len(active)
            beta = reestimate_beta(p, Phi, t)
            converged = bool(np.all(abs(p.gamma - alpha * p.m**2)[:M] < 1e-3 * p.gamma[:M]))
            converged &= bool(abs(beta / p.beta - 1) < 1e-4)
            yield RegressionState(active, p, log_evidence_at(p, Phi, t), converged, features(X[active]), offset)
            if converged:
                return
            doomed = (p.m**2 <= p.gamma * p.variances) & (alpha > 0)
            keep = ~(doomed & (p.gamma * doomed.sum() < 0.01))
            alpha = np.where(alpha > 0, reestimate_alpha(p), 0)[keep]
            Phi, active = Phi[:, keep], active[keep[:M]]

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Run the solver to its end."""
        *_, state = self.steps(X, y)
        self.state_, self.relevance_, self.alpha_, self.beta_ = state, state.active, state.alpha, state.beta
        self.log_evidence_, self.converged_ = state.log_evidence, state.converged
        return self

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """Return the predictive mean, and the standard deviation if asked. PRML (7.90), (7.91)."""
        return self.state_.predict(X, return_std)
