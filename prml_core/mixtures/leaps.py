"""EM with extrapolation. Plain EM creeps where components overlap, as they do whenever there are too many."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from prml_core.mixtures.learning import Learning, Posterior
from prml_core.mixtures.model import Mixture
from prml_core.numerics.leaps import Point, leaps, slope_and_bend

PLAIN_UPDATES = 100  # Most runs converge or drop out of the race before a leap would pay.


class Leaping(Learning):
    """One run of `fit`. Once it has lasted, each update makes two of EM, leaps, and lands with a third if higher."""

    n_updates = 0

    def m_step(self, model: Mixture, posterior: Posterior) -> Mixture:
        once = super().m_step(model, posterior)
        self.n_updates += 1
        if self.n_updates <= PLAIN_UPDATES:
            return once
        twice, height = self._update(once)
        to_beat = self.log_likelihood(twice)
        length = _length(height - posterior.log_likelihood, to_beat - height)
        start = _coordinates(model)
        for point in leaps(start, *slope_and_bend(start, _coordinates(once), _coordinates(twice)), length):
            with suppress(ValueError), np.errstate(all="ignore"):  # A leap may leave the family.
                landing, _ = self._update(Mixture(point.pop("π"), replace(twice.components, **point)))
                if self.log_likelihood(landing) >= to_beat:
                    return landing
        return twice

    def _update(self, model: Mixture) -> tuple[Mixture, float]:
        """Return the book's update, and ln p(X) before it."""
        posterior = self.e_step(model)
        return super().m_step(model, posterior), posterior.log_likelihood


def _coordinates(model: Mixture) -> Point:
    return {"π": model.pi} | model.components.parameters


def _length(first_gain: float, second_gain: float) -> float:
    """Return 1 / |1 − r|, the sum of steps that shrink by r. Gains shrink by r², and have no units."""
    if min(first_gain, second_gain) <= 0 or first_gain == second_gain:
        return 0.0
    return 1 / abs(1 - math.sqrt(second_gain / first_gain))
