"""Each result of PRML 13.2.2 to 13.2.5 that the library implements, evaluated from its symbolic form."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prml_core import hmm
from prml_core.equations.hmm import inference
from prml_core.equations.hmm.inference import X, p
from prml_core.equations.hmm.model import Z, n
from prml_core.hmm import unscaled
from prml_core.symbolic import evaluate

N, K = 5, 3
rng = np.random.default_rng(0)
model = hmm.HMM(rng.dirichlet(np.ones(K)), rng.dirichlet(np.ones(K), K), hmm.Gaussian([-1, 0, 2], [0.5, 1, 2]))
data = rng.normal(size=N)
L = np.exp(model.log_emissions(data))
values = {p: (model.pi, model.A, L)}


def table(expr, times, over=(Z[n],)):
    return np.array([evaluate(expr, values | {n: time}, over=over) for time in times])


def test_the_forward_recursion():
    """PRML (13.34), (13.36), (13.37)."""
    alpha = unscaled.forward(model.pi, model.A, L)
    assert_allclose(table(inference.alpha, range(1, N + 1)), alpha)
    assert_allclose(table(inference.forward.rhs, range(2, N + 1)), alpha[1:])
    assert_allclose(evaluate(inference.forward_start.rhs, values, over=[Z[1]]), alpha[0])


def test_the_backward_recursion():
    """PRML (13.35), (13.38), (13.39)."""
    beta = unscaled.backward(model.A, L)
    assert_allclose(table(inference.beta, range(1, N + 1)), beta)
    assert_allclose(table(inference.backward.rhs, range(1, N)), beta[:-1])


@pytest.mark.parametrize("result", [inference.gamma_from_messages, inference.scaled_gamma], ids=lambda x: x.label)
def test_gamma(result):
    """PRML (13.33), (13.64)."""
    assert_allclose(table(result.rhs, range(1, N + 1)), model.smooth(data).gamma)


@pytest.mark.parametrize("result", [inference.xi_from_messages, inference.scaled_xi], ids=lambda x: x.label)
def test_xi(result):
    """PRML (13.43), (13.65)."""
    assert_allclose(table(result.rhs, range(2, N + 1), over=(Z[n - 1], Z[n])), model.smooth(data).xi)


def test_the_likelihood():
    """PRML (13.41), (13.42), (13.63)."""
    anywhere = table(inference.likelihood_at_any_time.rhs, range(1, N + 1), over=())
    others = [evaluate(result.rhs, values) for result in (inference.likelihood_at_end, inference.scaled_likelihood)]
    assert_allclose(np.log([*anywhere, *others]), model.log_likelihood(data))


def test_the_forecast():
    """PRML (13.44)."""
    assert_allclose(
        np.log(evaluate(inference.prediction.rhs, values)), model.forecast(data[:-1]).log_density(data[-1:])
    )


def test_the_scaled_forward_recursion():
    """PRML (13.55), (13.56), (13.59)."""
    assert_allclose(table(inference.alpha_hat, range(1, N + 1)), model.filter(data))
    assert_allclose(table(inference.scaled_forward.rhs / inference.c, range(2, N + 1)), model.filter(data)[1:])
    so_far = [model.log_likelihood(data[:time]) for time in range(1, N + 1)]
    assert_allclose(np.log(table(inference.c, range(1, N + 1), over=())).cumsum(), so_far)


def test_the_scaled_backward_recursion():
    """PRML (13.61), (13.62). The library keeps β̂ only as the ratio of γ to α̂."""
    beta_hat = model.smooth(data).gamma / model.filter(data)
    assert_allclose(table(inference.beta_hat, range(1, N + 1)), beta_hat)
    assert_allclose(table(inference.scaled_backward.rhs / inference.c(n + 1), range(1, N)), beta_hat[:-1])


def test_viterbi():
    """PRML (13.68), (13.69), (13.70), (13.71)."""
    omega = [
        [model.viterbi(data[: time + 1], known_states=[-1] * time + [k]).log_probability for k in range(K)]
        for time in range(N)
    ]
    assert_allclose(evaluate(inference.viterbi_start.rhs, values, over=[Z[1]]), omega[0])
    assert_allclose(table(inference.viterbi_step.rhs, range(1, N), over=[Z[n + 1]]), omega[1:])
    assert_allclose(table(inference.best_so_far.rhs, range(1, N + 1)), omega)

    joint = evaluate(p(X, Z), values, over=[Z[time] for time in range(1, N + 1)])
    assert tuple(model.viterbi(data).states) == np.unravel_index(joint.argmax(), joint.shape)
