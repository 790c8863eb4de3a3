"""Bayesian regression under any Gaussian prior, so that one posterior can be the next prior. PRML 3.3.1."""

from collections.abc import Iterator
from itertools import accumulate

from numpy.typing import ArrayLike

from prml_core.linear.arguments import as_regression
from prml_core.linear.cholesky import Cholesky, inverse
from prml_core.numerics.arrays import Matrix, ReadOnlyArrays, Vector
from prml_core.numerics.shapes import as_definite, as_positive, as_vector


class Belief(ReadOnlyArrays):
    """A prior or a posterior N(w | m, S), for noise of a known precision β. PRML (3.48), (3.49)."""

    m: Vector
    """The mean, shape (M,)."""
    S: Matrix
    """The covariance, shape (M, M)."""
    beta: float
    """The precision of the noise."""

    def __init__(self, m: ArrayLike, S: ArrayLike, beta: float) -> None:
        mean = as_vector(m, "m").copy()
        self.__setstate__({"m": mean, "S": as_definite(S, "S", len(mean)), "beta": as_positive(beta, "beta")})

    def __repr__(self) -> str:
        return f"Belief(m={self.m!r}, S={self.S!r}, beta={self.beta!r})"

    @property
    def root(self) -> Matrix:
        """A triangular matrix whose product with its transpose is S."""
        return Cholesky(self.S).U.T


def update(prior: Belief, Phi: ArrayLike, t: ArrayLike) -> Belief:
    """Return the posterior after the targets t. PRML (3.49)-(3.51)."""
    Phi, t = as_regression(Phi, t, len(prior.m))
    m_0, S_0, beta = prior.m, prior.S, prior.beta
    precision = Cholesky(inverse(S_0) + beta * Phi.T @ Phi)  # S_N⁻¹
    m_N = precision.solve(inverse(S_0) @ m_0 + beta * Phi.T @ t)
    return Belief(m_N, precision.inverse(), beta)


def sequential_updates(prior: Belief, Phi: ArrayLike, t: ArrayLike) -> Iterator[Belief]:
    """Yield the prior, and then the posterior after each point, which is the prior for the next. PRML (3.49)."""
    Phi, t = as_regression(Phi, t, len(prior.m))
    return accumulate(range(len(t)), lambda belief, n: update(belief, Phi[[n]], t[[n]]), initial=prior)
