"""The symbolic model and M step, evaluated and compared with the library."""

import numpy as np
import pytest
from scipy.special import softmax

from prml_core import hmm
from prml_core.equations.hmm import emissions
from prml_core.equations.hmm import model as chain
from prml_core.equations.hmm.model import i, j, k
from prml_core.hmm.enumeration import log_joint_of_paths
from prml_core.symbolic import evaluate

N, K, D = 4, 3, 2
rng = np.random.default_rng(0)
X = rng.normal(size=(N, D))
MODEL = hmm.HMM(
    rng.dirichlet(np.ones(K)), rng.dirichlet(np.ones(K), K), hmm.Gaussian(rng.normal(size=(K, D)), [2 * np.eye(D)] * K)
)

each_state = pytest.mark.parametrize("state", range(K))


@pytest.fixture
def posterior():
    return MODEL.smooth(X)


@pytest.fixture
def updated(posterior):
    return hmm.m_step(MODEL, X, posterior)


@pytest.fixture
def paths():
    return {chain.posterior: softmax(log_joint_of_paths(MODEL, X))}


def parameters(model):
    return {chain.pi: model.pi, chain.A: model.A, chain.L: np.exp(model.log_emissions(X))}


def assert_solves(update, point, value):
    """The formula gives the library's value, and the slope vanishes there."""
    np.testing.assert_allclose(evaluate(update.rhs.right, point), value, rtol=1e-9)
    np.testing.assert_allclose(evaluate(update.lhs.left, point), 0, atol=1e-7)


def test_joint():
    """PRML (13.7), (13.8), (13.9), (13.10)."""
    symbolic = evaluate(chain.joint, parameters(MODEL), over=[chain.Z[n + 1] for n in range(N)])
    np.testing.assert_allclose(np.log(symbolic), log_joint_of_paths(MODEL, X))


def test_likelihood():
    """PRML (13.11)."""
    np.testing.assert_allclose(np.log(evaluate(chain.data_likelihood, parameters(MODEL))), MODEL.log_likelihood(X))


@each_state
def test_initial_probabilities(state, paths, updated):
    """PRML (13.18)."""
    assert_solves(chain.pi_update, paths | parameters(updated) | {k: state + 1, chain.lambda_pi: 0}, updated.pi[state])


@pytest.mark.parametrize(("row", "col"), [(0, 0), (0, 2), (2, 1)])
def test_transitions(row, col, paths, updated):
    """PRML (13.19)."""
    point = paths | parameters(updated) | {j: row + 1, k: col + 1, chain.lambda_j: 0}
    assert_solves(chain.A_update, point, updated.A[row, col])


@each_state
def test_gaussian(state, posterior, updated):
    """PRML (13.20), (13.21)."""
    mean, covariance = updated.emission.means[state], updated.emission.covariances[state]
    point = {
        emissions.X: X,
        emissions.weights: posterior.gamma[:, state],
        emissions.mu: mean,
        emissions.Sigma: covariance,
    }
    assert_solves(emissions.mean_update, point, mean)
    assert_solves(emissions.covariance_update, point, covariance)


@each_state
def test_categorical(state, posterior):
    """PRML (13.22), (13.23)."""
    symbols, n = np.array([1, 0, 1, 1]), chain.n
    fitted = hmm.Categorical(np.full((K, D), 1 / D)).reestimate(symbols[:, None], posterior.gamma)
    update = emissions.categorical_update.rhs.right
    point = {emissions.weights: posterior.gamma[:, state], emissions.D: D, chain.N: N}
    for symbol in range(D):
        on_every_sequence = evaluate(update, point | {i: symbol + 1}, over=[emissions.letters[t + 1] for t in range(N)])
        np.testing.assert_allclose(on_every_sequence[tuple(symbols)], fitted.probabilities[state, symbol])
    point = {emissions.table: fitted.probabilities.T, n: 1, chain.N: N}
    densities = evaluate(emissions.categorical, point, over=[emissions.letters[1], chain.Z[1]])
    np.testing.assert_allclose(densities[:, state], np.exp(fitted.log_density(np.arange(D)))[:, state])
