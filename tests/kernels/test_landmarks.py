"""Landmarks, against the variance of the process that has seen them."""

import numpy as np
from hypothesis import given, settings
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import rbf_kernel, sigmoid_kernel

from prml_core.kernels.landmarks import choose_landmarks
from prml_core.kernels.rbf import RBF
from tests.linear.reference import seeds


@settings(max_examples=20)
@given(seeds)
def test_strangeness_is_the_variance_beyond_that_of_any_training_point(seed):
    rng = np.random.default_rng(seed)
    X, new = rng.normal(size=(40, 2)), rng.normal(0, 3, (20, 2))
    landmarks = choose_landmarks(RBF(0.3), X, noise=0.05, most=int(rng.integers(3, 60)))
    C = rbf_kernel(landmarks.points, gamma=0.3) + 0.05 * np.eye(len(landmarks.points))

    def variance(points):
        k = rbf_kernel(landmarks.points, points, 0.3)
        return 1 - np.sum(k * np.linalg.solve(C, k), axis=0)

    usual = variance(X).max()
    assert_allclose(landmarks.strangeness(new), (variance(new) - usual).clip(0) / (1 - usual), atol=1e-6)
    assert_allclose(landmarks.strangeness(np.r_[X, [[99, 99]]]), [0] * 40 + [1], atol=1e-6)


def test_a_kernel_that_is_no_covariance_has_none():
    assert choose_landmarks(lambda A, B: sigmoid_kernel(A, B, 3, -1), np.c_[np.linspace(-3, 3, 30)], 0.01, 30) is None
