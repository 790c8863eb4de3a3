"""A check on β, for when the evidence leads to a model that passes through nearly every point.

Maximising over one α for each point can leave (7.88) no residuals to measure. Points that a fit has not seen still
tell how large its errors are, and the noise is taken to be no smaller than those.
"""

import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from prml_core.rvm.arrays import Indices, Mask, Matrix, Vector
from prml_core.rvm.solver import MAX_BETA, Limits, Noise, Step

Solver: TypeAlias = Callable[[Noise, Limits], Iterator[Step]]
Errors: TypeAlias = Callable[[Mask, float], Vector]
"""Fits the other points at a given β, and returns the errors at the held-out ones."""

MIN_POINTS = 5
FEW_LEVELS, MANY_REPEATS = 25, 5
"""Rows that repeat so few points so often are taken for repeated measurements, and not for copies."""
FOLDS = 10
ENOUGH_POINTS = 300
"""This many held-out errors give the noise to about 6%."""
TOLERATED = 2.0
"""A solver that has converged keeps its β unless held-out errors are this many times its noise."""


def number_points(X: Matrix, t: Vector) -> Indices:
    """Number the distinct points from 0, in the order of their targets. Copies of a row are one point."""
    order = t.argsort(kind="stable")
    if np.diff(t[order]).all():
        return order.argsort()
    numbers, seen = np.empty(len(t), np.intp), dict[int, int]()
    for n in order:
        numbers[n] = seen.setdefault(hash((t[n], X[n].tobytes())), len(seen))
    return numbers if len(seen) > min(FEW_LEVELS, len(t) / MANY_REPEATS) else order.argsort()


def with_noise_check(solve: Solver, errors: Errors, points: Indices, noise: Noise, limits: Limits) -> Iterator[Step]:
    """Yield a solver's steps. If they use up the data, start again with β no higher than held-out points allow."""
    N = points.max() + 1
    for step in solve(noise, limits):
        if _uses_up(step, N):
            break
        yield step
    else:
        return
    least = _typical_error(errors, points, step.beta)
    if step.converged and least < TOLERATED / step.beta**0.5:
        yield step
        return
    yield step._replace(converged=False)
    if step.n_iter + 1 >= limits.max_iter:
        return
    while (error := _typical_error(errors, points, least**-2)) < 0.95 * least:  # Allowing for noise may predict better.
        least = error
    ceiling = least**-2
    for later in solve(noise._replace(high=ceiling), limits._replace(max_iter=limits.max_iter - step.n_iter - 1)):
        yield later._replace(n_iter=step.n_iter + 1 + later.n_iter, beta_is_held_out=bool(later.beta == ceiling))


def _uses_up(step: Step, N: int) -> bool:
    """Return whether a solver has ended with more parameters than half the points, or is on its way to all of them."""
    used = step.posterior.gamma.sum() if step.posterior else len(step.active)
    if step.converged:
        return bool(used > N / 2)
    # Early steps may overshoot, and the solvers that start with every basis function are given time to prune.
    return bool(used > min(0.8 * N, N / 2 + 50) and step.n_iter >= used and not step.mid_round)


def _typical_error(errors: Errors, points: Indices, beta: float) -> float:
    """Return the size that 68% of held-out errors keep below: a standard deviation that a few wild ones cannot sway."""
    fold, N = points % FOLDS, points.max() + 1  # Each fold spans the targets, whatever the order of the rows.
    n_folds = min(FOLDS, N, math.ceil(FOLDS * ENOUGH_POINTS / N))
    found = np.concatenate([errors(fold == k, min(beta, MAX_BETA / FOLDS)) for k in range(n_folds)])
    return max(float(np.quantile(abs(found), 0.683)), MAX_BETA**-0.5)
