"""The posterior over the hidden path."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import entr

from prml_core.distributions.moments import state_weights
from prml_core.hmm.inference import Trellis
from prml_core.numerics.arrays import Floats, read_only
from prml_core.numerics.checks import require_room


@dataclass(frozen=True, eq=False)
class Posterior:
    """p(Z | X) for N steps in R sequences, through its marginals."""

    log_likelihood: float
    """ln p(X). PRML (13.63)."""
    gamma: Floats
    """γ(z_nk) = p(z_nk = 1 | X), shape (N, K). PRML (13.13)."""
    _trellis: Trellis = field(repr=False)

    @classmethod
    def of(cls, trellis: Trellis, *, with_xi_sum: bool = False) -> Self:
        """Run the recursions. Summing ξ as they go is slower, but spares a second run if it is wanted."""
        xi_sum = np.zeros((int(with_xi_sum), *trellis.A.shape))
        posterior = cls(*trellis.smooth(xi_sum), trellis)
        if with_xi_sum:
            vars(posterior)["xi_sum"] = xi_sum[0]
        return posterior

    @cached_property
    def xi_sum(self) -> Floats:
        """Σ_n ξ(z_{n−1,j}, z_nk), the expected number of moves from j to k, shape (K, K), made on demand."""
        return Posterior.of(self._trellis, with_xi_sum=True).xi_sum

    @property
    def gamma_1(self) -> Floats:
        """γ(z_1k), summed over the sequences, shape (K,)."""
        return state_weights(self.gamma.take(self._trellis.bounds[:-1], axis=0))

    @cached_property
    def xi(self) -> Floats:
        """ξ(z_{n−1,j}, z_nk) for each move within a sequence, shape (N − R, K, K), made on demand. PRML (13.14)."""
        (N, K), R = self.gamma.shape, len(self._trellis.bounds) - 1
        require_room(f"xi for {N:,} steps and {K} states", N, K + 2, K, advice="xi_sum needs none of it")
        xi = np.zeros((N - R, K, K))
        self._trellis.smooth(xi)
        return read_only(xi)


def entropy(posterior: Posterior) -> float:
    """Return the entropy of p(Z | X) in nats. The path is a Markov chain, so it is H[z_1] + Σ_n H[z_n | z_{n−1}]."""
    gamma, xi, bounds = posterior.gamma, posterior.xi, posterior._trellis.bounds
    first_states = entr(gamma[bounds[:-1]]).sum()
    pairs = entr(xi).sum()
    earlier_of_each_pair = entr(np.delete(gamma, bounds[1:] - 1, axis=0)).sum()
    return float(first_states + pairs - earlier_of_each_pair)
