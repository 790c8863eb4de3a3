"""A check on β, for when the evidence leads to a model that passes through nearly every point.

Maximising over one α for each point can leave (7.88) no residuals to measure. Points that a fit has not seen still
tell how large its errors are, and the noise is taken to be no smaller than those.
"""

import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from prml_core.linear.solver import MAX_BETA, Limits, Noise, Solver, Step
from prml_core.numerics.arrays import Indices, Mask, Matrix, Vector

Errors: TypeAlias = Callable[[Mask, float], Vector]
"""Fits the other points at a given β, and returns the errors at the held-out ones."""
Rescue: TypeAlias = Callable[[int, Step, float], Solver | None]
"""Returns a solver for a part of a step's model, if on N points that part shows the noise to be below a given size."""

MIN_POINTS = 5
FEW_LEVELS, MANY_REPEATS = 25, 5
"""Rows that repeat so few points so often are taken for repeated measurements, and not for copies."""
FOLDS = 10
ENOUGH_POINTS = 300
"""This many held-out errors give the noise to about 4%."""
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


def with_noise_check(solve: Solver, errors: Errors, rescue: Rescue, points: Indices, limits: Limits) -> Iterator[Step]:
    """Yield a solver's steps. If they use up the data, start again with β no higher than held-out points allow."""
    N = points.max() + 1
    for step in solve(Noise(), limits):
        if _uses_up(step, N):
            break
        yield step
    else:
        return
    least = _held_out_error(errors, points, step.beta)
    if step.converged and least < TOLERATED / step.beta**0.5:
        yield step
        return
    yield step._replace(converged=False)
    while (error := _held_out_error(errors, points, least**-2)) < 0.95 * least:  # Assuming noise may predict better.
        least = error

    # Folds have fewer rows than the whole, and can miss a sparse signal that it pins down. Either fit may hold one.
    if not (refit := rescue(N, step, least / TOLERATED)):
        again = _resumed(step, solve, least**-2, limits)
        for step in again:
            refit = rescue(N, step, least / TOLERATED) if step.converged else None
            yield step._replace(converged=False) if refit else step
    if refit:
        yield from _resumed(step, refit, MAX_BETA, limits)


def _resumed(last: Step, solve: Solver, ceiling: float, limits: Limits) -> Iterator[Step]:
    """Yield the steps of a further fit with β under a ceiling, counting on from the last step."""
    if (first := last.n_iter + 1) < limits.max_iter:
        for step in solve(Noise(high=ceiling), limits._replace(max_iter=limits.max_iter - first)):
            yield step._replace(n_iter=first + step.n_iter, beta_is_held_out=bool(step.beta == ceiling < MAX_BETA))


def _uses_up(step: Step, N: int) -> bool:
    """Return whether a solver has ended with more parameters than half the points, or is on its way to all of them."""
    used = step.posterior.gamma.sum() if step.posterior else len(step.active)
    if step.converged:
        return bool(used > N / 2)
    # Early steps may overshoot, and the solvers that start with every basis function are given time to prune.
    return bool(used > min(0.8 * N, N / 2 + 50) and step.n_iter >= used and not step.mid_round)


def _held_out_error(errors: Errors, points: Indices, beta: float) -> float:
    """Return the root mean square of the errors at held-out points, for fits at this β."""
    fold, N = points % FOLDS, points.max() + 1  # Each fold spans the targets, whatever the order of the rows.
    n_folds = min(FOLDS, N, math.ceil(FOLDS * ENOUGH_POINTS / N))
    found = np.concatenate([errors(fold == k, min(beta, MAX_BETA / FOLDS)) for k in range(n_folds)])
    return max(math.sqrt(np.mean(found**2)), MAX_BETA**-0.5)
