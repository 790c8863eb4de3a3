"""The results of PRML 7.2.2, evaluated from their symbolic forms and compared with the solver."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prml_core import rvm
from prml_core.equations.rvm import sparsity
from prml_core.equations.rvm.regression import Phi, alpha, beta, i, t
from prml_core.rvm.moves import rank_one_update
from prml_core.rvm.sparsity import active_factors, best_alpha, contribution
from prml_core.rvm.tableau import InnerProducts, make_tableau
from prml_core.symbolic import evaluate

rng = np.random.default_rng(0)
DESIGN = rng.normal(size=(12, 4))
TARGETS = 2 * DESIGN[:, 0] + rng.normal(size=12)
ALPHA, BETA = rng.uniform(0.5, 3, size=4), 1.7


def at(expr, k, alphas=ALPHA):
    return evaluate(expr, {Phi: DESIGN, t: TARGETS, alpha: alphas, beta: BETA, i: k + 1})


def tableau(alphas):
    """Return the solver's tableau, whose entries are those of β = 1."""
    products = InnerProducts(DESIGN.T.copy(), DESIGN.T @ TARGETS, TARGETS @ TARGETS)
    return make_tableau(products, alphas / BETA, np.flatnonzero(alphas < np.inf))[0]


@pytest.mark.parametrize("k", range(4))
def test_gain_is_what_a_basis_function_adds_to_the_evidence(k):
    """PRML (7.96), (7.97)."""
    added = contribution(ALPHA[k], at(sparsity.s, k), at(sparsity.q, k))
    without = rvm.log_evidence(np.delete(DESIGN, k, axis=1), TARGETS, np.delete(ALPHA, k), BETA)
    assert_allclose(added, at(sparsity.contribution, k))
    assert_allclose(without, at(sparsity.log_evidence_without, k))
    assert_allclose(rvm.log_evidence(DESIGN, TARGETS, ALPHA, BETA), at(sparsity.split_evidence.rhs, k))


@pytest.mark.parametrize(("s", "q"), [(1.0, 2.0), (3.0, -5.0), (2.0, 1.0)])
def test_best_alpha_is_the_stationary_point_if_that_is_positive(s, q):
    """PRML (7.101)."""
    stationary = evaluate(sparsity.best_alpha.rhs.right, {sparsity.s_i: s, sparsity.q_i: q})
    assert_allclose(best_alpha(s, q), stationary if stationary > 0 else np.inf)


@pytest.mark.parametrize("k", range(4))
def test_sparsity_and_quality_of_an_active_function(k):
    """PRML (7.98), (7.99), (7.104), (7.105)."""
    p = rvm.posterior(DESIGN, TARGETS, ALPHA, BETA)
    found = active_factors(ALPHA[k], p.m[k], p.variances[k])
    assert_allclose(found, [at(sparsity.s, k), at(sparsity.q, k)])
    assert_allclose(found, [at(sparsity.sparsity_from_S.rhs, k), at(sparsity.quality_from_Q.rhs, k)])


@pytest.mark.parametrize("k", range(4))
def test_sparsity_and_quality_of_a_pruned_function(k):
    """PRML (7.106), (7.107)."""
    pruned, nearly = (np.where(np.arange(4) == k, large, ALPHA) for large in (np.inf, 1e12))
    table = tableau(pruned)
    assert_allclose(BETA * table.target[k], at(sparsity.Q_by_posterior.rhs, k, nearly))
    assert_allclose(BETA * table.diagonal[k], at(sparsity.S_by_posterior.rhs, k, nearly))


def test_rank_one_update_brings_a_function_into_the_inverse():
    """PRML (7.95)."""
    k = 2
    alone = np.where(np.arange(4) == k, ALPHA, 1e12)
    table, u = tableau(np.full(4, np.inf)), DESIGN.T @ DESIGN[:, k]
    change = rank_one_update(table, 0, -1 / (ALPHA[k] / BETA + u[k]), u, DESIGN[:, k] @ TARGETS)
    C_inverse = at(sparsity.split_inverse.rhs, k, alone)
    assert_allclose(BETA * table.target, DESIGN.T @ C_inverse @ TARGETS, rtol=1e-6)
    assert_allclose(BETA * (TARGETS @ TARGETS + change), TARGETS @ C_inverse @ TARGETS)
