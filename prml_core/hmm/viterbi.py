"""The Viterbi algorithm. PRML section 13.2.5."""

import math

from prml_core.hmm.workspace import Workspace, vector
from prml_core.numerics.arrays import Floats, Integers
from prml_core.numerics.compiled import kernel, larger

# ω is brought back to zero once it has sunk this far, so that its differences keep their digits.
DRIFT = -1e3


@kernel
def forward(
    log_pi: Floats, log_A_T: Floats, log_b: Floats, row: Integers, bounds: Integers, omega: Floats, work: Workspace
) -> tuple[float, int]:
    """Fill ω, and return max_Z ln p(X, Z) and the number of steps before the first impossible one.

    PRML (13.68), (13.69).
    """
    K, arriving, omega_n = len(work[0]), vector(work, 0), vector(work, 1)
    log_probability = 0.0
    for r in range(len(bounds) - 1):
        for k in range(K):
            arriving[k] = log_pi[k]
        last = bounds[r + 1] - 1
        for n in range(bounds[r], last + 1):
            x_n, largest = row[n], -math.inf
            for k in range(K):
                omega_n[k] = log_b[x_n, k] + arriving[k]
                largest = larger(largest, omega_n[k])
            if largest < DRIFT or n == last:
                if largest == -math.inf:
                    return -math.inf, n
                log_probability += largest
                for k in range(K):
                    omega_n[k] -= largest
            for k in range(K):
                best = -math.inf
                for j in range(K):
                    best = larger(best, log_A_T[k, j] + omega_n[j])
                arriving[k], omega[n, k] = best, omega_n[k]
    return log_probability, len(row)


@kernel
def backtrack(log_A_T: Floats, bounds: Integers, omega: Floats, states: Integers, work: Workspace) -> None:
    """Fill in the best path. PRML (13.71), with ψ found only for the one state a step that needs it."""
    K = len(work[0])
    for r in range(len(bounds) - 1):
        last, k = bounds[r + 1] - 1, 0
        for j in range(K):
            if omega[last, j] > omega[last, k]:
                k = j
        states[last] = k
        for n in range(last - 1, bounds[r] - 1, -1):
            best = -math.inf
            for j in range(K):
                best = larger(best, log_A_T[k, j] + omega[n, j])
            if log_A_T[k, k] + omega[n, k] < best:  # Most steps stay in their state, and need no search.
                psi = 0
                while log_A_T[k, psi] + omega[n, psi] < best:
                    psi += 1
                k = psi
            states[n] = k
