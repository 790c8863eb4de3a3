"""The compiled inner loop of the sequential algorithm: add, re-estimate or delete one basis function. PRML 7.2.2.

The loop works with the ratios rᵢ = αᵢ/β. At fixed r the matrices βΣ and βC do not depend on β, so that β can be
re-estimated after every move for nothing. Here Σ, S, Q, s and q are therefore those of β = 1.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from prml_core.linear.solver import MAX_BETA, MIN_RATIO
from prml_core.numerics import compiled
from prml_core.numerics.arrays import Indices, Matrix, Vector
from prml_core.rvm.sparsity import active_factors, best_alpha, contribution

EPSILON = np.finfo(float).eps
MIN_SPARSITY = 1e-10
"""The least S of a unit column that may be added. Below it, the active columns already span the column."""
ENTRY_FEE = 100
"""How many tolerances an addition must gain beyond any other move. It keeps out near-duplicates of active columns."""
HOPE = 10.0
"""The warm-up assumes this many times β, and at least its square. Else what no one function shows is missed."""
BATCH = 4
"""How many rank-one updates are applied in one pass over the tableau, whose speed is that of the memory."""

helper = register_jitable(error_model="numpy", fastmath={"reassoc", "contract"}, _nrt=False, no_cfunc_wrapper=True)
"""Compiled as a part of `climb`, and ordinary Python when called from Python."""


class Candidates(NamedTuple):
    """The W basis functions of a tableau."""

    chosen: Indices
    """Their places among all the basis functions."""
    columns: Matrix
    """All the basis functions, one to a row."""
    gram: Matrix
    """ΦᵀΦ, or an empty matrix if it has not been formed."""


class Backlog(NamedTuple):
    """Updates κuuᵀ that the rows of a tableau are still owed. A κ of zero marks a free place."""

    kappa: Vector
    u: Matrix


class Tableau(NamedTuple):
    """All that a move needs, for W basis functions, laid out so that any move is one rank-one update.

    It holds part of the symmetric matrix [Φ t]ᵀ[Φ t] + diag(r) after the active columns have been eliminated:

    =========  =====================  =====================
    entry      j is active            j is pruned
    =========  =====================  =====================
    rows       column j of −Σ         ΣΦᵀφⱼ
    diagonal   −Σⱼⱼ                   Sⱼ, PRML (7.107)
    target     mⱼ                     Qⱼ, PRML (7.106)
    =========  =====================  =====================
    """

    ratio: Vector
    """r, shape (W,): infinite if pruned, and zero for a flat prior, which is never changed."""
    owners: Indices
    """The basis function of each row in use, followed by spare room."""
    rows: Matrix
    backlog: Backlog
    diagonal: Vector
    target: Vector


class NoiseRule(NamedTuple):
    """The best β at fixed r is points / (tᵀC⁻¹t + squares), kept between low and high."""

    points: float
    squares: float
    low: float
    high: float


class Policy(NamedTuple):
    """How moves are chosen."""

    tol: float
    """The gain, in nats, that a move must exceed."""
    warm_up: int = 0
    """The number of first moves that assume less noise than there seems to be."""


class Moves(NamedTuple):
    """A record of moves: the basis function, its new r, and the new β."""

    which: Indices
    ratio: Vector
    beta: Vector


@helper
def best_change(s: float, q: float, old: float, beta: float) -> tuple[float, float]:
    """Return the best r for a basis function, and its gain over the old one. PRML (7.97), (7.101)."""
    s, q = beta * s, beta * q
    alpha = max(best_alpha(s, q), beta * MIN_RATIO) if s > 0 else math.inf
    return alpha / beta, contribution(alpha, s, q) - contribution(beta * old, s, q)


@helper
def may_gain(tableau: Tableau, i: int, beta: float, least: float) -> bool:
    """Return False only if no new r for the active basis function i gains `least`. It needs no division or logarithm.

    The gain is at most ½(x − 1 − ln x), where x = αm²/γ is 1 at the fixed point of PRML (7.87).
    """
    gamma = 1 + tableau.ratio[i] * tableau.diagonal[i]
    alpha_m2 = beta * tableau.ratio[i] * tableau.target[i] * tableau.target[i]
    return (alpha_m2 - gamma) * (alpha_m2 - gamma) > 4 * least * gamma * min(alpha_m2, gamma)


@helper
def best_move(tableau: Tableau, M: int, beta: float, tol: float) -> tuple[int, float]:
    """Return the basis function and the new r that gain most, or −1 if nothing gains enough."""
    ratio, owners, _, _, S, Q = tableau
    best, best_new, best_gain = -1, math.inf, tol
    for row in range(M):
        i = owners[row]
        if ratio[i] > 0 and may_gain(tableau, i, beta, best_gain):
            s, q = active_factors(ratio[i], Q[i], -S[i])
            new, rise = best_change(s, q, ratio[i], beta)
            if rise > best_gain:
                best, best_new, best_gain = i, new, rise

    # The gain of an addition grows with θ = βQ²/S, and is below (θ − 1)²/4. So only the best fit is a candidate.
    to_beat = best_gain + ENTRY_FEE * tol
    candidate = best_fit(tableau, (1 + 2 * math.sqrt(to_beat)) / beta)
    if candidate >= 0:
        new, rise = best_change(S[candidate], Q[candidate], math.inf, beta)
        if rise > to_beat:
            return candidate, new
    return best, best_new


@helper
def best_fit(tableau: Tableau, least: float) -> int:
    """Return the basis function with the greatest Q²/S, or −1 if that is no more than `least`."""
    S, Q, best, j = tableau.diagonal, tableau.target, -1, 0
    # The inner loop skips to each new record. With an `if` in its place, AVX-512 code would divide at every j.
    while j < len(S):
        while j < len(S) and not (Q[j] * Q[j] > least * abs(S[j]) and S[j] > MIN_SPARSITY):
            j += 1
        if j < len(S):
            best, least, j = j, Q[j] * Q[j] / S[j], j + 1
    return best


@helper
def settle(tableau: Tableau, M: int) -> None:
    """Apply the backlog to the rows."""
    rows, (kappa, u) = tableau.rows, tableau.backlog
    for row in range(M):
        i = tableau.owners[row]
        for j in range(rows.shape[1]):
            entry = rows[row, j]
            for k in range(BATCH):
                entry += kappa[k] * u[k, i] * u[k, j]
            rows[row, j] = entry
    for k in range(BATCH):
        kappa[k] = 0


@helper
def add_rows(tableau: Tableau, first: int, stop: int, factors: Vector, total: Vector) -> None:
    """Add some rows to `total`, each with what it is owed and times its factor."""
    kappa, u = tableau.backlog
    for row in range(first, stop):
        compiled.add_multiple(total, factors[row], tableau.rows[row])
    for k in range(BATCH):
        if kappa[k]:
            owed = 0.0
            for row in range(first, stop):
                owed += factors[row] * u[k, tableau.owners[row]]
            compiled.add_multiple(total, kappa[k] * owed, u[k])


@helper
def rank_one_update(tableau: Tableau, M: int, kappa: float, u: Vector, u_target: float) -> float:
    """Add κuuᵀ to the tableau, and return the change in tᵀC⁻¹t. PRML (7.95)."""
    backlog, free = tableau.backlog, 0
    while backlog.kappa[free]:
        free += 1
    backlog.kappa[free] = kappa
    for j in range(len(u)):
        backlog.u[free, j] = u[j]
        tableau.diagonal[j] += kappa * u[j] * u[j]
        tableau.target[j] += kappa * u[j] * u_target
    if free == BATCH - 1:
        settle(tableau, M)
    return kappa * u_target * u_target


@helper
def clear_column(tableau: Tableau, M: int, i: int) -> None:
    """Zero the entries of basis function i, which the next update writes afresh."""
    for row in range(M):
        tableau.rows[row, i] = 0
    for k in range(BATCH):
        tableau.backlog.u[k, i] = 0
    tableau.diagonal[i] = tableau.target[i] = 0


@helper
def write_gram_row(candidates: Candidates, i: int, u: Vector) -> None:
    """Set each uⱼ to φᵢᵀφⱼ."""
    chosen, columns, gram = candidates
    for j in range(len(u)):
        first, second, product = chosen[i], chosen[j], 0.0
        if len(gram):
            product = gram[first, second]
        else:
            for n in range(columns.shape[1]):
                product += columns[first, n] * columns[second, n]
        u[j] = product


@helper
def add(tableau: Tableau, M: int, i: int, new: float, u: Vector) -> float:
    """Make basis function i active in row M, given its row u of ΦᵀΦ. Return the change in tᵀC⁻¹t."""
    _, owners, rows, _, diagonal, target = tableau
    factors = rows[M]  # The new row is free until the update.
    for row in range(M):
        factors[row], u[owners[row]] = -u[owners[row]], 0
    add_rows(tableau, 0, M, factors, u)  # Eliminate the active columns.
    for j in range(len(u)):
        rows[M, j] = 0
    kappa, Q = -1 / (diagonal[i] + new), target[i]
    owners[M], u[i] = i, -1
    clear_column(tableau, M, i)
    return rank_one_update(tableau, M + 1, kappa, u, Q)


@helper
def revise(tableau: Tableau, M: int, i: int, new: float, u: Vector) -> float:
    """Give the active basis function i a new r, or delete it. Return the change in tᵀC⁻¹t."""
    ratio, owners, rows, _, diagonal, target = tableau
    row = 0
    while owners[row] != i:
        row += 1
    for j in range(len(u)):
        u[j] = 0
    factors = rows[M]  # There is always a spare row.
    factors[row] = 1
    add_rows(tableau, row, row + 1, factors, u)
    kappa, m = 1 / (1 / (new - ratio[i]) - diagonal[i]), target[i]
    if new == math.inf:  # The last row takes the place of its own.
        for j in range(len(u)):
            rows[row, j] = rows[M - 1, j]
        M -= 1
        owners[row], u[i] = owners[M], 1
        clear_column(tableau, M, i)
        diagonal[i] = -ratio[i]
    return rank_one_update(tableau, M, kappa, u, m)


@helper
def best_beta(noise: NoiseRule, residual: float) -> float:
    """Return the β that maximises the evidence at fixed r, where the residual is tᵀC⁻¹t."""
    squares = residual + noise.squares
    return min(max(noise.points / squares, noise.low), noise.high) if squares > 0 else noise.high


@compiled.kernel
def climb(
    candidates: Candidates,
    tableau: Tableau,
    M: int,
    residual: float,
    noise: NoiseRule,
    policy: Policy,
    record: Moves,
    u: Vector,
) -> tuple[float, float, int, bool]:
    """Make the best move until none gains enough or the room runs out. The vector u is scratch space.

    Return the first β, the last tᵀC⁻¹t, the number of moves, and whether none is left.
    """
    first_beta = beta = best_beta(noise, residual)
    count, warm_up = 0, policy.warm_up
    while count < len(record.which) and len(tableau.owners) > M:
        tol = max(policy.tol, EPSILON * beta * noise.points)  # The evidence is known no better than this.
        assumed = min(HOPE * max(beta, HOPE), MAX_BETA) if count < warm_up else beta
        i, new = best_move(tableau, M, assumed, tol)
        if i < 0 and count < warm_up:
            warm_up = 0
            continue
        if i < 0:
            return first_beta, residual, count, True
        if tableau.ratio[i] == math.inf:
            write_gram_row(candidates, i, u)
            residual += add(tableau, M, i, new, u)
            M += 1
        else:
            residual += revise(tableau, M, i, new, u)
            M -= new == math.inf
        tableau.ratio[i], beta = new, best_beta(noise, residual)
        record.which[count], record.ratio[count], record.beta[count] = i, new, beta
        count += 1
    return first_beta, residual, count, False
