"""α and β exactly as PRML section 13.2.2 defines them. They underflow on long sequences: use `HMM.smooth` for those.

L[n, k] is p(x_n | φ_k).
"""

import numpy as np

from prml_core.numerics.arrays import Floats


def forward(pi: Floats, A: Floats, L: Floats) -> Floats:
    """Return α, shape (N, K). PRML (13.36), (13.37)."""
    alpha = np.empty(L.shape)
    alpha[0] = pi * L[0]
    for n in range(1, len(L)):
        alpha[n] = L[n] * (alpha[n - 1] @ A)
    return alpha


def backward(A: Floats, L: Floats) -> Floats:
    """Return β, shape (N, K). PRML (13.38), (13.39)."""
    beta = np.ones(L.shape)
    for n in reversed(range(len(L) - 1)):
        beta[n] = A @ (beta[n + 1] * L[n + 1])
    return beta
