"""Drawing paths from uniform random numbers: forwards from the prior, and backwards from the posterior."""

from prml_core.hmm.logspace import Inflow, exp, predecessors
from prml_core.numerics.arrays import Floats, Integers
from prml_core.numerics.compiled import kernel


@kernel
def _choose(weights: Floats, u: float) -> int:
    """Return an index with probability proportional to its weight. Rounding never selects a weight of zero."""
    total = 0.0
    for k in range(len(weights)):
        total += weights[k]
    remainder, choice = u * total, 0
    for k in range(len(weights)):
        if remainder >= 0 and weights[k] > 0:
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
    into: Inflow, bounds: Integers, log_alpha: Floats, uniforms: Floats, states: Integers, scratch: Floats
) -> None:
    """Fill in a path drawn from p(Z | X): the last state from α, and each earlier one given its successor."""
    alpha, weights = scratch[0], scratch[1]
    for r in range(len(bounds) - 1):
        last = bounds[r + 1] - 1
        for n in range(last, bounds[r] - 1, -1):
            for j in range(len(alpha)):
                alpha[j], weights[j] = exp(log_alpha[n, j]), 0.0
            if n < last:
                predecessors(into, states[n + 1], log_alpha, n, alpha, weights)
            states[n] = _choose(weights if n < last else alpha, uniforms[n])
