"""The sequential algorithm: grow the model from nothing, one basis function at a time. PRML 7.2.2."""

from collections.abc import Callable, Iterator
from typing import Literal, TypeAlias

import numpy as np

from prml_core.linear.laplace import ROUGH_MODE, find_mode, linearise
from prml_core.linear.solver import Limits, Noise, Step
from prml_core.numerics.arrays import Vector
from prml_core.rvm.design import Design
from prml_core.rvm.moves import NoiseRule, Policy
from prml_core.rvm.tableau import InnerProducts, Round, run_round

Start: TypeAlias = Literal["empty", "warm", "all"]
"""From no functions; the same, with a warm-up; or from them all."""
Rounds: TypeAlias = Callable[[Vector, int], Round]
"""Plays the next round, given the ratios α/β and the number of moves so far."""

MOVES_PER_ROUND = 400
"""The moves made before the tableau and its shortlist are renewed, or two for each active function if that is more."""
MOVES_PER_MODE = 20
"""The moves made on one linearisation of a classification, or one for each active function if that is more."""
MIN_WARM_UP, MAX_WARM_UP = 32, 128
"""The number of moves in a warm-up is a quarter of the rank of Φ, within these bounds."""
FLAT, BROAD = 1e-10, 3e-5
"""The first α/β of a regression that starts from all the functions, and N times that of a classification.

Such a start finds signals that no one function shows, such as the difference of two similar features.
"""
PATIENCE = 40
"""Moves shift the mode, and so can overshoot for ever. After this many for each active function, they are damped."""


def regress(design: Design, t: Vector, noise: Noise, limits: Limits, every_move: bool, start: Start) -> Iterator[Step]:
    """Yield the steps of a regression."""
    products, (shape, rate) = inner_products(design, t), noise.prior or (0.0, 0.0)
    rule = NoiseRule(len(t) - design.features.has_bias + 2 * shape, 2 * rate, noise.low, noise.high)
    warm_up = min(max(min(products.columns.shape) // 4, MIN_WARM_UP), MAX_WARM_UP)

    def next_round(ratio: Vector, n_iter: int) -> Round:
        return play(products, ratio, rule, Policy(limits.tol, warm_up if start == "warm" and not n_iter else 0))

    yield from _steps(design, next_round, FLAT if start == "all" else np.inf, limits.max_iter, every_move)


def inner_products(design: Design, t: Vector) -> InnerProducts:
    """Return all that a regression needs to know of Φ and t."""
    return InnerProducts(design.compact(), design.project(t), float(t @ t))


def play(products: InnerProducts, ratio: Vector, rule: NoiseRule, policy: Policy) -> Round:
    """Play one round of a regression."""
    n_active = int(np.count_nonzero(ratio < np.inf))
    products.expect(max(n_active, min(policy.warm_up, MIN_WARM_UP)))
    return run_round(products, ratio, rule, policy, max(MOVES_PER_ROUND, 2 * n_active))


def classify(design: Design, t: Vector, limits: Limits, every_move: bool, start: Start) -> Iterator[Step]:
    """Yield the steps of a classification: a few moves on the regression that matches at the mode. PRML (7.117)."""
    rule, a = NoiseRule(1.0, 0.0, 1.0, 1.0), np.zeros(len(t))

    def next_round(ratio: Vector, n_iter: int) -> Round:
        nonlocal a
        active = (ratio < np.inf).nonzero()[0]
        Phi = design.columns(active)
        a = Phi @ find_mode(Phi, t, ratio[active], a, ROUGH_MODE).m
        B, t_hat = linearise(a, t)
        products = InnerProducts(design.weighted(B), design.project(B * t_hat), float(B @ t_hat**2))
        boldness = PATIENCE * (len(active) + 1) / (n_iter + 1)
        max_moves = max(MOVES_PER_MODE, len(active)) if boldness > 1 else 1
        beta, moves, _, residual = run_round(products, ratio, rule, Policy(limits.tol), max_moves)
        if boldness <= 1:  # Take the prior variance only a part of the way.
            moves = moves._replace(ratio=2 / (boldness / moves.ratio + (2 - boldness) / ratio[moves.which]))
        return Round(beta, moves, not len(moves.which), residual)

    return _steps(design, next_round, BROAD / len(t) if start == "all" else np.inf, limits.max_iter, every_move)


def _steps(design: Design, next_round: Rounds, first: float, max_iter: int, every_move: bool) -> Iterator[Step]:
    """Play rounds until no move is left. Yield the model before each round, or each move, and then at the end."""
    ratio, n_iter, converged = np.where(design.is_bias, 0, first), 0, False
    if first < np.inf:
        ratio[~design.coordinates.any(axis=1)] = np.inf  # No move would gain by deleting a constant column.

    def step() -> Step:
        active = (ratio < np.inf).nonzero()[0]
        return Step(active, beta * ratio[active], beta, n_iter, converged)

    while not converged and n_iter < max_iter:
        beta, moves, at_maximum, _ = next_round(ratio, n_iter)
        count = min(len(moves.which), max_iter - n_iter)
        stride = 1 if every_move else max(count, 1)
        for k in range(0, count, stride):
            yield step()
            ratio[moves.which[k : k + stride]] = moves.ratio[k : k + stride]  # The last of a function's moves stands.
            n_iter, beta = n_iter + stride, moves.beta[k + stride - 1]
        converged = at_maximum and count == len(moves.which)
    yield step()
