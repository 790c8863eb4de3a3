"""The sequential algorithm: grow the model from nothing, one basis function at a time. PRML 7.2.2."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

import numpy as np

from prml_core.linear.evidence import log_evidence
from prml_core.linear.laplace import ROUGH_MODE, laplace_log_evidence, laplace_posterior, linearise
from prml_core.linear.model import Posterior
from prml_core.linear.solver import Limits, Noise, Step
from prml_core.numerics.arrays import Matrix, Vector
from prml_core.rvm.design import Design
from prml_core.rvm.escapes import BROAD, BROADEST, Landscape, leaves_only_noise, probe, shake
from prml_core.rvm.moves import Moves, NoiseRule, Policy
from prml_core.rvm.tableau import InnerProducts, Round, run_round

Rounds: TypeAlias = Callable[[Vector, int], Round]
"""Plays the next round, given λ and the number of moves so far."""

MOVES_PER_ROUND = 400
"""The moves made before the tableau and its shortlist are renewed, or two for each active function if that is more."""
MIN_WARM_UP, MAX_WARM_UP = 32, 128
SHAKE_FROM = 1200, 64
"""The numbers of candidates and of active functions from which a model is shaken. It is then a small part of a fit."""
FEW_MOVES = 20
"""A round with fewer is close to a maximum, which is the time to shake."""
EXCHANGE_PATIENCE = 500
"""An exchange shifts β, and so can be undone for ever. After this many moves for each active function, none is made."""
MAX_PROBES = 4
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
    # With many points for each dimension, a warm-up mostly adds clutter, and a probe finds any fine structure.
    warm_up = 0 if 10 * rank < N else min(max(rank // 4, MIN_WARM_UP), MAX_WARM_UP)
    may_shake = len(products.columns) >= SHAKE_FROM[0]

    def play(ratio: Vector, policy: Policy, max_moves: int = 0) -> Round:
        n_active = int(np.count_nonzero(ratio < np.inf))
        products.expect(max(n_active, min(warm_up, MIN_WARM_UP)))
        return run_round(products, ratio, rule, policy, max_moves or max(MOVES_PER_ROUND, 2 * n_active))

    def evidence(ratio: Vector, beta: float) -> float:
        active = (ratio < np.inf).nonzero()[0]
        return log_evidence.unchecked(design.columns(active), t, beta * ratio[active], beta)

    def next_round(ratio: Vector, n_iter: int) -> Round:
        nonlocal may_shake
        n_active = int(np.count_nonzero(ratio < np.inf))
        exchanges = n_iter < EXCHANGE_PATIENCE * (n_active + 1)
        result = play(ratio, Policy(limits.tol, exchanges, warm_up=0 if n_iter else warm_up))
        if may_shake and len(result.moves.which) < FEW_MOVES and n_active >= SHAKE_FROM[1]:
            may_shake = False
            if moves := shake(landscape, ratio, result.beta):
                return _joined(result.beta, moves)
        return result

    def look_further(summit: Vector, beta: float, residual: float) -> list[Moves]:
        if 2 * rank >= N:  # All the functions together fit anything. A large model shows that the warm-up took hold.
            priors = [BROAD] if np.count_nonzero(summit < np.inf) < MIN_WARM_UP else []
        else:
            priors = [] if leaves_only_noise(products, BROADEST / N, beta, residual) else [BROAD, BROADEST]
        return next(filter(None, (probe(landscape, prior / N, summit, beta, residual) for prior in priors)), [])

    landscape = Landscape(play, evidence, rank)
    yield from _steps(design, _with_probes(next_round, look_further), limits.max_iter, every_move)


def classify(design: Design, t: Vector, limits: Limits, every_move: bool) -> Iterator[Step]:
    """Yield the steps of a classification: a few moves on the regression that matches at the mode. PRML (7.117)."""
    rule, a = NoiseRule(1.0, 0.0, 1.0, 1.0), np.zeros(len(t))

    def mode(ratio: Vector) -> tuple[Posterior, Matrix]:
        nonlocal a
        active = (ratio < np.inf).nonzero()[0]
        Phi = design.columns(active)
        p = laplace_posterior(Phi, t, ratio[active], guess=a, tol=ROUGH_MODE)
        a = Phi @ p.m
        return p, Phi

    def play(ratio: Vector, policy: Policy, max_moves: int) -> Round:
        p, _ = mode(ratio)
        B, t_hat = linearise(a, t)
        products = InnerProducts(design.weighted(B), design.project(B * t_hat), float(B @ t_hat**2))
        max_moves = max_moves or max(MOVES_PER_MODE, len(p.m))
        return run_round(products, ratio, rule, policy._replace(exchanges=False), max_moves)

    def next_round(ratio: Vector, n_iter: int) -> Round:
        boldness = PATIENCE * (np.count_nonzero(ratio < np.inf) + 1) / (n_iter + 1)
        beta, moves, _, residual = play(ratio, Policy(limits.tol, exchanges=False), 0 if boldness > 1 else 1)
        if boldness <= 1:  # Take the prior variance only a part of the way.
            moves = moves._replace(ratio=2 / (boldness / moves.ratio + (2 - boldness) / ratio[moves.which]))
        return Round(beta, moves, not len(moves.which), residual)

    landscape = Landscape(play, lambda ratio, _: laplace_log_evidence(*mode(ratio), t), min(design.compact().shape))
    look_further = partial(probe, landscape, BROAD / len(t))
    return _steps(design, _with_probes(next_round, look_further), limits.max_iter, every_move)


def _with_probes(next_round: Rounds, look_further: Callable[[Vector, float, float], list[Moves]]) -> Rounds:
    """Return the same rounds, except that one which ends at a maximum is extended by a probe that succeeds."""
    probes_left = MAX_PROBES

    def probing(ratio: Vector, n_iter: int) -> Round:
        nonlocal probes_left
        result = next_round(ratio, n_iter)
        if not (result.at_maximum and probes_left):
            return result
        probes_left, summit = probes_left - 1, ratio.copy()
        summit[result.moves.which] = result.moves.ratio
        onward = look_further(summit, result.last_beta, result.residual)
        return _joined(result.beta, [result.moves, *onward]) if onward else result

    return probing


def _joined(beta: float, moves: list[Moves]) -> Round:
    return Round(beta, Moves(*map(np.concatenate, zip(*moves, strict=True))), at_maximum=False)


def _steps(design: Design, next_round: Rounds, max_iter: int, every_move: bool) -> Iterator[Step]:
    """Play rounds until no move is left. Yield the model before each round, or each move, and then at the end."""
    ratio, n_iter, converged = np.where(design.is_bias, 0, np.inf), 0, False

    def step(mid_round: bool = False) -> Step:
        active = (ratio < np.inf).nonzero()[0]
        return Step(active, beta * ratio[active], beta, n_iter, converged, mid_round=mid_round)

    while not converged and n_iter < max_iter:
        beta, moves, at_maximum, _ = next_round(ratio, n_iter)
        count = min(len(moves.which), max_iter - n_iter)
        stride = 1 if every_move else max(count, 1)
        for k in range(0, count, stride):
            yield step(mid_round=k > 0)
            ratio[moves.which[k : k + stride]] = moves.ratio[k : k + stride]  # The last of a function's moves stands.
            n_iter, beta = n_iter + stride, moves.beta[k + stride - 1]
        converged = at_maximum and count == len(moves.which)
    yield step()
