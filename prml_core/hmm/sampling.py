"""Drawing paths from uniform random numbers: forwards from the prior, and backwards from the posterior."""

import math

from prml_core.hmm.logspace import exp
from prml_core.numerics.arrays import Floats, Integers
from prml_core.numerics.compiled import kernel, larger


@kernel
def _choose(weights: Floats, u: float) -> int:
    """Return an index with probability proportional to its weight. Rounding never selects a weight of zero."""
    total = 0.0
    for k in range(len(weights)):
        total += weights[k]
    remainder, choice = u * total, 0
    for k in range(len(weights)):
        if remainder < 0:
            break
        if weights[k] > 0:
            choice = k
        remainder -= weights[k]
    return choice


@kernel
def prior_path(pi: Floats, A: Floats, uniforms: Floats, states: Integers) -> None:
    """Fill in a path drawn from p(Z). PRML (13.7), (13.8)."""
    for n in range(len(states)):
        states[n] = _choose(A[states[n - 1]] if n else pi, uniforms[n])


@kernel
def posterior_path(
    A_T: Floats, bounds: Integers, alpha: Floats, uniforms: Floats, states: Integers, weights: Floats, in_logs: bool
) -> None:
    """Fill in a path drawn from p(Z | X): the last state from α, and each earlier one given its successor.

    Aᵀ and α may both be given by their logarithms.
    """
    K = len(weights)
    for r in range(len(bounds) - 1):
        last = bounds[r + 1] - 1
        for n in range(last, bounds[r] - 1, -1):
            if n == last:
                for j in range(K):
                    weights[j] = alpha[n, j]
            else:
                k = states[n + 1]
                for j in range(K):
                    weights[j] = alpha[n, j] + A_T[k, j] if in_logs else alpha[n, j] * A_T[k, j]
            if in_logs:
                largest = -math.inf
                for j in range(K):
                    largest = larger(largest, weights[j])
                for j in range(K):
                    weights[j] = exp(weights[j] - largest)
            states[n] = _choose(weights, uniforms[n])
