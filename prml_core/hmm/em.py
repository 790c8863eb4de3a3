"""Maximum likelihood by EM: the Baum-Welch algorithm. PRML section 13.2.1."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from prml_core.hmm.arrays import Floats, observations
from prml_core.hmm.model import HMM
from prml_core.hmm.posterior import Posterior


class Step(NamedTuple):
    """One state of EM."""

    model: HMM
    log_likelihood: float
    converged: bool


class Fit(NamedTuple):
    """The end of EM, and the log likelihood of every model on the way."""

    model: HMM
    log_likelihoods: Floats
    converged: bool


def q_function(model: HMM, X: ArrayLike, posterior: Posterior) -> float:
    """Return Q(θ, θ_old), for θ = model and the posterior under θ_old, with 0 ln 0 = 0. PRML (13.17)."""
    gamma, log_density = posterior.gamma, model.emission.log_density(X)
    initial = xlogy(posterior.gamma_1, model.pi).sum()
    transitions = xlogy(posterior.xi_sum, model.A).sum()
    emissions = gamma[gamma > 0] @ log_density[gamma > 0]
    return float(initial + transitions + emissions)


def m_step(model: HMM, X: ArrayLike, posterior: Posterior) -> HMM:
    """Return the model that maximises Q. PRML (13.18), (13.19)."""
    pi = posterior.gamma_1 / posterior.gamma_1.sum()
    A = posterior.xi_sum / posterior.xi_sum.sum(axis=1, keepdims=True)
    return HMM(pi, A, model.emission.reestimate(observations(X), posterior.gamma))


def baum_welch_steps(model: HMM, X: ArrayLike, *, max_iter: int = 1000, tol: float | None = 1e-8) -> Iterator[Step]:
    """Yield the start and then each update, until ln p(X) gains less than `tol` an observation."""
    previous = -np.inf
    for _ in range(max_iter + 1):
        posterior = model.smooth(X)
        converged = tol is not None and posterior.log_likelihood - previous < tol * len(posterior.gamma)
        yield Step(model, posterior.log_likelihood, converged)
        if converged:
            return
        model, previous = m_step(model, X, posterior), posterior.log_likelihood


def baum_welch(model: HMM, X: ArrayLike, *, max_iter: int = 1000, tol: float | None = 1e-8) -> Fit:
    """Run `baum_welch_steps` to the end."""
    steps = list(baum_welch_steps(model, X, max_iter=max_iter, tol=tol))
    return Fit(steps[-1].model, np.array([step.log_likelihood for step in steps]), steps[-1].converged)
