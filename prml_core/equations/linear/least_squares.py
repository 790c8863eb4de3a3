"""Maximum likelihood and least squares, plain and regularised. PRML 3.1."""

from sympy import Symbol, pi

from prml_core.equations.linear.symbols import I_M, M, N, Phi, beta, half, n, phi_n, t, w
from prml_core.symbolic import (
    Result,
    define,
    equation,
    gradient,
    inverse,
    ln,
    normal,
    notation,
    power,
    product,
    total,
    zeros,
)

lam = Symbol("lambda", positive=True)
short_phi_n = notation(r"\boldsymbol{\phi}_{#1}", phi_n.body, n, indices=(n,))

likelihood = notation(
    r"p(\mathbf{t} \mid \mathbf{X}, \mathbf{w}, \beta)",
    product(n, 1, N, normal(t[n], w.T * phi_n, inverse(beta))),
    label="3.10",
)
data_error = notation("E_{D}(#1)", half * total(n, 1, N, power(t[n] - w.T * phi_n, 2)), w, label="3.12")
weight_error = notation("E_{W}(#1)", half * w.T * w, w, label="3.25")

Phi_dagger = define("Phidagger", (Phi.T * Phi).I * Phi.T, "3.17")
w_ML = define("w_ML", (Phi.T * Phi).I * Phi.T * t, "3.15")

log_likelihood = Result("3.11", ln(likelihood), N / 2 * ln(beta) - N / 2 * ln(2 * pi) - beta * data_error)
likelihood_gradient = Result("3.13", gradient(ln(likelihood), w), beta * total(n, 1, N, (t[n] - w.T * phi_n) * phi_n))
ridge = Result(
    "3.28",
    equation(gradient(data_error + lam * weight_error, w), zeros(M)),
    equation(w, (lam * I_M + Phi.T * Phi).I * Phi.T * t),
)
