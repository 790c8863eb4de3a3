"""The memory that the compiled recursions work in, and their results and faults in the user's terms."""

import math
from functools import partial
from typing import TypeAlias

import numpy as np

from prml_core.lds.posterior import Posterior, Smoothed
from prml_core.lds.recursions import backward, forward, noise_root
from prml_core.numerics.arrays import Floats, Integers, Matrix, Vector, none_zero, read_only
from prml_core.numerics.checks import require_room
from prml_core.numerics.lanes import LANES, workspace
from prml_core.numerics.sequences import Stack

Links: TypeAlias = tuple[Floats, Matrix, Integers]
"""What ties each state to the next: B, the rows of W, and their running count."""

NO_VECTORS, NO_MATRICES = np.empty((0, 0)), np.empty((0, 0, 0))
NO_LINKS = NO_MATRICES, NO_VECTORS, np.empty(0, np.int64)


class Engine:
    """A model's parameters, laid out for the recursions."""

    def __init__(self, A: Matrix, Gamma: Matrix, C: Matrix, Sigma: Matrix, mu0: Vector, P0: Matrix) -> None:
        self.D, self.L = D, L = C.shape
        self.width = D + 2 * L
        require_room(f"a model of {L:,} states and {D:,} columns", 14, self.width, self.width)
        self.system, work = workspace(3, self.width, self.width), workspace(5, D + L + 2, D + L)
        noise_root(self.system[0], C, P0, Sigma, work[0], work[1], work[4])
        noise_root(self.system[1], C, Gamma, Sigma, work[2], work[3], work[4])
        H = self.system[2, : L + 1]
        H[:L, D : D + L], H[L, D : D + L] = A.T, mu0
        H[:, :D] = H[:, D : D + L].dot(C.T)

    def log_likelihood(self, data: Stack) -> float:
        """Return ln p(X), and keep nothing for each step."""
        return self._forward(data, 1, NO_VECTORS, NO_MATRICES, NO_LINKS)[0]

    def filter(self, data: Stack) -> Posterior:
        """Return α̂(z_n) for each step."""
        N, L = len(data.X), self.L
        require_room(f"filtering {N:,} steps with {L} states", N, 2 * L * L + L + 1)
        table = np.empty((N, L, L))
        log_likelihood, n_slots, means, slots = self._forward(data, N, NO_VECTORS, table, NO_LINKS)
        return Posterior(read_only(means), log_likelihood, _finite(table[:n_slots]), read_only(slots))

    def smooth(self, data: Stack, *, with_pairs: bool) -> Smoothed:
        """Return γ(z_n) for each step. The covariances of pairs come now, or by a second pass if they are asked for."""
        (N, D), L = data.X.shape, self.L
        require_room(f"smoothing {N:,} steps with {L} states", N, (3 * L + D + 2) * L + D + 2)
        n_slots = N + -(-LANES // L**2)  # The last set of lanes runs over the end of a matrix.
        pulls, table, B = np.empty((N, L)), np.empty((n_slots, L, L)), np.empty((n_slots, L, L))
        links = B, np.empty((N * (L + D) + LANES, L)), np.zeros(N + 1, np.int64)
        log_likelihood, _, means, slots = self._forward(data, N, pulls, table, links)
        first = backward(data.bounds, means, pulls, slots, table, *links, with_pairs, workspace(9, self.width + 2, L))
        slots -= first
        pairs = B[first:N] if with_pairs else partial(self._pairs, data._replace(X=data.X.copy()))
        return Smoothed(read_only(means), log_likelihood, _finite(table[first:N]), read_only(slots), pairs, data.bounds)

    def _pairs(self, data: Stack) -> Floats:
        return self.smooth(data._replace(X=read_only(data.X)), with_pairs=True).cross_table

    def _forward(
        self, data: Stack, n_kept: int, pulls: Matrix, table: Floats, links: Links
    ) -> tuple[float, int, Matrix, Integers]:
        means, slots = np.empty((n_kept, self.L)), np.empty(n_kept, np.int64)
        work = workspace(5, self.width + 2, self.width)
        total, n_slots, fault = forward(self.system, data.X, data.bounds, means, pulls, slots, table, *links, work)
        if fault >= 0:
            n, d = divmod(fault, self.D)
            _finite(work[:1, : d + 1, : d + 1])
            raise ValueError(
                f"X[{n}, {d}] has no density: its variance, given the values before it, is zero or lost in rounding. "
                "Give Sigma some noise in that column, or narrow P0"
            )
        if math.isnan(total):
            raise _overflow()
        return total, n_slots, means, slots


def _finite(covariances: Floats) -> Floats:
    if not none_zero(np.isfinite(covariances.diagonal(axis1=1, axis2=2))):
        raise _overflow()
    return read_only(covariances)


def _overflow() -> ValueError:
    return ValueError("the states overflow: A makes them grow for too many steps with no observation to hold them")
