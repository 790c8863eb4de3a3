"""Fitting from the data alone."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.cluster import KMeans

from prml_core.hmm.arrays import observations
from prml_core.hmm.em import Fit, baum_welch
from prml_core.hmm.gaussian import Gaussian
from prml_core.hmm.model import HMM


def fit(X: ArrayLike, n_states: int, emission: type[Gaussian] = Gaussian, *, seed: int = 0) -> Fit:
    """Run Baum-Welch from a k-means start."""
    X, K = observations(X), n_states
    labels = KMeans(K, n_init=4, random_state=seed).fit_predict(X / X.std(axis=0))
    standard = emission(np.zeros((K, X.shape[1])), np.tile(np.eye(X.shape[1]), (K, 1, 1)))
    start = HMM(np.full(K, 1 / K), np.full((K, K), 1 / K), standard.reestimate(X, np.eye(K)[labels]))
    return baum_welch(start, X)
