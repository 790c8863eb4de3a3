"""The probabilities of K classes, from K machines that each set one class against the rest."""

import numpy as np
from scipy.special import expit, log_expit, softmax

from prml_core.numerics.arrays import Matrix

NEWTON_STEPS = 4


def couple(log_odds: Matrix) -> Matrix:
    """Return σ(aₖ + c), shape (N, K), where each row's c makes it sum to 1.

    No probabilities that sum to 1 are nearer to the K verdicts, in Kullback-Leibler divergence. Dividing by the sum
    would let the small doubts of many far classes halve the probability of a clear winner.
    """
    ordered = np.sort(log_odds, axis=1)
    rivals, winner = ordered[:, :-1], ordered[:, -1:]
    c = -(winner + rivals[:, -1:]) / 2  # Exact for two classes.
    for _ in range(NEWTON_STEPS if rivals.shape[1] > 1 else 0):
        # The rivals must share what the winner leaves. In logarithms, the slope of the excess is between 1 and 2.
        log_p = log_expit(rivals + c)
        shares = np.exp(log_p - log_p[:, -1:])
        total = shares.sum(axis=1, keepdims=True)
        excess = log_p[:, -1:] + np.log(total) - log_expit(-winner - c)
        slope = 1 + expit(winner + c) - np.exp(log_p[:, -1:]) * np.vecdot(shares, shares)[:, None] / total
        c -= excess / slope
    return softmax(log_expit(log_odds + c), axis=1)
