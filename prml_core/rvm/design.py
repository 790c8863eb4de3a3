"""The design matrix in standard units: held whole, or as two thin factors where the kernel has low rank."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from prml_core.kernels.rbf import RBF
from prml_core.kernels.thin_factor import rbf_factor
from prml_core.linear.cholesky import Cholesky
from prml_core.linear.units import ROUNDING, standardise
from prml_core.numerics.arrays import Indices, Mask, Matrix, Vector
from prml_core.numerics.checks import require_room
from prml_core.rvm.features import BLOCK, Basis, Features

NEGLIGIBLE = 1e-16
"""The relative weight of a row that can be left out. Where classes are clear, most rows have less."""
MAX_RANK = 1000
"""The highest rank tried for a kernel matrix that does not fit in memory."""


@dataclass(frozen=True, eq=False)
class Design:
    """Every candidate column of Φ, scaled to length 1, or 0 if it is constant. The bias, if any, is the last."""

    features: Features
    candidates: Indices
    """The row of X at the centre of each basis function; or its column, if there is no kernel."""
    n_rows: int
    lengths: Vector
    """The length of each column before scaling, shape (M,)."""
    coordinates: Matrix
    """Φᵀ, shape (M, N)."""

    @property
    def is_bias(self) -> Mask:
        """Which column is the bias, shape (M,)."""
        return np.arange(len(self.lengths)) == len(self.features.basis)

    def broad_prior(self) -> Vector:
        """Return the α under which any one column could explain the targets, and zero for the bias."""
        return np.where(self.is_bias, 0, 1 / self.n_rows)

    def restrict(self, which: Indices) -> tuple[Indices, Features]:
        """Return the basis functions among some columns, which must include any bias, and their features."""
        active = which[: len(which) - self.features.has_bias]
        return self.candidates[active], self.features[active]

    def only(self, which: Indices) -> "Design":
        """Return the design of some columns, which must include any bias."""
        candidates, features = self.restrict(which)
        return Design(features, candidates, self.n_rows, self.lengths[which], self.columns(which).T.copy())

    def columns(self, which: Indices) -> Matrix:
        """Return some columns of Φ."""
        return self.coordinates[which].T

    def project(self, t: Vector) -> Vector:
        """Return Φᵀt."""
        return self.coordinates @ t

    def compact(self) -> Matrix:
        """Return a matrix F, with as few columns as are known to suffice, for which FFᵀ = ΦᵀΦ."""
        return self.coordinates

    def weighted(self, B: Vector) -> Matrix:
        """Return a matrix F for which FFᵀ = Φᵀ diag(B) Φ."""
        return self.coordinates * np.sqrt(B)


@dataclass(frozen=True, eq=False)
class LowRankDesign(Design):
    """A design whose columns are combinations of a few vectors: Φᵀ = coordinates @ span."""

    span: Matrix
    """Shape (rank, N)."""
    orthonormal_coordinates: Matrix

    def columns(self, which: Indices) -> Matrix:
        return self.span.T @ super().columns(which)

    def project(self, t: Vector) -> Vector:
        return super().project(self.span @ t)

    def compact(self) -> Matrix:
        return self.orthonormal_coordinates

    def weighted(self, B: Vector) -> Matrix:
        counts = NEGLIGIBLE * B.max() <= B
        return self.coordinates @ _shorten(self.span.compress(counts, axis=1) * np.sqrt(B[counts]))


def footprint(N: int, M: int, is_sequential: bool) -> int:
    """Return how many numbers a solver holds: Φ and a copy, or for those that update every α, M×M matrices too."""
    return 2 * N * M if is_sequential else 3 * N * M + 4 * M * M


def plan_design(
    basis: Basis, candidates: Indices, X: Matrix, has_bias: bool, is_sequential: bool, limit: float, tolerance: float
) -> Callable[[], Design]:
    """Return a maker of the cheapest design that the solver can use, or refuse one that needs over `limit` bytes.

    A thin factor may err by `tolerance` in any entry of the kernel matrix.
    """
    N, M = len(X), len(basis)
    entries = footprint(N, M, is_sequential)
    if is_sequential and isinstance(basis.kernel, RBF):
        # A factor of rank 4√N costs about as much as the whole kernel, and a larger problem can risk more.
        worthwhile = min(max(N / 6, 4 * N**0.5), 8 * N**0.5) if 8 * entries <= limit else MAX_RANK
        max_rank = int(min(worthwhile, limit / (8 * 6 * N)))  # A fit holds six arrays of the factor's size.
        if max_rank and (factor := rbf_factor(X, basis.kernel.gamma, max_rank, tolerance)) is not None:
            return partial(_low_rank_design, basis, candidates, factor, has_bias)
    remedy = "an RBF kernel with a smaller gamma" if is_sequential else "solver='sequential'"
    advice = f"Raise max_memory, or use fewer rows, fewer basis functions or {remedy}."
    require_room(f"{N:,} rows and {M:,} basis functions", entries, limit=limit, advice=advice)
    return partial(_whole_design, basis, candidates, X, has_bias)


def _whole_design(basis: Basis, candidates: Indices, X: Matrix, has_bias: bool) -> Design:
    N, M = len(X), len(basis)
    coordinates, means, lengths = np.empty((M + has_bias, N)), np.empty(M), np.full(M + has_bias, N**0.5)
    coordinates[M:] = N**-0.5
    size = max(BLOCK // N, 16)
    for start in range(0, M, size):
        block = slice(start, min(start + size, M))
        coordinates[block] = basis[block](X).T
        means[block], lengths[block] = standardise(coordinates[block], has_bias, "a column of X or of its kernel")
    return Design(Features(basis, means, has_bias), candidates, N, lengths, coordinates)


def _low_rank_design(basis: Basis, candidates: Indices, factor: Matrix, has_bias: bool) -> Design:
    rank, N = factor.shape
    coordinates, span, means = np.zeros((N + has_bias, rank + has_bias)), factor, np.zeros(N)
    coordinates[:N, :rank] = factor.T
    if has_bias:
        centre = factor.mean(axis=1)
        span, means = np.vstack([factor - centre[:, None], np.ones(N)]), centre @ factor
        coordinates[N, rank] = 1
    orthonormal = coordinates @ _shorten(span)
    lengths = np.sqrt(np.vecdot(orthonormal, orthonormal))
    lengths[lengths <= ROUNDING * N**0.5] = np.inf  # A constant column becomes zero.
    coordinates /= lengths[:, None]
    orthonormal /= lengths[:, None]
    return LowRankDesign(Features(basis, means, has_bias), candidates, N, lengths, coordinates, span, orthonormal)


def _shorten(vectors: Matrix) -> Matrix:
    """Return rows with the same inner products as those given, but no longer than they are many."""
    try:
        return Cholesky(vectors @ vectors.T).U.T
    except np.linalg.LinAlgError:  # The rows are dependent.
        return np.ascontiguousarray(np.transpose(np.linalg.qr(vectors.T, mode="r")))
