"""Bayesian regression when β is unknown too. PRML exercises 3.12, 3.13 and 3.23."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from prml_core.linear.arguments import as_regression
from prml_core.linear.belief import Belief, update
from prml_core.linear.cholesky import Cholesky, inverse
from prml_core.linear.model import predictive_mean, predictive_variance
from prml_core.numerics.arrays import Matrix, ReadOnlyArrays, Vector
from prml_core.numerics.shapes import as_matrix, as_positive


class StudentT(NamedTuple):
    """St(t | μ, λ, ν), with a location μ and a precision λ for each input. SciPy's `scale` is 1/√λ."""

    mu: Vector
    lam: Vector
    nu: float


class NormalGamma(ReadOnlyArrays):
    """A prior or a posterior N(w | m, S/β) Gam(β | a, b). PRML (3.112)."""

    m: Vector
    """The mean of the weights, shape (M,)."""
    S: Matrix
    """Their covariance, in units of the noise's variance, shape (M, M)."""
    a: float
    """The shape of β's distribution."""
    b: float
    """Its rate."""

    def __init__(self, m: ArrayLike, S: ArrayLike, a: float, b: float) -> None:
        weights = Belief(m, S, beta=1)
        self.__setstate__({"m": weights.m, "S": weights.S, "a": as_positive(a, "a"), "b": as_positive(b, "b")})

    def __repr__(self) -> str:
        return f"NormalGamma(m={self.m!r}, S={self.S!r}, a={self.a!r}, b={self.b!r})"

    def update(self, Phi: ArrayLike, t: ArrayLike) -> "NormalGamma":
        """Return the posterior. Its m and S are those of a known β of 1. PRML (3.113)."""
        Phi, t = as_regression(Phi, t)
        weights = update(Belief(self.m, self.S, beta=1), Phi, t)
        residual, shift = t - Phi @ weights.m, weights.m - self.m
        b_N = self.b + float(residual @ residual + shift @ inverse(self.S) @ shift) / 2
        return NormalGamma(weights.m, weights.S, self.a + len(t) / 2, b_N)

    def predictive(self, phi: ArrayLike) -> StudentT:
        """Return the distribution of a new target for each row φ(x) of phi. PRML (3.114)."""
        phi, weights = as_matrix(phi, "phi", columns=len(self.m)), Belief(self.m, self.S, beta=1)
        return StudentT(predictive_mean(weights, phi), self.a / self.b / predictive_variance(weights, phi), 2 * self.a)

    def log_evidence(self, Phi: ArrayLike, t: ArrayLike) -> float:
        """Return ln p(t) under this prior, with both w and β integrated out. PRML (3.118)."""
        Phi, t = as_regression(Phi, t)
        return self.update(Phi, t)._log_normaliser() - self._log_normaliser() - len(t) / 2 * float(np.log(2 * np.pi))

    def _log_normaliser(self) -> float:
        """Return ln(Γ(a) √|S| / bᵃ)."""
        return float(gammaln(self.a) + Cholesky(self.S).log_det / 2 - self.a * np.log(self.b))
