"""The hidden Markov model, and the questions that it answers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prml_core.hmm.arrays import Floats, Integers, frozen
from prml_core.hmm.gaussian import Gaussian
from prml_core.hmm.posterior import Posterior, forward_backward


class Sample(NamedTuple):
    """A draw from p(X, Z)."""

    X: Floats
    states: Integers


class HMM:
    """A hidden Markov model. PRML (13.10)."""

    def __init__(self, pi: ArrayLike, A: ArrayLike, emission: Gaussian) -> None:
        self.pi, self.A, self.emission = frozen(pi), frozen(A), emission

    def log_likelihood(self, X: ArrayLike) -> float:
        """Return ln p(X). PRML (13.63)."""
        return self.smooth(X).log_likelihood

    def smooth(self, X: ArrayLike) -> Posterior:
        """Return γ and ξ. PRML (13.64), (13.65)."""
        return forward_backward(self.pi, self.A, self.emission.log_density(X))

    def sample(self, N: int, seed: int | np.random.Generator = 0) -> Sample:
        """Draw N observations and their states."""
        rng = np.random.default_rng(seed)
        states = np.empty(N, np.int64)
        for n, u in enumerate(rng.random(N)):
            states[n] = np.searchsorted(np.cumsum(self.A[states[n - 1]] if n else self.pi), u, side="right")
        return Sample(self.emission.sample(states, rng), states)
