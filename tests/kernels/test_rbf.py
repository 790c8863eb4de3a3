"""The Gaussian kernel and its thin factor."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import rbf_kernel

from prml_core.kernels.rbf import RBF, ScaledRBF
from prml_core.kernels.thin_factor import rbf_factor
from tests.linear.reference import seeds


@given(seeds, st.sampled_from([1, 3, 20]), st.sampled_from([1, 1e6]))
def test_rbf_keeps_its_digits_in_clusters_far_apart(seed, D, gap):
    X = np.random.default_rng(seed).normal(size=(20, D)) + gap * (1 + np.arange(20)[:, None] % 2)
    gamma = np.linspace(1, 2, D) / D
    expected = np.exp(-np.square(X[:, None] - X[:18]) @ gamma)
    for kernel in RBF(gamma), ScaledRBF((2 * gamma) ** -0.5):
        assert_allclose(kernel(X, X[:18]), expected, atol=1e-12)


def test_thin_factor_reproduces_the_kernel_or_gives_up():
    X = np.random.default_rng(0).uniform(size=(1500, 2))
    factor = rbf_factor(X, 1.0, max_rank=100, tolerance=1e-12)
    assert_allclose(factor.T @ factor, rbf_kernel(X, X, 1), atol=2e-12, rtol=0)
    assert rbf_factor(X, 100.0, max_rank=100, tolerance=1e-12) is None
