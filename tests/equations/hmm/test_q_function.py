"""The posteriors and Q of PRML 13.2.1, evaluated from their symbolic forms and compared with the library."""

import itertools

import numpy as np
from numpy.testing import assert_allclose
from scipy.special import softmax

from prml_core import hmm
from prml_core.equations.hmm.model import A, L, gamma_entry, j, k, n, pi, posterior, q_function, xi_entry
from prml_core.hmm.enumeration import log_joint_of_paths
from prml_core.symbolic import evaluate, matrix, normal, vector

rng = np.random.default_rng(0)
X = rng.normal(size=(4, 2))
OLD, NEW = (
    hmm.HMM(
        rng.dirichlet([1, 1]), rng.dirichlet([1, 1], 2), hmm.Gaussian(rng.normal(size=(2, 2)), [[[2, 1], [1, 3]]] * 2)
    )
    for _ in range(2)
)
PATHS = {posterior: softmax(log_joint_of_paths(OLD, X))}


def test_gamma_and_xi_are_marginals_of_the_paths():
    """PRML (13.13)-(13.16)."""
    smoothed = OLD.smooth(X)
    for time, before, now in itertools.product((2, 3, 4), (1, 2), (1, 2)):
        point = PATHS | {n: time, j: before, k: now}
        assert_allclose(smoothed.gamma[time - 1, now - 1], evaluate(gamma_entry, point))
        assert_allclose(smoothed.xi[time - 2, before - 1, now - 1], evaluate(xi_entry, point))


def test_q_function():
    """PRML (13.12), (13.17)."""
    point = PATHS | {pi: NEW.pi, A: NEW.A, L: np.exp(NEW.log_emissions(X))}
    assert_allclose(hmm.q_function(NEW, X, OLD.smooth(X)), [evaluate(side, point) for side in q_function.sides()])


def test_gaussian_emission():
    """PRML (2.43)."""
    x, mu, S = vector("x", 2), vector("mu", 2), matrix("S", 2, 2, "positive definite")
    point = {x: X[0], mu: NEW.emission.means[1], S: NEW.emission.covariances[1]}
    assert_allclose(np.exp(NEW.log_emissions(X)[0, 1]), evaluate(normal(x, mu, S), point))
