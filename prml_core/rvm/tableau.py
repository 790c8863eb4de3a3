"""One round of the sequential algorithm: compute S and Q afresh, shortlist the candidates, and climb."""

from typing import NamedTuple

import numpy as np

from prml_core.linear.cholesky import Cholesky
from prml_core.numerics.arrays import Indices, Matrix, Vector
from prml_core.rvm.moves import (
    BATCH,
    MIN_SPARSITY,
    Backlog,
    Candidates,
    Moves,
    NoiseRule,
    Policy,
    Tableau,
    climb,
)

SHORTLIST = 256
"""The least number of pruned basis functions that a round considers, and the most that it can add."""
SHORTLIST_ENTRIES = 200_000
"""The shortlist grows until its columns hold this many numbers."""
ROWS_PER_FUNCTION = 16
"""For each function that it keeps, a fit spends on rows of ΦᵀΦ about what this many rows of the whole would cost."""
SAFE_RATIO = 1e-8
"""While every α/β is above this, rank-one updates keep about eight digits and need no second opinion."""


class InnerProducts:
    """All that the sequential algorithm needs to know of Φ and t."""

    def __init__(self, columns: Matrix, phi_t: Vector, t_t: float) -> None:
        self.columns = columns
        """One row for each basis function, in any coordinates that keep their inner products."""
        self.phi_phi, self.phi_t, self.t_t = np.vecdot(columns, columns), phi_t, t_t
        self.gram = np.empty((0, 0))
        """The whole of ΦᵀΦ, once it is worth forming."""
        self._gram_rows: dict[int, Vector] = {}

    def expect(self, n_active: int) -> None:
        """Form ΦᵀΦ if it is no larger than the columns, and a model of this size will need much of it."""
        M, rank = self.columns.shape
        is_cheap = rank > 2 * M  # With few features, much of the work is in reading the data.
        if not self.gram.size and (is_cheap or min(ROWS_PER_FUNCTION * n_active, rank + 1) >= M):
            self.gram = self.columns @ self.columns.T

    def gram_rows(self, active: Indices) -> Matrix:
        """Return the active rows of ΦᵀΦ, computing only those that were not active last time."""
        if self.gram.size:
            return self.gram[active]
        known, wanted = self._gram_rows, active.tolist()
        new = [i for i in wanted if i not in known]
        known.update(zip(new, self.columns[new] @ self.columns.T, strict=True))
        rows = np.array([known[i] for i in wanted])
        self._gram_rows = dict(zip(wanted, rows, strict=True))
        return rows


class Round(NamedTuple):
    """What a round did."""

    beta: float
    """The best β before the first move."""
    moves: Moves
    at_maximum: bool
    """Whether no move is left, among all the basis functions."""
    residual: float = np.nan
    """tᵀC⁻¹t after the last move, at β = 1."""


def run_round(products: InnerProducts, ratio: Vector, noise: NoiseRule, policy: Policy, max_moves: int) -> Round:
    """Climb from the given ratios α/β."""
    active = (ratio < np.inf).nonzero()[0]
    tableau, chosen, residual = make_tableau(products, ratio, active)
    candidates, scratch = Candidates(chosen, products.columns, products.gram), np.empty(len(chosen))
    which, new, beta = record = Moves(np.empty(max_moves, dtype=np.intp), np.empty(max_moves), np.empty(max_moves))
    first_beta, left, count, ended = climb(candidates, tableau, len(active), residual, noise, policy, record, scratch)
    moves = Moves(chosen[which[:count]], new[:count], beta[:count])
    least_ratio = min(ratio.min(where=ratio > 0, initial=np.inf), moves.ratio.min(initial=np.inf))
    at_maximum = not count or (ended and len(chosen) == len(ratio) and least_ratio > SAFE_RATIO)
    return Round(first_beta, moves, bool(at_maximum), left)


def make_tableau(products: InnerProducts, ratio: Vector, active: Indices) -> tuple[Tableau, Indices, float]:
    """Return the tableau of the active and the most promising basis functions, their indices, and tᵀC⁻¹t."""
    M, S, Q, residual = len(active), products.phi_phi.copy(), products.phi_t.copy(), products.t_t
    if M:
        gram = products.gram_rows(active)
        precision = Cholesky(np.diag(ratio[active]) + gram[:, active])
        phi_part, t_part = precision.whiten(gram), precision.whiten(Q[active, None])[:, 0]
        S -= np.einsum("ij,ij->j", phi_part, phi_part)  # PRML (7.107)
        Q -= t_part @ phi_part  # PRML (7.106)
        residual -= float(t_part @ t_part)

    chosen, size = np.arange(len(ratio)), M + max(SHORTLIST, SHORTLIST_ENTRIES // (min(products.columns.shape) or 1))
    if size < len(ratio):
        promise = Q**2 / np.where(S > MIN_SPARSITY, S, np.inf)
        # In an empty model the best candidates are all alike, so take an even sample beside the very best.
        promise[active if M else slice(None, None, len(ratio) // (size - size // 8) + 1)] = np.inf
        chosen = np.sort(np.argpartition(promise, -size)[-size:])
        S, Q = S[chosen], Q[chosen]

    owners, rows = np.empty(M + SHORTLIST, dtype=np.intp), np.empty((M + SHORTLIST, len(chosen)))
    if M:
        root = precision.root_of_inverse  # Σ = root @ root.T
        owners[:M] = own = chosen.searchsorted(active)
        rows[:M] = root @ phi_part[:, chosen]
        rows[:M, own] = minus_Sigma = -(root @ root.T)
        S[own], Q[own] = minus_Sigma.diagonal(), root @ t_part
    backlog = Backlog(np.zeros(BATCH), np.zeros((BATCH, len(chosen))))
    return Tableau(ratio[chosen], owners, rows, backlog, S, Q), chosen, residual
