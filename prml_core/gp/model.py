"""A Gaussian process at given hyperparameters: its predictions and its evidence. PRML 6.4.2, 6.4.3."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from prml_core.gaussians import sample
from prml_core.linear.cholesky import Cholesky
from prml_core.numerics.arrays import Matrix, ReadOnlyArrays, Seed, Vector, read_only
from prml_core.numerics.checks import require
from prml_core.numerics.reading import finite
from prml_core.numerics.shapes import as_matrix, as_symmetric


@dataclass(frozen=True, eq=False)
class Conditional(ReadOnlyArrays):
    """A process that has seen the targets t, whose covariance is C."""

    C: Cholesky
    t: Vector
    a: Vector
    """C⁻¹t, the weight of each point's kernel in the mean. PRML (6.68)."""


def prior_draws(K: ArrayLike, n: int = 1, seed: Seed = 0) -> Matrix:
    """Return, as rows, n functions drawn from p(y) = N(0, K), at the points whose kernel matrix is K. PRML (6.60)."""
    K = as_symmetric(K, "K")
    return sample(np.zeros(len(K)), K, n, seed)


def covariance(K: Matrix, beta: float) -> Matrix:
    """Return the covariance C = K + I/β of the targets. PRML (6.62)."""
    C = np.array(K, dtype=float)
    np.fill_diagonal(C, C.diagonal() + 1 / beta)
    return C


def condition(C: ArrayLike, t: ArrayLike) -> Conditional:
    """Return the process that has seen t. This factorises C, which is all of the O(N³) work."""
    C, t = finite(C, "C"), finite(t, "t").copy()
    require(t.ndim == 1 and C.shape == 2 * t.shape, "the shapes of C and t", "(N, N) and (N,)", (C.shape, t.shape))
    if not np.allclose(C, C.T, atol=1e-8 * C.diagonal().max(initial=0)):
        raise ValueError("C must be symmetric")
    factor = Cholesky(C)
    return Conditional(factor, read_only(t), read_only(factor.solve(t)))


def predictive_mean(process: Conditional, k: Matrix) -> Vector:
    """Return kᵀC⁻¹t for each row k of the kernel between new points and the training points. PRML (6.66)."""
    return k @ process.a


def predictive_variance(process: Conditional, k: Matrix, c: Vector | float) -> Vector:
    """Return c − kᵀC⁻¹k for each row k, where c = k(x, x) + 1/β. PRML (6.67)."""
    return c - process.C.quadratic_form(k)


def predictive_covariance(process: Conditional, k: ArrayLike, c: ArrayLike) -> Matrix:
    """Return c − kC⁻¹kᵀ, the covariance between new points whose prior covariance is c. PRML exercise 6.22."""
    k = as_matrix(k, "k", columns=len(process.t))
    whitened = process.C.whiten(k.T)
    return as_symmetric(c, "c", len(k)) - whitened.T @ whitened


def log_evidence(process: Conditional) -> float:
    """Return ln p(t | θ) = −½ ln|C| − ½ tᵀC⁻¹t − N/2 ln 2π. PRML (6.69)."""
    C, t, a = process.C, process.t, process.a
    return float(-C.log_det / 2 - t @ a / 2 - len(t) / 2 * np.log(2 * np.pi))


def evidence_gradient(process: Conditional, dC: Matrix) -> float:
    """Return −½ Tr(C⁻¹ dC) + ½ tᵀC⁻¹ dC C⁻¹t, where dC is the derivative of C by a hyperparameter. PRML (6.70)."""
    return float(np.vdot(sensitivity(process), dC))


def sensitivity(process: Conditional) -> Matrix:
    """Return ½(C⁻¹ttᵀC⁻¹ − C⁻¹), the derivative of the log evidence by each entry of C."""
    C, a = process.C, process.a
    return (C.inverse() - np.outer(a, a)) / -2
