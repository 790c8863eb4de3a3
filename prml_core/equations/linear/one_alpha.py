"""The evidence approximation for linear regression, where all the weights share one α. PRML 3.5."""

from sympy import Expr, Symbol, pi

from prml_core.equations.linear.symbols import I_M, I_N, M, N, Phi, beta, half, t, w
from prml_core.symbolic import (
    Result,
    d,
    define,
    det,
    equation,
    integral,
    inverse,
    ln,
    normal,
    notation,
    squared_norm,
    trace,
    zeros,
)

alpha = Symbol("alpha", positive=True)

likelihood = notation(r"p(\mathbf{t} \mid \mathbf{w}, \beta)", normal(t, Phi * w, inverse(beta) * I_N))
prior = notation(r"p(\mathbf{w} \mid \alpha)", normal(w, zeros(M), inverse(alpha) * I_M))
evidence = notation(r"p(\mathbf{t} \mid \alpha, \beta)", integral(likelihood * prior, w), label="3.77")

A = define("A", alpha * I_M + beta * Phi.T * Phi, "3.81")  # the posterior precision, and not the A of PRML 7.2
m_N = define("m_N", beta * A.I * Phi.T * t, "3.84")
gamma = define("gamma", M - alpha * trace(A.I), "3.90/a")


def _error(weights: Expr, label: str) -> Expr:
    body = beta / 2 * squared_norm(t - Phi * weights) + alpha / 2 * weights.T * weights
    return notation("E(#1)", body, weights, label=label)


data_error = notation("E_{D}(#1)", half * squared_norm(t - Phi * w), w)
weight_error = notation("E_{W}(#1)", half * w.T * w, w)
error, least_error = _error(w, "3.79"), _error(m_N, "3.82")

log_evidence = notation(
    r"\ln p(\mathbf{t} \mid \alpha, \beta)",
    M / 2 * ln(alpha) + N / 2 * ln(beta) - least_error - half * ln(det(A)) - N / 2 * ln(2 * pi),
    label="3.86",
)
alpha_update = Result("3.92", equation(d(log_evidence, alpha), 0), equation(alpha, gamma / (m_N.T * m_N)))
beta_update = Result(
    "3.95", equation(d(log_evidence, beta), 0), equation(inverse(beta), squared_norm(t - Phi * m_N) / (N - gamma))
)
