"""Fitting a Gaussian to the rows of X. PRML 2.3.4."""

from numpy.typing import ArrayLike

from prml_core.gaussians.normal import Normal, log_density
from prml_core.numerics.arrays import Matrix
from prml_core.numerics.shapes import as_points, column_rank


def log_likelihood(p: Normal, X: ArrayLike) -> float:
    """Return ln p(X | μ, Σ). PRML (2.118)."""
    return float(log_density(p, X).sum())


def maximum_likelihood(X: ArrayLike) -> Normal:
    """Return the Gaussian under which X is most probable. PRML (2.121), (2.122)."""
    X = _as_spread_out(X)
    N = len(X)
    mu = X.sum(axis=0) / N
    deviations = X - mu
    return Normal(mu, deviations.T @ deviations / N)


def unbiased_covariance(X: ArrayLike) -> Matrix:
    """Return the estimate whose mean over data sets is the true Σ. PRML (2.124), (2.125)."""
    N = len(as_points(X, "X"))
    return maximum_likelihood(X).Sigma * N / (N - 1)


def _as_spread_out(X: ArrayLike) -> Matrix:
    X = as_points(X, "X")
    N, D = X.shape
    few = X[:: 1 + N // (10 * D + 100)]  # If these spread in every direction, so do all.
    if column_rank(few - X[:1]) < D and (rank := column_rank(X - X[:1])) < D:
        raise ValueError(
            f"the likelihood has no maximum: the {N} rows of X spread in only {rank} of {D} directions. "
            "X needs more rows than columns, and no column that is constant or follows from the others"
        )
    return X
