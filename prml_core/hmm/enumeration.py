"""Every one of the Kᴺ paths, written out: the slow answer that the recursions must match."""

import numpy as np
from numpy.typing import ArrayLike

from prml_core.hmm.model import HMM

MAX_PATHS = 10**7


def log_joint_of_paths(model: HMM, X: ArrayLike) -> np.ndarray:
    """Return ln p(X, Z | θ) for every path Z, with one axis for each time step. PRML (13.10)."""
    log_density = model.log_emissions(X)
    N, K = log_density.shape
    if max(K, 2) ** N > MAX_PATHS:
        raise ValueError(f"{N} steps and {K} states are too many to write out: the limit is {MAX_PATHS:,} paths")
    with np.errstate(divide="ignore"):
        log_pi, log_A = np.log(model.pi), np.log(model.A)
    log_joint = log_pi + log_density[0]
    for log_emission in log_density[1:]:
        log_joint = log_joint[..., None] + log_A + log_emission
    return log_joint
