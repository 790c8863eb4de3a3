"""Observed Markov chains, against counts made with a dictionary and against their own draws."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prml_core.hmm.markov import continue_chain, fit_chain, log_conditionals

each_order = pytest.mark.parametrize("order", [0, 1, 2, 3])


@each_order
def test_each_factor_is_a_relative_frequency(order):
    """PRML (13.2), (13.4)."""
    X = np.random.default_rng(order).integers(3, size=60)
    windows = [tuple(X[n - order : n + 1]) for n in range(order, len(X))]
    counts, contexts = Counter(windows), Counter(window[:-1] for window in windows)
    table = fit_chain(X, 3, order, pseudocount=0.5)
    for window in product(range(3), repeat=order + 1):
        assert table[window] == pytest.approx((counts[window] + 0.5) / (contexts[window[:-1]] + 1.5))
    assert_allclose(log_conditionals(table, X), [np.log(table[window]) for window in windows])


@each_order
def test_draws_give_back_their_table(order):
    table = np.random.default_rng(order).dirichlet([3, 3], size=(2,) * order)
    X = continue_chain(table, np.zeros(3, dtype=int), 6000)
    assert len(X) == 6000
    assert_allclose(fit_chain(X, 2, order), table, atol=0.08)
