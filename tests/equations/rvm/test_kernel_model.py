import numpy as np
from numpy.testing import assert_allclose
from sympy import Symbol, symbols

from prml_core.datasets import noisy_sinc
from prml_core.rvm import RVMRegressor
from prml_core.symbolic import evaluate, total, vector


def test_prediction_is_a_sum_of_kernels_and_a_bias():
    """PRML (7.78)."""
    N, n, b = *symbols("N n", integer=True, positive=True), Symbol("b", real=True)
    w, k = vector("w", N), vector("k", N)
    X, t = noisy_sinc()
    model = RVMRegressor(gamma=0.1, noise_check=False).fit(X, t + 3)
    point = {w: model.coef_, k: np.exp(-0.1 * (X[model.relevance_] - 1.5) ** 2), b: model.intercept_}
    assert_allclose(model.predict([[1.5]]), evaluate(total(n, 1, N, w[n] * k[n]) + b, point))
