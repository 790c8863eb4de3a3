"""The design matrix in standard units, so that no threshold depends on the user's."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from prml_core.rvm.arrays import Indices, Mask, Matrix, Vector
from prml_core.rvm.cholesky import Cholesky
from prml_core.rvm.kernels import RBF, Basis
from prml_core.rvm.low_rank import rbf_factor
from prml_core.rvm.validation import MAX_SCALE, check_scale

BLOCK = 2**17
"""The number of kernel values computed at once: few enough to stay in the cache."""
ROUNDING = 1e-15
"""Values whose range is below this fraction of their size are constant."""
MAX_RANK = 1000
"""The highest rank tried for a kernel matrix that does not fit in memory."""


@dataclass(frozen=True, eq=False)
class Features:
    """The map from inputs to rows of Φ: the basis functions less their training means, and then the bias's 1."""

    basis: Basis
    means: Vector
    has_bias: bool

    def __getitem__(self, which: Indices) -> Self:
        return type(self)(self.basis[which], self.means[which], self.has_bias)

    def __call__(self, X: Matrix) -> Matrix:
        phi = np.ones((len(X), len(self.means) + self.has_bias), order="F")
        np.subtract(self.basis(X), self.means, out=phi[:, : len(self.means)])
        return phi


@dataclass(frozen=True, eq=False)
class Design:
    """Every candidate column of Φ, scaled to length 1, or 0 if it is constant. The bias, if any, is the last."""

    features: Features
    lengths: Vector
    """The length of each column before scaling, shape (M,)."""
    coordinates: Matrix
    """Φᵀ itself, shape (M, N); or, if there is a span, the matrix for which Φᵀ = coordinates @ span."""
    span: Matrix | None = None
    short: Matrix | None = None
    """If there is a span, Φᵀ in orthonormal coordinates of it."""

    @property
    def is_bias(self) -> Mask:
        """Which column is the bias, as a mask of shape (M,)."""
        return np.arange(len(self.lengths)) == len(self.features.basis)

    def broad_prior(self) -> Vector:
        """Return the α under which any one column could explain the targets, and zero for the bias."""
        return np.where(self.is_bias, 0, 1 / self.coordinates.shape[1])

    def restrict(self, which: Indices) -> tuple[Indices, Features]:
        """Return the basis functions among some columns, which must include any bias, and their features."""
        active = which[: len(which) - self.features.has_bias]
        return active, self.features[active]

    def columns(self, which: Indices) -> Matrix:
        """Return some columns of Φ."""
        return (self.coordinates[which] if self.span is None else self.coordinates[which] @ self.span).T

    def project(self, t: Vector) -> Vector:
        """Return Φᵀt."""
        return self.coordinates @ (t if self.span is None else self.span @ t)

    def compact(self) -> Matrix:
        """Return a matrix F, with as few columns as it pays to find, for which FFᵀ = ΦᵀΦ."""
        if self.short is not None:
            return self.short
        M, N = self.coordinates.shape
        return _shorten(self.coordinates) if N > 2 * M else self.coordinates

    def weighted(self, weights: Vector) -> Matrix:
        """Return a matrix F for which FFᵀ = Φᵀ diag(weights)² Φ."""
        return self.coordinates * weights if self.span is None else self.coordinates @ _shorten(self.span * weights)


def make_design(basis: Basis, X: Matrix, has_bias: bool, may_factorise: bool, max_memory: float) -> Design:
    """Return a thin factorisation of the design if it is allowed and there is one, and otherwise the whole matrix."""
    N, M = len(X), len(basis)
    # The sequential solver holds Φ and one copy; the others also hold several M×M matrices.
    needed = 8 * (2 * N * M if may_factorise else 3 * N * M + 4 * M * M)
    if may_factorise and isinstance(basis.kernel, RBF):
        # A factor of rank 4√N costs about as much as the whole kernel. A fit holds six arrays of its size.
        max_rank = min(4 * np.sqrt(N) if needed <= max_memory else MAX_RANK, max_memory / (8 * 6 * N))
        factor = rbf_factor(X, basis.kernel.gamma, int(max_rank)) if max_rank >= 1 else None
        if factor is not None:
            return _factorised_design(basis, factor, has_bias)
    if needed > max_memory:
        remedy = "an RBF kernel with a smaller gamma" if may_factorise else "solver='sequential'"
        raise MemoryError(
            f"{N:,} rows and {M:,} basis functions need {needed / 1e9:.3g} GB, but max_memory allows "
            f"{max_memory / 1e9:.3g} GB. Raise max_memory, or use fewer rows, fewer basis functions or {remedy}."
        )
    return _whole_design(basis, X, has_bias)


def standard_targets(y: np.ndarray, centre: bool, name: str) -> tuple[Vector, float, float]:
    """Return targets of mean square 1, what was taken from them, and what a precision of 1 is in the units of y."""
    t = y.astype(float)
    (offset,), (length,) = _standardise(t[None], centre, name)
    return t * len(t) ** 0.5, float(offset), float(len(t) / length**2)


def _standardise(vectors: Matrix, centre: bool, name: str) -> tuple[Vector, Vector]:
    """Centre each row if asked, and scale it to length 1, in place. Return the means and the lengths.

    A row with nothing left becomes zero, and is given the length that it had before centring, or else √N.
    """
    N, low, high = vectors.shape[1], vectors.min(axis=1), vectors.max(axis=1)
    size = np.maximum(high, -low)
    spread = high - low if centre else size
    check_scale(spread, name)
    means = vectors.sum(axis=1) / N if centre else np.zeros(len(vectors))
    vectors -= means[:, None]
    lengths = np.sqrt(np.vecdot(vectors, vectors))
    if (empty := spread <= ROUNDING * size).any():
        vectors[empty], lengths[empty] = 0, N**0.5 * np.where(size > 0, size, 1)[empty].clip(1 / MAX_SCALE, MAX_SCALE)
    vectors *= 1 / lengths[:, None]
    return means, lengths


def _whole_design(basis: Basis, X: Matrix, has_bias: bool) -> Design:
    N, M = len(X), len(basis)
    coordinates, means, lengths = np.empty((M + has_bias, N)), np.empty(M), np.full(M + has_bias, np.sqrt(N))
    coordinates[M:] = 1 / np.sqrt(N)
    size = max(BLOCK // N, 16)
    for start in range(0, M, size):
        block = slice(start, min(start + size, M))
        coordinates[block] = basis[block](X).T
        means[block], lengths[block] = _standardise(
            coordinates[block], has_bias, "a column of the design matrix made from X"
        )
    return Design(Features(basis, means, has_bias), lengths, coordinates)


def _factorised_design(basis: Basis, factor: Matrix, has_bias: bool) -> Design:
    rank, N = factor.shape
    coordinates, span, means = np.zeros((N + has_bias, rank + has_bias)), factor, np.zeros(N)
    coordinates[:N, :rank] = factor.T
    if has_bias:
        centre = factor.mean(axis=1)
        span, means, coordinates[N, rank] = np.vstack([factor - centre[:, None], np.ones(N)]), centre @ factor, 1
    short = coordinates @ _shorten(span)
    lengths = np.sqrt(np.vecdot(short, short))
    lengths[lengths <= ROUNDING * N**0.5] = np.inf  # A constant column becomes zero.
    coordinates /= lengths[:, None]
    short /= lengths[:, None]
    return Design(Features(basis, means, has_bias), lengths, coordinates, span, short)


def _shorten(vectors: Matrix) -> Matrix:
    """Return rows with the same inner products as those given, but no longer than they are many."""
    try:
        return Cholesky(vectors @ vectors.T).U.T
    except np.linalg.LinAlgError:  # The rows are dependent.
        return np.ascontiguousarray(np.transpose(np.linalg.qr(vectors.T, mode="r")))
