"""Inference from π, A and a table of emission densities, whatever family they came from.

The scaled recursions run first. If they cannot vouch for their answer, the ones in log space take over.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from prml_core.hmm import logspace, sampling, scaled, viterbi
from prml_core.hmm.workspace import Workspace, workspace
from prml_core.numerics.arrays import Floats, Integers, log
from prml_core.numerics.checks import require_room
from prml_core.numerics.compiled import kernel, larger


class Path(NamedTuple):
    """The most probable path."""

    states: Integers
    """argmax_Z p(Z | X), shape (N,)."""
    log_probability: float
    """ln p(X, Z) for that path."""


class _ScaledPass(NamedTuple):
    log_likelihood: float
    b: Floats
    row: Integers
    alpha: Floats
    c: Floats


@dataclass(frozen=True, eq=False)
class Trellis:
    """A model unrolled over its data, as in PRML figure 13.7."""

    pi: Floats
    A: Floats
    log_emissions: Callable[[], tuple[Floats, Integers]]
    """Makes the table of ln p(x_n | φ_k) and its index. Each pass overwrites its own, which saves N × K numbers."""
    bounds: Integers

    def log_likelihood(self) -> float:
        """Return ln p(X)."""
        if forward := self._scaled_forward(rows=1):
            return forward.log_likelihood
        return self._log_forward(rows=1, must_be_possible=False)[0]

    def filter(self) -> Floats:
        """Return α̂, shape (N, K)."""
        if forward := self._scaled_forward(self._N):
            return forward.alpha
        _, alpha = self._log_forward(self._N)
        np.exp(alpha, out=alpha)
        alpha /= np.einsum("nk->n", alpha)[:, None]
        return alpha

    def log_filter_at_end(self) -> Floats:
        """Return ln α̂ at the last step, shape (K,)."""
        return log_softmax(self._log_forward(rows=1)[1][0])

    def smooth(self, xi: Floats) -> tuple[float, Floats]:
        """Return ln p(X) and γ. Add ξ to `xi`, which has a matrix for each transition, one for their sum, or none."""
        if forward := self._scaled_forward(self._N):
            log_likelihood, b, row, gamma, c = forward
            scaled.backward(self.A, b, row, self.bounds, gamma, c, xi, self._work)
        else:
            log_likelihood, gamma = self._log_forward(self._N)
            logspace.backward(self._inflow, self.bounds, gamma, xi, self._work)
        return log_likelihood, gamma

    def best_path(self) -> Path:
        """Return the most probable path."""
        log_b, row, log_scale = self._relative_emissions()
        log_A_T = log(self.A.T.copy())
        omega, states = self._messages(self._N), np.empty(self._N, np.int64)
        log_probability, reached = viterbi.forward(log(self.pi), log_A_T, log_b, row, self.bounds, omega, self._work)
        self._require_possible(reached)
        viterbi.backtrack(log_A_T, self.bounds, omega, states, self._work)
        return Path(states, log_probability + log_scale)

    def sample_paths(self, n_paths: int, rng: np.random.Generator) -> Integers:
        """Return paths drawn from p(Z | X), shape (n_paths, N)."""
        require_room(f"{n_paths:,} paths of {self._N:,} steps", n_paths + 2 * len(self.pi), self._N)
        forward = self._scaled_forward(self._N)
        A_T, alpha = (
            (self._inflow.A_T, forward.alpha) if forward else (self._inflow.log_A_T, self._log_forward(self._N)[1])
        )
        paths, weights = np.empty((n_paths, self._N), np.int64), np.empty(len(self.pi))
        for path in paths:
            sampling.posterior_path(A_T, self.bounds, alpha, rng.random(self._N), path, weights, not forward)
        return paths

    def _scaled_forward(self, rows: int) -> _ScaledPass | None:
        if not scaled.can_begin(self.pi, self.A):
            return None
        b, row, log_scale = self._relative_emissions()
        alpha, c = self._messages(rows), np.empty(rows)
        np.exp(b, out=b)
        log_likelihood = scaled.forward(self.pi, self.A.T.copy(), b, row, self.bounds, alpha, c, self._work)
        return None if math.isnan(log_likelihood) else _ScaledPass(log_likelihood + log_scale, b, row, alpha, c)

    def _log_forward(self, rows: int, must_be_possible: bool = True) -> tuple[float, Floats]:
        log_b, row, log_scale = self._relative_emissions()
        log_alpha = self._messages(rows)
        log_likelihood, reached = logspace.forward(
            log(self.pi), self._inflow, log_b, row, self.bounds, log_alpha, self._work
        )
        if must_be_possible:
            self._require_possible(reached)
        return log_likelihood + log_scale, log_alpha

    def _relative_emissions(self) -> tuple[Floats, Integers, float]:
        """Return the table with each row's maximum taken out, its index, and the sum of those maxima over the steps."""
        log_b, row = self.log_emissions()
        return log_b, row, _subtract_maxima(log_b, row, np.empty(len(log_b)), self._work)

    def _require_possible(self, reached: int) -> None:
        if reached < self._N:
            raise ValueError(f"X is impossible under the model: no path explains the observation at index {reached}")

    def _messages(self, rows: int) -> Floats:
        return np.empty((rows, len(self.pi)))

    @property
    def _work(self) -> Workspace:
        return workspace(len(self.pi), self._N)

    @property
    def _N(self) -> int:
        return self.bounds.item(-1)

    @cached_property
    def _inflow(self) -> logspace.Inflow:
        return logspace.inflow(self.A)


@kernel
def _subtract_maxima(log_b: Floats, row: Integers, maxima: Floats, work: Workspace) -> float:
    U, K = len(log_b), len(work[0])
    for u in range(U):
        largest = -math.inf
        for k in range(K):
            largest = larger(largest, log_b[u, k])
        maxima[u] = largest
        if largest > -math.inf:
            for k in range(K):
                log_b[u, k] -= largest
    total = 0.0
    for n in range(len(row)):
        total += maxima[row[n]]
    return total
