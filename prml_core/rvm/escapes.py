"""Ways out of a poor maximum. Each leaves it by moves that lose evidence, and keeps them only if it ends higher."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prml_core.numerics.arrays import Vector
from prml_core.rvm.moves import MIN_RATIO, Moves, Policy
from prml_core.rvm.tableau import InnerProducts, Round

ROUGH = Policy(tol=1e-3, exchanges=True)
SHAKES = 2
BROAD, BROADEST = 3e-5, 3e-8
"""N times the λ of a probe's functions. It lets the weights of nearly parallel columns grow large, and cancel."""
PROBE_MOVES = 48
RECOVERY_ROUNDS = 8
WORTHWHILE = 10.0
"""The nats of evidence that a probe must gain. It is meant for a missed signal, not for a slightly better maximum."""
LEAST_BETTER_FIT = 15.0
"""A fit that gains fewer nats will hardly pay for its new functions."""


class Landscape(NamedTuple):
    """The evidence as a function of λ, and the means to climb it."""

    play: Callable[[Vector, Policy, int], Round]
    """Plays a round from the given λ, of at most so many moves; or, for 0, of the usual number."""
    evidence: Callable[[Vector, float], float]
    """The log evidence at λ and β."""
    rank: int
    """A bound on the rank of Φ."""


def shake(landscape: Landscape, ratio: Vector, beta: float) -> list[Moves]:
    """Prune as if the noise were doubled, grow again, and repeat. Return the moves up to the best model so found."""
    ratio, moves, best = ratio.copy(), list[Moves](), (landscape.evidence(ratio, beta), 0)
    for _ in range(SHAKES):
        for assumed_beta in (beta / 4,) * 2 + (0.0,) * 4:
            beta = _advance(landscape, ratio, moves, ROUGH._replace(assumed_beta=assumed_beta)).beta
        best = max(best, (landscape.evidence(ratio, beta), len(moves)))
    return moves[: best[1]]


def probe(landscape: Landscape, broad: float, summit: Vector, beta: float, residual: float) -> list[Moves]:
    """Look for basis functions that explain together what none does alone. Return the moves to them, if any.

    It adds functions greedily, with every λ at `broad` or less. It climbs on from there if that model is better
    already, or fits better than by chance.
    """
    broad = max(broad, MIN_RATIO)
    ratio, active = summit.copy(), ((summit > 0) & (summit < np.inf)).nonzero()[0]
    ratio[active] = np.minimum(ratio[active], broad)
    moves = [Moves(active, ratio[active], np.full(len(active), beta))]
    bold = _advance(landscape, ratio, moves, Policy(ROUGH.tol, exchanges=False, given_ratio=broad), PROBE_MOVES)
    if (better_fit := beta * (residual - bold.residual) / 2) < LEAST_BETTER_FIT:
        return []
    # A free weight fits half a nat of noise, and more if its function is the best of many.
    by_chance = len(active) / 2 + len(bold.moves.which) * (1 / 2 + math.log(max(landscape.rank / PROBE_MOVES, 1)))
    height = landscape.evidence(summit, beta)
    if better_fit < by_chance + WORTHWHILE and landscape.evidence(ratio, bold.last_beta) < height:
        return []
    for _ in range(RECOVERY_ROUNDS):
        if (last := _advance(landscape, ratio, moves, ROUGH)).at_maximum:
            break
    return moves if landscape.evidence(ratio, last.last_beta) > height + WORTHWHILE else []


def leaves_only_noise(products: InnerProducts, broad: float, beta: float, residual: float) -> bool:
    """Return whether all the basis functions together fit no better than by chance. At low rank, it is quick."""
    rank = min(products.columns.shape)
    chi_squared = beta * (residual - products.least_residual(broad))
    return chi_squared < rank + 2 * math.sqrt(2 * rank)


def _advance(landscape: Landscape, ratio: Vector, moves: list[Moves], policy: Policy, max_moves: int = 0) -> Round:
    """Play a round, apply it to `ratio`, and add it to `moves`."""
    result = landscape.play(ratio, policy, max_moves)
    ratio[result.moves.which] = result.moves.ratio
    moves.append(result.moves)
    return result
