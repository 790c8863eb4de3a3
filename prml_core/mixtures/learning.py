"""The two steps of EM for a mixture of any family. PRML sections 9.2.2 and 9.3."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from prml_core.distributions.fitting import held_names
from prml_core.distributions.moments import state_weights
from prml_core.distributions.rows import Rows
from prml_core.mixtures.model import Mixture, require_possible
from prml_core.mixtures.posterior import marginalise, normalise
from prml_core.numerics.arrays import Floats, ratio
from prml_core.numerics.em import Problem, Step


class Posterior(NamedTuple):
    """What an E step finds."""

    gamma: Floats
    """The total responsibility for each of the data's values, shape (U, K)."""
    log_likelihood: float


class Learning(Problem[Mixture, Posterior]):
    """The fitting of mixtures like a given one to some data."""

    def __init__(self, like: Mixture, data: Rows, fixed: Collection[str] = ()) -> None:
        self.data, self.fixed = data, held_names(fixed, ["pi"], "components", like.components)
        self.columns = data.columns if data.columns.names else like.columns
        U = len(data.values)
        self.counts = None if len(data) == U else np.bincount(data.row, minlength=U)[:U].astype(float)
        """How often each value occurs, unless every row is a value of its own."""
        self.n_observations = data.n_observed

    def e_step(self, model: Mixture) -> Posterior:
        gamma = self.data.densities(model.components)
        log_likelihood = self._total(normalise(gamma, model.pi))
        if self.counts is not None:
            gamma *= self.counts[:, None]
        return Posterior(gamma, log_likelihood)

    def log_likelihood(self, model: Mixture) -> float:
        return self._total(marginalise(self.data.densities(model.components), model.pi))

    def m_step(self, model: Mixture, posterior: Posterior) -> Mixture:
        N_k = state_weights(posterior.gamma)
        pi = model.pi if "pi" in self.fixed else ratio(N_k, N_k.sum(), otherwise=model.pi)
        components = model.components.updated(self.data.values, posterior.gamma, self.fixed)
        return Mixture.of_normalised(pi, components, self.columns)

    def merit(self, step: Step[Mixture]) -> float:
        """Return ln p(X), with no credit for a density that has shrunk to a spike."""
        widened = step.model.components.widened(self.data.values)
        return step.log_likelihood if widened is None else self.log_likelihood(Mixture(step.model.pi, widened))

    def suspect(self, model: Mixture) -> str:
        return f"{type(model.components).__name__}.reestimate"

    def n_parameters(self, start: Mixture) -> int:
        """Return the number of parameters that EM is free to change from this start."""
        free = {"pi": np.count_nonzero(start.pi) - 1} | start.components.degrees_of_freedom()
        return int(sum(free[name] for name in free.keys() - self.fixed))

    def _total(self, log_densities: Floats) -> float:
        require_possible(log_densities, self.data)
        return float(log_densities.sum() if self.counts is None else self.counts @ log_densities)
