"""The scaled forward-backward recursions. PRML section 13.2.4.

b[row[n], k] is p(x_n | φ_k), up to a factor for each n. A_T is Aᵀ, so that sums over predecessors run along memory.
An output with a single row is reused at every step, and a ξ with none is not computed.
"""

import math

from prml_core.hmm.workspace import Workspace, vector
from prml_core.numerics.arrays import Floats, Integers
from prml_core.numerics.compiled import kernel

# Underflow loses terms below 1e-308, which are nothing beside this. Its square and its inverse square are finite.
TINY = 1e-150


@kernel
def can_begin(pi: Floats, A: Floats) -> bool:
    """Return False if `forward` would give up at the first step, whatever is observed there."""
    for k in range(len(pi)):
        inflow = 0.0
        for j in range(len(pi)):
            inflow += pi[j] * A[j, k]
        if inflow < TINY:
            return False
    return True


@kernel
def forward(
    pi: Floats, A_T: Floats, b: Floats, row: Integers, bounds: Integers, alpha: Floats, c: Floats, work: Workspace
) -> float:
    """Fill α̂ and c, and return Σ_n ln c_n. PRML (13.59), (13.63).

    Return NaN as soon as any state is predicted with a weight below TINY. Such a state could underflow to zero, and
    no later evidence would bring it back.
    """
    K, predicted, joint = len(work[0]), vector(work, 0), vector(work, 1)
    log_likelihood, product = 0.0, 1.0
    for r in range(len(bounds) - 1):
        for k in range(K):
            predicted[k] = pi[k]
        for step in range(bounds[r], bounds[r + 1]):
            n, x_n = min(step, len(alpha) - 1), row[step]
            c_n = 0.0
            for k in range(K):
                joint[k] = b[x_n, k] * predicted[k]
                c_n += joint[k]
            for k in range(K):
                inflow = 0.0
                for j in range(K):
                    inflow += joint[j] * A_T[k, j]
                if inflow < TINY:
                    return math.nan
                predicted[k] = inflow / c_n
            for k in range(K):
                alpha[n, k] = joint[k] / c_n
            c[n] = c_n
            product *= c_n
            if product < TINY:  # One logarithm serves many steps.
                log_likelihood, product = log_likelihood + math.log(product), 1.0
    return log_likelihood + math.log(product)


@kernel
def backward(
    A: Floats, b: Floats, row: Integers, bounds: Integers, alpha: Floats, c: Floats, xi: Floats, work: Workspace
) -> None:
    """Run the recursion for β̂, turn α̂ into γ in place, and add each ξ to `xi`. PRML (13.62), (13.64), (13.65)."""
    K, beta, ahead = len(work[0]), vector(work, 0), vector(work, 1)
    for r in range(len(bounds) - 1):
        for k in range(K):
            beta[k] = 1.0
        for n in range(bounds[r + 1] - 2, bounds[r] - 1, -1):
            pair, x_next = min(n - r, len(xi) - 1), row[n + 1]
            for k in range(K):
                ahead[k] = b[x_next, k] * beta[k] / c[n + 1]
            for j in range(K):
                alpha_j, beta_j = alpha[n, j], 0.0
                for k in range(K):
                    beta_j += A[j, k] * ahead[k]
                if len(xi):
                    for k in range(K):
                        xi[pair, j, k] += alpha_j * A[j, k] * ahead[k]
                beta[j] = beta_j
                alpha[n, j] = alpha_j * beta_j
