"""Least squares, plain and regularised. PRML 3.1.

Where t may have a column for each of several outputs, so have the weights.
"""

from collections.abc import Iterator

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy.linalg import qr, solve_triangular

from prml_core.linear.arguments import as_fit, as_independent, as_outputs, as_regression
from prml_core.linear.cholesky import Cholesky, rotated
from prml_core.numerics.arrays import Floats, Matrix, Vector, read_only
from prml_core.numerics.checks import require_count
from prml_core.numerics.shapes import as_positive, as_vector, independent_products


def squared_error(Phi: ArrayLike, t: ArrayLike, w: ArrayLike) -> float:
    """Return E_D(w) = ½ Σ (tₙ − wᵀφₙ)², for one output or several. PRML (3.12), (3.26)."""
    Phi, t, w = as_fit(Phi, t, w)
    return float(np.sum((t - Phi @ w) ** 2) / 2)


def pseudo_inverse(Phi: ArrayLike) -> Matrix:
    """Return Φ† = (ΦᵀΦ)⁻¹Φᵀ. With Φ = QR that is R⁻¹Qᵀ, which loses half as many digits. PRML (3.17)."""
    Q, R = qr(as_independent(Phi), mode="economic")
    return solve_triangular(R, Q.T)


def least_squares(Phi: ArrayLike, t: ArrayLike) -> Floats:
    """Return the weights of maximum likelihood, Φ†t, for one output or several. PRML (3.15), (3.34), (3.35)."""
    Phi, t = as_outputs(Phi, t)
    R, Qt = rotated(as_independent(Phi), t)  # Rotating Φ into R also rotates t into Qᵀt.
    return solve_triangular(R, Qt)  # Φ†t = R⁻¹Qᵀt


def maximum_likelihood_beta(Phi: ArrayLike, t: ArrayLike) -> float:
    """Return β_ML, the inverse of the mean square residual of least squares, over all outputs. PRML (3.21)."""
    Phi, t = as_outputs(Phi, t)
    variance = np.mean((t - Phi @ least_squares(Phi, t)) ** 2)
    return float(1 / variance) if variance else np.inf


def lms_step(w: Vector, phi: Vector, t: float, eta: float) -> Vector:
    """Return the weights after one step down the error of one point. PRML (3.22), (3.23)."""
    return w + eta * (t - w @ phi) * phi


def lms(Phi: ArrayLike, t: ArrayLike, eta: float, *, passes: int = 1, w: ArrayLike | None = None) -> Iterator[Vector]:
    """Yield the start w, by default zero, and the weights after each point of each pass. PRML (3.23)."""
    (Phi, t), eta = as_regression(Phi, t), as_positive(eta, "eta")
    require_count(passes, "passes")

    def steps(w: Vector) -> Iterator[Vector]:
        yield read_only(w)
        for _ in range(passes):
            for phi_n, t_n in zip(Phi, t, strict=True):
                yield read_only(w := lms_step(w, phi_n, t_n, eta))

    return steps(np.zeros(Phi.shape[1]) if w is None else as_vector(w, "w", Phi.shape[1]).copy())


def ridge(Phi: ArrayLike, t: ArrayLike, lam: float) -> Floats:
    """Return w = (λI + ΦᵀΦ)⁻¹Φᵀt, for one output or several. PRML (3.27), (3.28)."""
    (Phi, t), lam = as_outputs(Phi, t), as_positive(lam, "lam")
    I = np.eye(Phi.shape[1])
    return Cholesky(lam * I + Phi.T @ Phi).solve(Phi.T @ t)


def lasso(Phi: ArrayLike, t: ArrayLike, lam: float) -> Vector:
    """Return the w that minimises E_D(w) + (λ/2) Σ|wⱼ|. PRML (3.29), with q = 1.

    It has no closed form. Its residual is the point r nearest to t with every |φⱼᵀr| ≤ λ/2, and the weights are the
    multipliers of those constraints, which non-negative least squares finds exactly.
    """
    (Phi, t), lam = as_regression(Phi, t), as_positive(lam, "lam")
    if len(t) > Phi.shape[1]:
        Phi, t = _shortened(Phi, t)
    if not (Phi.any() and t.any()):
        return np.zeros(Phi.shape[1])
    normals, length = np.hstack([Phi, -Phi]), np.linalg.norm(t)
    excess = (t @ normals - lam / 2) / length
    system, target = np.vstack([normals, excess]), np.append(np.zeros(len(t)), 1)
    u, _ = scipy.optimize.nnls(system, target, maxiter=100 * len(excess))
    positive, negative = np.split(length * u / (1 - excess @ u), 2)
    return positive - negative


def _shortened(Phi: Matrix, t: Vector) -> tuple[Matrix, Vector]:
    """Return R and Qᵀt, where Φ = QR: M rows that have the same error as all N, but for a constant."""
    if (products := independent_products(Phi, 1e-2)) is not None:  # RᵀR = ΦᵀΦ is quicker, and then safe.
        factor = Cholesky(products)
        return factor.U, factor.whiten((t @ Phi)[:, None])[:, 0]
    return rotated(Phi, t)
