"""The EM algorithm for hidden Markov models, known as Baum-Welch. PRML section 13.2.1."""

import math
import warnings
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from numpy.typing import ArrayLike
from scipy.special import xlogy

from prml_core.hmm.arrays import ratio, require_count
from prml_core.hmm.model import HMM
from prml_core.hmm.posterior import Posterior
from prml_core.hmm.sequences import Data, Sequences, as_sequences

MAX_ITER = 1000
TOL = 1e-7
ROUNDING = 1e-6  # A relative fall in ln p(X) that is larger than this is a fault.


class Step(NamedTuple):
    """One state of EM."""

    model: HMM
    log_likelihood: float
    """ln p(X) under this model."""
    converged: bool


def q_function(model: HMM, X: Data, posterior: Posterior) -> float:
    """Return Q(θ, θ_old), for θ = model and the posterior under θ_old, with 0 ln 0 = 0. PRML (13.17)."""
    gamma, log_density = posterior.gamma, model.log_emissions(X)
    initial = xlogy(posterior.gamma_1, model.pi).sum()
    transitions = xlogy(posterior.xi_sum, model.A).sum()
    emissions = gamma[gamma > 0] @ log_density[gamma > 0]
    return float(initial + transitions + emissions)


def m_step(model: HMM, X: Data, posterior: Posterior, fixed: Collection[str] = ()) -> HMM:
    """Return the model that maximises Q. A state that is never left keeps its row of A. PRML (13.18), (13.19)."""
    data, fixed = as_sequences(X), fixed_names(model, fixed)
    gamma_1, xi_sum = posterior.gamma_1, posterior.xi_sum
    pi = ratio(gamma_1, gamma_1.sum(), otherwise=model.pi)
    A = ratio(xi_sum, xi_sum.sum(axis=1, keepdims=True), otherwise=model.A)
    emission = model.emission.updated(data.values, data.weights(posterior.gamma), fixed)
    return HMM.of_normalised(model.pi if "pi" in fixed else pi, model.A if "A" in fixed else A, emission)


def baum_welch_steps(
    model: HMM,
    X: Data,
    lengths: ArrayLike | None = None,
    *,
    known_states: ArrayLike | None = None,
    fixed: Collection[str] = (),
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
) -> Iterator[Step]:
    """Yield the start, and then the model after each of at most `max_iter` updates.

    EM has converged when what ln p(X) has left to gain is below `tol` for each observation; None never stops early.
    `fixed` names the parameters to hold: "pi", "A", "emission", or one of the emission's own, such as "means".
    """
    if not isinstance(model, HMM):
        raise TypeError(f"model must be an HMM, such as the .model of a Fit, not a {type(model).__name__}")
    require_count(max_iter, "max_iter", least=0)
    if tol is not None and not tol >= 0:
        raise ValueError(f"tol must be None or at least 0, not {tol!r}")
    return _steps(model, as_sequences(X, lengths, known_states), fixed_names(model, fixed), max_iter, tol)


def _steps(model: HMM, data: Sequences, fixed: set[str], max_iter: int, tol: float | None) -> Iterator[Step]:
    gains: deque[float] = deque(maxlen=3)
    previous, N = 0.0, max(data.n_observed, 1)
    for iteration in range(max_iter + 1):
        # No update follows the last model, so its likelihood is enough.
        posterior = None if 0 < iteration == max_iter else Posterior.of(model.unroll(data), with_xi_sum=True)
        log_likelihood = posterior.log_likelihood if posterior else model.log_likelihood(data)
        if iteration > 0:
            gains.append(log_likelihood - previous)
        previous = log_likelihood
        fell = iteration > 0 and gains[-1] < -ROUNDING * (N + abs(previous))
        if fell:
            cause = f"{type(model.emission).__name__}.reestimate does not maximise Q"
            warnings.warn(f"ln p(X) fell by {-gains[-1]:.3g}: {cause}", RuntimeWarning, stacklevel=2)
        converged = tol is not None and not fell and bool(_left_to_gain(gains, iteration) <= tol * N)
        step = Step(model, log_likelihood, converged)
        if posterior and not converged and iteration < max_iter:
            model = m_step(model, data, posterior, fixed)
        del posterior  # γ is large, and a run may be kept waiting beside many others.
        yield step
        if converged:
            return


def _left_to_gain(gains: Sequence[float], n_updates: int) -> float:
    """Continue the last three gains as a geometric series, so that a slow climb is not taken for the summit.

    The series is trusted to look only as far ahead as the run has come: beside a saddle, gains are tiny and all but
    level for a long time before they grow.
    """
    if gains and gains[-1] <= 0:
        return 0.0
    if len(gains) == 3 and gains[0] > gains[1] > gains[2]:
        decay = 1 - max(gains[1] / gains[0], gains[2] / gains[1])
        if decay * n_updates >= 1:
            return gains[2] / decay
    return math.inf


def fixed_names(model: HMM, fixed: Collection[str]) -> set[str]:
    """Return the names of the parameters to hold, with "emission" spelled out."""
    names = {fixed} if isinstance(fixed, str) else set(fixed)
    choices = ["pi", "A", "emission", *model.emission.parameters]
    if unknown := names.difference(choices):
        raise ValueError(f"fixed names {sorted(unknown)}, but the parameters are {choices}")
    return names.union(model.emission.parameters) if "emission" in names else names
