"""The posterior over the hidden path."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.special import entr

from prml_core.hmm.arrays import Floats


@dataclass(frozen=True)
class Posterior:
    """p(Z | X), through its marginals. PRML (13.13), (13.14)."""

    gamma: Floats
    xi: Floats
    log_likelihood: float

    @property
    def gamma_1(self) -> Floats:
        """γ(z_1k), shape (K,)."""
        return self.gamma[0]

    @property
    def xi_sum(self) -> Floats:
        """Σ_n ξ(z_{n−1,j}, z_nk), shape (K, K)."""
        return self.xi.sum(axis=0)


def entropy(posterior: Posterior) -> float:
    """Return the entropy of p(Z | X), a Markov chain: H[z_1] + Σ_n H[z_n | z_{n−1}]."""
    gamma, xi = posterior.gamma, posterior.xi
    return float(entr(gamma[0]).sum() + entr(xi).sum() - entr(gamma[:-1]).sum())


@njit(cache=True)
def _log_messages(log_A: Floats, log_b: Floats, first: Floats) -> Floats:
    N, K = log_b.shape
    message = np.full((N, K), -np.inf)
    for k in range(K):
        message[0, k] = first[k]
    for n in range(1, N):
        for j in range(K):
            for k in range(K):
                message[n, k] = np.logaddexp(message[n, k], message[n - 1, j] + log_b[n - 1, j] + log_A[j, k])
    return message


def forward_backward(pi: Floats, A: Floats, log_b: Floats) -> Posterior:
    """Return the posterior. PRML (13.33), (13.36), (13.38), (13.43)."""
    with np.errstate(divide="ignore"):
        log_pi, log_A = np.log(pi), np.log(A)
    alpha = _log_messages(log_A, log_b, log_pi) + log_b
    beta = _log_messages(log_A.T.copy(), log_b[::-1].copy(), np.zeros(len(pi)))[::-1]
    log_likelihood = np.logaddexp.reduce(alpha[-1])
    xi = np.exp(alpha[:-1, :, None] + log_A + (log_b + beta)[1:, None] - log_likelihood)
    return Posterior(np.exp(alpha + beta - log_likelihood), xi, float(log_likelihood))
