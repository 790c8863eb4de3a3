"""The compiled loop, with its shortcuts, against a search of the evidence itself."""

import numpy as np
from hypothesis import given, settings
from scipy.optimize import minimize_scalar

from prml_core.rvm.moves import NoiseRule, Policy
from prml_core.rvm.tableau import InnerProducts, run_round
from tests.linear.reference import direct_log_evidence, seeds, sparse_problem

M = 6


@settings(max_examples=20)
@given(seeds)
def test_no_move_gains_more_than_the_one_chosen(seed):
    rng, (Phi, t) = np.random.default_rng(seed), sparse_problem(seed, N=20, M=M, noise=1)
    alpha, beta = np.where(rng.random(M) < 0.6, np.exp(rng.normal(0, 3, M)), np.inf), rng.lognormal()
    products, known = InnerProducts(Phi.T.copy(), t @ Phi, t @ t), NoiseRule(20.0, 0.0, beta, beta)
    (chosen,), (ratio,), _ = run_round(products, alpha / beta, known, Policy(tol=1e-12), max_moves=1).moves

    def evidence(i, new):
        return direct_log_evidence(Phi, t, np.where(np.arange(M) == i, new, alpha), beta)

    def best(i):
        return -minimize_scalar(lambda log: -evidence(i, np.exp(log)), bounds=(-8, 15)).fun

    assert evidence(chosen, beta * ratio) > max(map(best, range(M))) - 1e-7
