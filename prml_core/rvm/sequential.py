"""The sequential algorithm: grow the model from nothing, one basis function at a time. PRML 7.2.2."""

from collections.abc import Callable, Iterator

import numpy as np

from prml_core.rvm.arrays import Vector
from prml_core.rvm.design import Design
from prml_core.rvm.evidence import log_evidence
from prml_core.rvm.laplace import ROUGH_MODE, laplace_posterior, linearise
from prml_core.rvm.moves import Moves, NoiseRule, Policy
from prml_core.rvm.solver import Limits, Noise, Step
from prml_core.rvm.tableau import InnerProducts, Round, run_round

MOVES_PER_ROUND = 400
"""The moves made before the tableau and its shortlist are renewed, or two for each active function if that is more."""
MIN_WARM_UP, MAX_WARM_UP = 32, 128
SHAKE_FROM = 1200, 64
"""The numbers of candidates and of active functions from which a model is shaken. It is then a small part of a fit."""
FEW_MOVES = 20
"""A round with fewer is close to a maximum, which is the time to shake."""
SHAKES = 2
SHAKE_TOL = 1e-3
MOVES_PER_MODE = 20
"""The moves made on one linearisation of a classification, or one for each active function if that is more."""
PATIENCE = 40
"""Moves shift the mode, and so can overshoot for ever. After this many for each active function, they are damped."""


def regress(design: Design, t: Vector, noise: Noise, limits: Limits, every_move: bool) -> Iterator[Step]:
    """Yield the steps of a regression."""
    N, products = len(t), InnerProducts(design.compact(), design.project(t), float(t @ t))
    shape, rate = noise.prior or (0.0, 0.0)
    rule = NoiseRule(N - design.features.has_bias + 2 * shape, 2 * rate, noise.low, noise.high)
    rank = min(products.columns.shape)
    # With many points for each dimension, fine structure stands out by itself, and a warm-up only adds clutter.
    warm_up = 0 if 10 * rank < N else min(max(rank // 4, MIN_WARM_UP), MAX_WARM_UP)
    may_shake = len(products.columns) >= SHAKE_FROM[0]

    def play(ratio: Vector, policy: Policy) -> Round:
        n_active = int(np.count_nonzero(ratio < np.inf))
        products.expect(max(n_active, min(warm_up, MIN_WARM_UP)))
        return run_round(products, ratio, rule, policy, max(MOVES_PER_ROUND, 2 * n_active))

    def evidence(ratio: Vector, beta: float) -> float:
        active = (ratio < np.inf).nonzero()[0]
        return log_evidence.unchecked(design.columns(active), t, beta * ratio[active], beta)

    def next_round(ratio: Vector, n_iter: int) -> Round:
        nonlocal may_shake
        result = play(ratio, Policy(limits.tol, exchanges=True, warm_up=0 if n_iter else warm_up))
        if may_shake and len(result.moves.which) < FEW_MOVES and np.count_nonzero(ratio < np.inf) >= SHAKE_FROM[1]:
            may_shake = False
            if moves := _shake(play, evidence, ratio, result.beta):
                return Round(result.beta, Moves(*map(np.concatenate, zip(*moves, strict=True))), at_maximum=False)
        return result

    yield from _steps(design, next_round, limits.max_iter, every_move)


def _shake(
    play: Callable[[Vector, Policy], Round], evidence: Callable[[Vector, float], float], ratio: Vector, beta: float
) -> list[Moves]:
    """Prune as if the noise were doubled, grow again, and repeat. Return the moves up to the best model so found."""
    ratio, moves, best = ratio.copy(), [], (evidence(ratio, beta), 0)
    for _ in range(SHAKES):
        for assumed_beta in (beta / 4,) * 2 + (0.0,) * 4:
            beta, made, _ = play(ratio, Policy(SHAKE_TOL, exchanges=True, assumed_beta=assumed_beta))
            ratio[made.which] = made.ratio
            moves.append(made)
        best = max(best, (evidence(ratio, beta), len(moves)))
    return moves[: best[1]]


def classify(design: Design, t: Vector, limits: Limits, every_move: bool) -> Iterator[Step]:
    """Yield the steps of a classification: a few moves on the regression that matches at the mode. PRML (7.117)."""
    rule, policy, a = NoiseRule(1.0, 0.0, 1.0, 1.0), Policy(limits.tol, exchanges=False), np.zeros(len(t))

    def next_round(ratio: Vector, n_iter: int) -> Round:
        nonlocal a
        active = (ratio < np.inf).nonzero()[0]
        Phi = design.columns(active)
        a = Phi @ laplace_posterior(Phi, t, ratio[active], guess=a, tol=ROUGH_MODE).m
        B, t_hat = linearise(a, t)
        products = InnerProducts(design.weighted(B), design.project(B * t_hat), float(B @ t_hat**2))
        boldness = PATIENCE * (len(active) + 1) / (n_iter + 1)
        max_moves = max(MOVES_PER_MODE, len(active)) if boldness > 1 else 1
        beta, moves, _ = run_round(products, ratio, rule, policy, max_moves)
        if boldness <= 1:  # Take the prior variance only a part of the way.
            moves = moves._replace(ratio=2 / (boldness / moves.ratio + (2 - boldness) / ratio[moves.which]))
        return Round(beta, moves, at_maximum=not len(moves.which))

    return _steps(design, next_round, limits.max_iter, every_move)


def _steps(
    design: Design, next_round: Callable[[Vector, int], Round], max_iter: int, every_move: bool
) -> Iterator[Step]:
    """Play rounds until no move is left. Yield the model before each round, or each move, and then at the end."""
    ratio, n_iter, converged = np.where(design.is_bias, 0, np.inf), 0, False

    def step(mid_round: bool = False) -> Step:
        active = (ratio < np.inf).nonzero()[0]
        return Step(active, beta * ratio[active], beta, n_iter, converged, mid_round=mid_round)

    while not converged and n_iter < max_iter:
        beta, moves, at_maximum = next_round(ratio, n_iter)
        count = min(len(moves.which), max_iter - n_iter)
        stride = 1 if every_move else max(count, 1)
        for k in range(0, count, stride):
            yield step(mid_round=k > 0)
            ratio[moves.which[k : k + stride]] = moves.ratio[k : k + stride]  # The last of a function's moves stands.
            n_iter, beta = n_iter + stride, moves.beta[k + stride - 1]
        converged = at_maximum and count == len(moves.which)
    yield step()
