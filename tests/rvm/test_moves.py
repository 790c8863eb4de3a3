"""The shortcuts by which the sequential algorithm passes over moves."""

import numpy as np
from hypothesis import given, settings

from prml_core.rvm import moves
from prml_core.rvm.tableau import InnerProducts, make_tableau
from tests.linear.reference import direct_log_evidence, seeds, sparse_problem

TOL = 1e-4


@settings(max_examples=40)
@given(seeds)
def test_no_move_gains_more_than_the_one_chosen(seed):
    rng, (Phi, t), beta = np.random.default_rng(seed), sparse_problem(seed, M=8, noise=1), 1.0
    ratio = np.where(rng.random(8) < 0.6, np.exp(rng.normal(0, 3, 8)), np.inf)
    active = np.flatnonzero(ratio < np.inf)
    tableau, *_ = make_tableau(InnerProducts(Phi.T, t @ Phi, t @ t), ratio, active)

    def evidence(i, new):
        alpha = beta * np.where(np.arange(8) == i, new, ratio)
        return direct_log_evidence(Phi[:, alpha < np.inf], t, alpha[alpha < np.inf], beta)

    chosen = evidence(*moves.best_move(tableau, len(active), beta, TOL))
    others = [evidence(i, new) for i in range(8) for new in [*np.geomspace(1e-2, 1e3, 11), np.inf]]
    assert chosen > max(others) - (moves.ENTRY_FEE + 1) * TOL
