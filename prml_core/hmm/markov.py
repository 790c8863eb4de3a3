"""Markov chains of any order, whose states are observed. PRML section 13.1.

A chain of order M on K symbols is a table with M + 1 axes of length K: the last M symbols, oldest first, and the next.
These functions are for reading, and take the symbols 0 to K − 1 unchecked.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from prml_core.numerics.arrays import Floats, Indices, Seed, Vector


def fit_chain(X: Indices, K: int, order: int, pseudocount: float = 0.1) -> Floats:
    """Return how often each symbol follows each context in X. The pseudocount leaves nothing impossible."""
    counts = np.full((K,) * (order + 1), float(pseudocount))
    np.add.at(counts, tuple(sliding_window_view(X, order + 1).T), 1)
    return counts / counts.sum(axis=-1, keepdims=True)


def log_conditionals(table: Floats, X: Indices) -> Vector:
    """Return the log probability of each symbol that has a whole context before it. PRML (13.2), (13.4)."""
    return np.log(table[tuple(sliding_window_view(X, table.ndim).T)])


def continue_chain(table: Floats, start: Indices, N: int, seed: Seed = 0) -> Indices:
    """Return N symbols drawn to follow `start`, which must hold at least one whole context."""
    rng, X, order = np.random.default_rng(seed), list(start), table.ndim - 1
    for _ in range(N):
        X.append(rng.choice(len(table), p=table[tuple(X[len(X) - order :])]))
    return np.array(X[len(start) :])
