"""Operations on stacks of covariance matrices, shape (K, D, D), that do not depend on the units of the columns."""

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from prml_core.numerics.arrays import Floats

# The least eigenvalue of a correlation matrix that EM produces. A hundredth of it is taken to be zero.
CONDITION = 1e-12


def checked(covariances: Floats) -> Floats:
    """Return the matrices made exactly symmetric, or raise a ValueError that names the first invalid one."""
    _require(covariances.diagonal(axis1=1, axis2=2).min(axis=1) > 0, "positive definite")
    correlations = covariances / outer(_deviations(covariances))
    _require(abs(correlations - correlations.mT).max(axis=(1, 2)) < 1e-6, "symmetric")
    _require(np.linalg.eigvalsh(correlations)[:, 0] > CONDITION / 100, "positive definite")
    return (covariances + covariances.mT) / 2


def whitening(covariances: Floats) -> Floats:
    """Return the lower triangular W with WᵀW = Σ⁻¹."""
    W = np.empty(covariances.shape)
    for k, Sigma in enumerate(covariances):
        U, failed = dpotrf(Sigma.T)  # .T is LAPACK's order.
        if failed:
            raise np.linalg.LinAlgError(f"the covariance of state {k} is not positive definite")
        W[k] = dtrtri(U, overwrite_c=True)[0].T
    return W


def is_clear(covariances: Floats, W: Floats, floor: Floats | float) -> bool:
    """Return True only if every matrix is over twice the floor, and far from singular. It needs no eigenvalues."""
    least = floor + 2 * CONDITION * covariances.diagonal(0, 1, 2)
    scaled = W * np.sqrt(least)[:, None]
    return bool(np.vdot(scaled, scaled) < 0.5)  # The sum over the states and directions of floor / variance


def nearness_to_floor(W: Floats, floor: Floats) -> Floats:
    """Return the largest floor / variance in any direction, shape (K,), for the whitening W and a diagonal floor."""
    return np.linalg.svd(W * np.sqrt(floor), compute_uv=False)[:, 0] ** 2


def collapsed_directions(covariances: Floats, floor: Floats) -> Floats:
    """Return D rows for each matrix: a unit vector where it is narrower than the floor or all but singular, or 0."""
    units = outer(np.sqrt(np.maximum(floor, 2 * CONDITION * covariances.diagonal(axis1=1, axis2=2))))
    eigenvalues, U = np.linalg.eigh(covariances / units)
    return U.mT * (eigenvalues < 1)[:, :, None]


def lift(covariances: Floats, floors: Floats) -> Floats:
    """Return the least addition that puts each matrix above diag(floors[k]) and keeps it well enough conditioned.

    Among all matrices above that floor, the sum is the one with the highest likelihood.
    """
    units = outer(np.sqrt(np.maximum(floors, CONDITION * covariances.diagonal(axis1=1, axis2=2))))
    eigenvalues, U = np.linalg.eigh(covariances / units)
    return units * ((U * np.maximum(1 - eigenvalues, 0)[:, None]) @ U.mT)


def outer(vectors: Floats) -> Floats:
    """Return v vᵀ for each row v."""
    return vectors[:, :, None] * vectors[:, None]


def _deviations(covariances: Floats) -> Floats:
    return np.sqrt(covariances.diagonal(axis1=1, axis2=2))


def _require(valid: np.ndarray, quality: str) -> None:
    if not valid.all():
        raise ValueError(f"the covariance of state {valid.argmin()} is not {quality}")
