"""A Gaussian's moments when some columns of some rows are missing. Such columns are latent, just as Z is."""

from collections.abc import Iterator

import numpy as np

from prml_core.hmm.arrays import Floats, Integers, ratio
from prml_core.hmm.emissions.covariance import outer, whitening
from prml_core.hmm.emissions.moments import state_weights, weighted_covariance, weighted_mean

GROUP_SIZE = 2**14  # Each group is copied, so large ones are cut up.


def patterns(X: Floats) -> Iterator[tuple[Integers, np.ndarray]]:
    """Yield groups of rows that observe the same columns, with the mask of those columns."""
    observed = ~np.isnan(X)
    codes = np.packbits(observed, axis=1)
    order = np.lexsort(codes.T)
    changes = np.flatnonzero(np.diff(codes[order], axis=0).any(axis=1)) + 1
    for rows in np.split(order, np.union1d(changes, np.arange(GROUP_SIZE, len(X), GROUP_SIZE))):
        yield rows, observed[rows[0]]


def expected_moments(X: Floats, gamma: Floats, mu: Floats, Sigma: Floats) -> tuple[Floats, Floats]:
    """Return the weighted means and covariances that are expected if state k fills the gaps from N(μ_k, Σ_k)."""
    N_k, means, covariances = np.zeros((len(mu), 1)), mu, np.zeros(Sigma.shape)
    for rows, seen in patterns(X):
        weights = gamma.take(rows, axis=0)
        group_means, group_covariances = _completed_moments(X.take(rows, axis=0)[:, seen], weights, seen, mu, Sigma)
        # Pool the group with those before it, as the two components of a mixture.
        N_group = state_weights(weights)[:, None]
        N_k = N_k + N_group
        share, distance = ratio(N_group, N_k, otherwise=0), group_means - means
        means, w = means + share * distance, share[:, :, None]
        covariances = (1 - w) * covariances + w * group_covariances + w * (1 - w) * outer(distance)
    return means, covariances


def _completed_moments(X: Floats, gamma: Floats, seen: np.ndarray, mu: Floats, Sigma: Floats) -> tuple[Floats, Floats]:
    """Extend the moments of the seen columns X to all columns, by regression. PRML (2.81), (2.82)."""
    seen_means = weighted_mean(X, gamma, guess=mu[:, seen])
    seen_covariances = weighted_covariance(X, gamma, seen_means)
    W = whitening(Sigma[:, seen][:, :, seen])
    explained = W @ Sigma[:, seen]
    regression = explained.mT @ W
    regression[:, seen] = np.eye(seen.sum())
    unexplained = (Sigma - explained.mT @ explained) * np.outer(~seen, ~seen)
    means = mu + np.einsum("kij,kj->ki", regression, seen_means - mu[:, seen])
    return means, regression @ seen_covariances @ regression.mT + unexplained
