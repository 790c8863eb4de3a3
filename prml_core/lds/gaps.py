"""Rows with only some values missing. EM treats those values as latent, like the states."""

import numpy as np
from scipy.sparse import coo_array

from prml_core.distributions.covariance import outer
from prml_core.lds.posterior import Posterior
from prml_core.numerics.arrays import Matrix
from prml_core.numerics.checks import require_room

RIDGE = 1e-14
"""Added to the noise's correlations, which may be singular."""


class Gaps:
    """The rows of X that are partly missing, grouped by which values they have."""

    def __init__(self, X: Matrix, rows: np.ndarray, n_states: int) -> None:
        D, seen = X.shape[1], ~np.isnan(X[rows])
        packed = np.packbits(seen, axis=1)
        keys = packed.view(f"V{packed.shape[1]}").ravel()
        _, examples, self.pattern, self.counts = np.unique(keys, True, True, True)
        self.X, self.rows, self.seen, self.patterns = X, rows, seen, seen[examples]
        size = len(rows) * D * D + 6 * len(examples) * (D + n_states) ** 2
        require_room(f"EM on {len(rows):,} rows with gaps in {D} columns", size)

    def fill(self, C: Matrix, Sigma: Matrix, posterior: Posterior, covariance: Matrix) -> Matrix:
        """Return E[X], and add what the gaps bring to the summed covariance of z_n over x_n. PRML (2.81), (2.82).

        Given z_n, the noise of the missing values is T times that of the others, plus a noise of covariance Σ − TΣ.
        """
        (D, L), seen, missing = C.shape, self.patterns, ~self.patterns
        scale = np.sqrt(np.where(Sigma.diagonal() > 0, Sigma.diagonal(), 1))
        correlations = Sigma / np.outer(scale, scale)
        among_seen = np.where(outer(seen), correlations + RIDGE * np.eye(D), np.eye(D))
        T = np.linalg.solve(among_seen, correlations * seen[:, :, None]).mT * (scale[:, None] / scale)
        F = (C - T @ C) * missing[:, :, None]  # How x_n moves with z_n.

        shape = len(seen), len(posterior.table)
        membership = coo_array((np.ones(len(self.rows)), (self.pattern, posterior.slots[self.rows])), shape)
        FV = F @ (membership @ posterior.table.reshape(-1, L * L)).reshape(-1, L, L)
        covariance[L:, :L] = FV.sum(axis=0)
        covariance[:L, L:] = covariance[L:, :L].T
        covariance[L:, L:] = (FV @ F.mT + self.counts[:, None, None] * (Sigma - T @ Sigma) * outer(missing)).sum(axis=0)

        X, values, predicted = self.X.copy(), self.X[self.rows], posterior.means[self.rows] @ C.T
        errors = np.where(self.seen, values - predicted, 0)
        X[self.rows] = np.where(self.seen, values, predicted + np.einsum("nij,nj->ni", T[self.pattern], errors))
        return X
