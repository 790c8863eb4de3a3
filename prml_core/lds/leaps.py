"""EM with extrapolation.

Plain EM creeps when a variance heads for zero, as P₀ does on any single sequence, and when the states are barely seen.
"""

from collections.abc import Collection
from contextlib import suppress

import numpy as np

from prml_core.lds.learning import Learning
from prml_core.lds.model import LDS, PARAMETERS
from prml_core.lds.posterior import Smoothed
from prml_core.lds.roots import root
from prml_core.numerics.arrays import Floats
from prml_core.numerics.leaps import leaps, slope_and_bend
from prml_core.numerics.sequences import Stack


class Leaping(Learning):
    """Each update makes two of EM, leaps along the parabola through them, and lands with a third if that is higher."""

    def __init__(self, like: LDS, data: Stack, fixed: Collection[str] = ()) -> None:
        super().__init__(like, data, fixed)
        z, x = np.sqrt(like.Gamma.diagonal()), self.strides
        z = np.where(z > 0, z, np.inf)  # A state with no noise has no unit, and no say in the length of a leap.
        self.weights = {"Gamma": 1 / z, "C": np.outer(1 / x, np.where(z < np.inf, z, 0)), "Sigma": 1 / x, "mu0": 1 / z}
        self.weights |= {"A": np.outer(1 / z, np.where(z < np.inf, z, 0)), "P0": 1 / z}

    def m_step(self, model: LDS, posterior: Smoothed) -> LDS:
        once = super().m_step(model, posterior)
        twice = super().m_step(once, self.e_step(once))
        start, middle, end = map(self._coordinates, (model, once, twice))
        slope, bend = slope_and_bend(start, middle, end)
        to_beat = self.log_likelihood(twice)
        for point in leaps(start, slope, bend, self._norm(slope) / (self._norm(bend) or np.inf)):
            leap = twice.with_valid(**{name: x.T @ x if name in self.noisy else x for name, x in point.items()})
            with suppress(ValueError):  # A leap may reach a model under which the data have no density.
                landing = super().m_step(leap, self.e_step(leap))
                if self.log_likelihood(landing) >= to_beat:
                    return landing
        return twice

    def _coordinates(self, model: LDS) -> dict[str, Floats]:
        """Return the free parameters, with roots for covariances, so that every point is a model."""
        free = {name: getattr(model, name) for name in PARAMETERS if name not in self.fixed}
        return {name: root(x) if name in self.noisy else x for name, x in free.items()}

    def _norm(self, change: dict[str, Floats]) -> float:
        return sum(((x * self.weights[name]) ** 2).sum() for name, x in change.items()) ** 0.5
