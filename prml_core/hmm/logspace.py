"""Recursions on ln α, which cannot underflow, for the data that the scaled recursions give up on.

log_b[row[n], k] is ln p(x_n | φ_k) and log_alpha[n, k] is ln α(z_nk), each up to a constant for each n that makes the
largest entry zero. An output with a single row is reused at every step, and a ξ with none is not computed.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prml_core.hmm.scaled import TINY
from prml_core.hmm.workspace import Workspace, vector
from prml_core.numerics.arrays import Floats, Integers, log
from prml_core.numerics.compiled import kernel, larger

UNDERFLOW = -708.0


class Inflow(NamedTuple):
    """The transitions into each state k. They all come from the states in range(first[k], stop[k])."""

    A_T: Floats
    log_A_T: Floats
    first: NDArray[np.uint64]
    stop: NDArray[np.uint64]


def inflow(A: Floats) -> Inflow:
    """Return A arranged by destination. The limits spare a left-to-right model the sums over its zeros."""
    A_T, possible = A.T.copy(), A > 0
    first, stop = possible.argmax(axis=0), len(A) - possible[::-1].argmax(axis=0)
    return Inflow(A_T, log(A_T), first.astype(np.uint64), stop.astype(np.uint64))


@kernel
def exp(x: float) -> float:
    """Return exp(x), without a call to the library in the two commonest cases."""
    if x == 0:
        return 1.0
    return math.exp(x) if x > UNDERFLOW else 0.0


@kernel
def predecessors(
    into: Inflow, k: int, log_alpha: Floats, n: int, alpha: Floats, weights: Floats
) -> tuple[float, float]:
    """Write α(z_nj) A_jk as weights[j] × exp(offset), and return the offset and the sum of the weights.

    The weights are proportional to p(z_nj | z_{n+1,k}, X). `alpha` is exp(log_alpha[n]), which usually suffices.
    Weights outside the limits of the inflow are left as they were.
    """
    first, stop = into.first[k], into.stop[k]
    offset, total = 0.0, 0.0
    for j in range(first, stop):
        weights[j] = alpha[j] * into.A_T[k, j]
        total += weights[j]
    if total < TINY:
        offset, total = -math.inf, 0.0
        for j in range(first, stop):
            weights[j] = log_alpha[n, j] + into.log_A_T[k, j]
            offset = larger(offset, weights[j])
        for j in range(first, stop):
            weights[j] = exp(weights[j] - offset) if weights[j] > -math.inf else 0.0
            total += weights[j]
    return offset, total


@kernel
def forward(
    log_pi: Floats, into: Inflow, log_b: Floats, row: Integers, bounds: Integers, log_alpha: Floats, work: Workspace
) -> tuple[float, int]:
    """Fill ln α, and return ln p(X) and the number of steps before the first impossible one. PRML (13.36), (13.42)."""
    K = len(work[0])
    log_predicted, alpha, weights = vector(work, 0), vector(work, 1), vector(work, 2)
    log_likelihood = 0.0
    for r in range(len(bounds) - 1):
        for k in range(K):
            log_predicted[k] = log_pi[k]
        alpha_sum = 0.0
        for step in range(bounds[r], bounds[r + 1]):
            n, x_n = min(step, len(log_alpha) - 1), row[step]
            largest = -math.inf
            for k in range(K):
                log_alpha[n, k] = log_b[x_n, k] + log_predicted[k]
                largest = larger(largest, log_alpha[n, k])
            if largest == -math.inf:
                return -math.inf, step
            log_likelihood += largest
            alpha_sum = 0.0
            for k in range(K):
                log_alpha[n, k] -= largest
                alpha[k] = exp(log_alpha[n, k])
                alpha_sum += alpha[k]
            for k in range(K):
                if into.stop[k] - into.first[k] == 1:  # A sum of one term needs no logarithm.
                    log_predicted[k] = log_alpha[n, into.first[k]] + into.log_A_T[k, into.first[k]]
                else:
                    offset, total = predecessors(into, k, log_alpha, n, alpha, weights)
                    log_predicted[k] = offset if total == 1 or total == 0 else offset + math.log(total)
        log_likelihood += math.log(alpha_sum)
    return log_likelihood, len(row)


@kernel
def backward(into: Inflow, bounds: Integers, log_alpha: Floats, xi: Floats, work: Workspace) -> None:
    """Turn ln α into γ in place, and add each step's ξ to `xi`. PRML (13.13), (13.14).

    ξ(z_nj, z_{n+1,k}) = p(z_nj | z_{n+1,k}, X) γ(z_{n+1,k}). Both factors are probabilities, so no β can overflow.
    """
    K = len(work[0])
    gamma_n, alpha, weights = vector(work, 0), vector(work, 1), vector(work, 2)
    gamma = log_alpha
    for r in range(len(bounds) - 1):
        last = bounds[r + 1] - 1
        for n in range(last, bounds[r] - 1, -1):
            pair = min(n - r, len(xi) - 1)
            for j in range(K):
                alpha[j] = exp(log_alpha[n, j])
                gamma_n[j] = alpha[j] if n == last else 0.0
            for k in range(K):
                if n < last and gamma[n + 1, k] > 0:
                    _, total = predecessors(into, k, log_alpha, n, alpha, weights)
                    for j in range(into.first[k], into.stop[k]):
                        xi_jk = weights[j] / total * gamma[n + 1, k]
                        gamma_n[j] += xi_jk
                        if len(xi):
                            xi[pair, j, k] += xi_jk
            gamma_sum = 0.0
            for j in range(K):
                gamma_sum += gamma_n[j]
            for j in range(K):
                gamma[n, j] = gamma_n[j] / gamma_sum
