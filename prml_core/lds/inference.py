"""The memory that the compiled recursions work in, and their results and faults in the user's terms."""

import math
from functools import partial

import numpy as np

from prml_core.lds.posterior import Posterior, Smoothed
from prml_core.lds.recursions import backward, forward, noise_root
from prml_core.numerics.arrays import Floats, Integers, Matrix, Vector, none_zero, read_only
from prml_core.numerics.checks import require_room
from prml_core.numerics.lanes import aligned, padded, workspace
from prml_core.numerics.sequences import Stack

NO_VECTORS, NO_MATRICES = np.empty((0, 0)), np.empty((0, 0, 0))


class Engine:
    """A model's parameters, laid out for the recursions."""

    def __init__(self, A: Matrix, Gamma: Matrix, C: Matrix, Sigma: Matrix, mu0: Vector, P0: Matrix) -> None:
        self.D, self.L = D, L = C.shape
        self.width = D + 2 * L
        require_room(f"a model of {L:,} states and {D:,} columns", 12, self.width, self.width)
        self.system, work = workspace(3, self.width, self.width), workspace(5, D + L + 2, D + L)
        noise_root(self.system[0], C, P0, Sigma, work[0], work[1], work[4])
        noise_root(self.system[1], C, Gamma, Sigma, work[2], work[3], work[4])
        H = self.system[2, : L + 1]
        H[:L, D : D + L], H[L, D : D + L] = A.T, mu0
        H[:, :D] = H[:, D : D + L] @ C.T

    def log_likelihood(self, data: Stack) -> float:
        """Return ln p(X), and keep nothing for each step."""
        return self._forward(data, 1, NO_VECTORS, self._factors(2), NO_MATRICES)[0]

    def filter(self, data: Stack) -> Posterior:
        """Return α̂(z_n) for each step."""
        N, L = len(data.X), self.L
        require_room(f"filtering {N:,} steps with {L} states", N, 2 * L * L + L + 1)
        table = np.empty((N, L, L))
        log_likelihood, n_slots, means, slots = self._forward(data, N, NO_VECTORS, self._factors(2), table)
        return Posterior(read_only(means), log_likelihood, _finite(table[:n_slots]), read_only(slots))

    def smooth(self, data: Stack, *, with_pairs: bool) -> Smoothed:
        """Return γ(z_n) for each step. The covariances of pairs come now, or by a second pass if they are asked for."""
        N, L = len(data.X), self.L
        require_room(
            f"smoothing {N:,} steps with {L} states", N, (3 * L + self.D) * padded(L) + 2 * L * L + 2 * L + self.D + 2
        )
        pulls, factors = np.empty((N, L)), self._factors(N)
        log_likelihood, _, means, slots = self._forward(data, N, pulls, factors, NO_MATRICES)
        table, cross = np.empty((N, L, L)), np.empty((N * with_pairs, L, L))
        first = backward(data.bounds, means, pulls, slots, *factors, table, cross, workspace(9, self.width + 2, L))
        slots -= first
        pairs = cross[first:] if with_pairs else partial(self._pairs, data._replace(X=data.X.copy()))
        return Smoothed(read_only(means), log_likelihood, _finite(table[first:]), read_only(slots), pairs, data.bounds)

    def _pairs(self, data: Stack) -> Floats:
        return self.smooth(data._replace(X=read_only(data.X)), with_pairs=True).cross_table

    def _factors(self, n_slots: int) -> tuple[Floats, Integers]:
        return aligned(n_slots, 3 * self.L + self.D, padded(self.L)), np.empty(n_slots, np.int64)

    def _forward(
        self, data: Stack, n_kept: int, pulls: Matrix, factors: tuple[Floats, Integers], table: Floats
    ) -> tuple[float, int, Matrix, Integers]:
        means, slots = np.empty((n_kept, self.L)), np.empty(n_kept, np.int64)
        work = workspace(3, self.width + 2, self.width)
        total, n_slots, fault = forward(self.system, data.X, data.bounds, means, pulls, slots, *factors, table, work)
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
