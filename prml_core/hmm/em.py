"""The two steps of EM for hidden Markov models, known as Baum-Welch. PRML section 13.2.1."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from prml_core.distributions.discrete import normalised
from prml_core.distributions.fitting import held_names
from prml_core.hmm.model import HMM
from prml_core.hmm.posterior import Posterior
from prml_core.hmm.sequences import Data
from prml_core.numerics.arrays import Floats
from prml_core.numerics.em import MAX_ITER, TOL, Problem, Step, em_steps


def q_function(model: HMM, X: Data, posterior: Posterior) -> float:
    """Return Q(θ, θ_old), for θ = model and the posterior under θ_old, with 0 ln 0 = 0. PRML (13.17)."""
    gamma, log_density = posterior.gamma, model.log_emissions(X)
    initial = xlogy(posterior.gamma_1, model.pi).sum()
    transitions = xlogy(posterior.xi_sum, model.A).sum()
    emissions = gamma[gamma > 0] @ log_density[gamma > 0]
    return float(initial + transitions + emissions)


def reestimate_pi(gamma_1: Floats, pi: Floats) -> Floats:
    """Return π_k = γ(z_1k) / Σ_j γ(z_1j). PRML (13.18)."""
    return normalised(gamma_1, otherwise=pi)


def reestimate_A(xi_sum: Floats, A: Floats) -> Floats:
    """Return A_jk ∝ Σ_n ξ(z_{n−1,j}, z_nk). A state that is never left keeps its row. PRML (13.19)."""
    return normalised(xi_sum, otherwise=A)


def m_step(model: HMM, X: Data, posterior: Posterior, fixed: Collection[str] = ()) -> HMM:
    """Return the model that maximises Q, holding the parameters named in `fixed`. PRML (13.18), (13.19)."""
    return BaumWelch(model, X, fixed=fixed).m_step(model, posterior)


def baum_welch_steps(
    model: HMM,
    X: Data,
    lengths: ArrayLike | None = None,
    *,
    known_states: ArrayLike | None = None,
    fixed: Collection[str] = (),
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
) -> Iterator[Step[HMM]]:
    """Yield the start, and then the model after each of at most `max_iter` updates.

    EM has converged when what ln p(X) has left to gain is below `tol` for each observation; None never stops early.
    `fixed` names the parameters to hold: "pi", "A", "emission", or one of the emission's own, such as "means".
    """
    return em_steps(BaumWelch(model, X, lengths, known_states, fixed), model, max_iter, tol)


class BaumWelch(Problem[HMM, Posterior]):
    """The fitting of models like a given one to some data."""

    def __init__(
        self,
        like: HMM,
        X: Data,
        lengths: ArrayLike | None = None,
        known_states: ArrayLike | None = None,
        fixed: Collection[str] = (),
    ) -> None:
        if not isinstance(like, HMM):
            raise TypeError(f"model must be an HMM, such as the .model of a Fit, not a {type(like).__name__}")
        self.data = like.read(X, lengths, known_states)
        like.require_room(self.data)
        self.fixed = held_names(fixed, ["pi", "A"], "emission", like.emission)
        self.columns = self.data.columns if self.data.columns.names else like.columns
        self.n_observations = self.data.n_observed

    def e_step(self, model: HMM) -> Posterior:
        return Posterior.of(model.trellis(self.data), with_xi_sum=True)

    def m_step(self, model: HMM, posterior: Posterior) -> HMM:
        pi = model.pi if "pi" in self.fixed else reestimate_pi(posterior.gamma_1, model.pi)
        A = model.A if "A" in self.fixed else reestimate_A(posterior.xi_sum, model.A)
        emission = model.emission.updated(self.data.values, self.data.weights(posterior.gamma), self.fixed)
        return HMM.of_normalised(pi, A, emission, self.columns)

    def log_likelihood(self, model: HMM) -> float:
        return model.trellis(self.data).log_likelihood()

    def merit(self, step: Step[HMM]) -> float:
        """Return ln p(X), with no credit for a density that has shrunk to a spike."""
        widened = step.model.emission.widened(self.data.values)
        return step.log_likelihood if widened is None else self.log_likelihood(replace(step.model, emission=widened))

    def suspect(self, model: HMM) -> str:
        return f"{type(model.emission).__name__}.reestimate"

    def n_parameters(self, start: HMM) -> int:
        """Return the number of parameters that EM is free to change from this start."""
        chain = {"pi": np.count_nonzero(start.pi) - 1, "A": np.count_nonzero(start.A) - len(start.A)}
        free = chain | start.emission.degrees_of_freedom()
        return int(sum(free[name] for name in free.keys() - self.fixed))
