"""A point that moves in the plane, and a sensor that sometimes loses it."""

import numpy as np

from prml_core.lds import LDS, Sample
from prml_core.numerics.checks import require, require_count


def track_lds(push: float = 0.3, noise: float = 1.0) -> LDS:
    """Return a model whose state is a position and a velocity in the plane, of which only the position is seen.

    `push` and `noise` are the standard deviations of a step's change of velocity and of the sensor's error.
    """
    I = np.eye(2)
    A, Gamma = np.kron([[1, 1], [0, 1]], I), push**2 * np.kron([[1 / 3, 1 / 2], [1 / 2, 1]], I)
    return LDS(A, Gamma, np.eye(2, 4), noise**2 * I, mu0=[0, 0, 1.5, 0.5], P0=np.diag([4, 4, 0.25, 0.25]))


def track(N: int = 24, gap: int = 5, seed: int = 51) -> Sample:
    """Return N steps from `track_lds()`, with `gap` rows missing in the middle, where the default draw turns."""
    require_count(gap, "gap", least=0)
    X, states = track_lds().sample(N, seed)
    require(gap <= N, "gap", f"at most N, which is {N}", gap)
    X[(N - gap) // 2 : (N + gap) // 2] = np.nan
    return Sample(X, states)
