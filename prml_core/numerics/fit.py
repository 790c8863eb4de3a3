"""What a finished run of EM reports."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from prml_core.numerics import errors
from prml_core.numerics.arrays import Floats, ReadOnlyArrays, read_only
from prml_core.numerics.em import Model, Run

MOST_SPIKES_NAMED = 3


@dataclass(frozen=True, eq=False)
class Fit(ReadOnlyArrays, Generic[Model]):
    """A finished run of EM."""

    model: Model
    log_likelihoods: Floats
    """ln p(X) at the start and after each update."""
    converged: bool
    start: Model
    """Where the run began. Stepping from there replays it."""
    degenerate: bool
    """Whether a variance has collapsed, if only on a constant or copied column, so that ln p(X) is arbitrary."""
    n_parameters: int
    """The number of free parameters. Those held fixed, and probabilities that began at zero, do not count."""
    n_observations: int
    spikes: tuple[str, ...] = ()
    """What states have collapsed on, where the data as a whole have not."""
    given_up: float = 0.0
    """How much of ln p(X) was given up after the last update, so that the model suits new data."""

    @property
    def log_likelihood(self) -> float:
        """ln p(X) under `model`."""
        return float(self.log_likelihoods[-1] - self.given_up)

    @property
    def aic(self) -> float:
        """Akaike's information criterion, −2 ln p(X) + 2M. Lower is better, and a spike scores ∞."""
        return self._deviance + 2 * self.n_parameters

    @property
    def bic(self) -> float:
        """The Bayesian information criterion, −2 ln p(X) + M ln N. Lower is better, and a spike scores ∞."""
        if self.n_observations == 0:
            raise ValueError("BIC needs at least one observation, but every value of X is missing")
        return self._deviance + self.n_parameters * float(np.log(self.n_observations))

    @property
    def _deviance(self) -> float:
        return math.inf if self.spikes else -2 * self.log_likelihood


def report(run: Run[Model], n_parameters: int, degenerate: bool = False, spikes: Sequence[str] = ()) -> Fit[Model]:
    """Return the `Fit` of a finished run, and warn the user of the calling function if it cannot be trusted."""
    model, _, converged = run.last
    if run.tol is not None and not converged:
        message = f"EM has not converged after {len(run.log_likelihoods) - 1} updates; raise max_iter or tol"
        warnings.warn(message, errors.NotConvergedWarning, stacklevel=3)
    if spikes:
        message = (
            f"The fit has collapsed: {'; '.join(spikes[:MOST_SPIKES_NAMED])}. Its likelihood is unbounded, so AIC and "
            "BIC are infinite. If a value is an error or stands for missing data, replace it by NaN; otherwise try a "
            "smaller K"
        )
        warnings.warn(message, errors.SpikeWarning, stacklevel=3)
    trace = read_only(np.array(run.log_likelihoods))
    return Fit(model, trace, converged, run.start, degenerate, n_parameters, run.n_observations, tuple(spikes))
