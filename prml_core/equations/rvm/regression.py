"""The relevance vector machine for regression. PRML 7.2.1."""

from sympy import pi, symbols

from prml_core.equations.linear.symbols import I_N, M, N, Phi, beta, half, t, w
from prml_core.symbolic import (
    Result,
    d,
    define,
    det,
    diag,
    equation,
    integral,
    inverse,
    ln,
    normal,
    notation,
    product,
    squared_norm,
    total,
    unit,
    vector,
    zeros,
)

i, j, n = symbols("i j n", integer=True)
alpha = vector("alpha", M, "positive")

A = define("A", diag(alpha))
B = define("B", beta * I_N)
Sigma = define("Sigma", (A + beta * Phi.T * Phi).I, "7.83")
m = define("m", beta * Sigma * Phi.T * t, "7.82")
C = define("C", inverse(beta) * I_N + Phi * A.I * Phi.T, "7.86")
gamma = notation(r"\gamma_{#1}", 1 - alpha[i] * Sigma[i, i], i, indices=(i,), label="7.89")
J = notation(r"\mathbf{J}_{#1#1}", unit(i, M) * unit(i, M).T, i, indices=(i,))

likelihood = notation(
    r"p(\mathbf{t} \mid \mathbf{X}, \mathbf{w}, \beta)",
    product(n, 1, N, normal(t[n], (Phi * w)[n], inverse(beta))),
    label="7.79",
)
prior = notation(
    r"p(\mathbf{w} \mid \boldsymbol{\alpha})", product(i, 1, M, normal(w[i], 0, inverse(alpha[i]))), label="7.80"
)
evidence = notation(
    r"p(\mathbf{t} \mid \mathbf{X}, \boldsymbol{\alpha}, \beta)", integral(likelihood * prior, w), label="7.84"
)
posterior = notation(
    r"p(\mathbf{w} \mid \mathbf{t}, \mathbf{X}, \boldsymbol{\alpha}, \beta)", likelihood * prior / evidence
)
gaussian_likelihood = Result("7.79/a", likelihood, normal(t, Phi * w, inverse(beta) * I_N))
gaussian_prior = Result("7.80/a", prior, normal(w, zeros(M), A.I))
gaussian_posterior = Result("7.81", posterior, normal(w, m, Sigma))

phi = notation(r"\boldsymbol{\phi}(\mathbf{x})", vector("phi", M))  # the basis functions at one input
predictive_mean = m.T * phi
predictive_variance = notation(r"\sigma^2(\mathbf{x})", inverse(beta) + phi.T * Sigma * phi, label="7.91")

log_evidence = notation(
    r"\ln p(\mathbf{t} \mid \mathbf{X}, \boldsymbol{\alpha}, \beta)",
    -half * (N * ln(2 * pi) + ln(det(C)) + t.T * C.I * t),
    label="7.85",
)
evidence_by_posterior = Result(
    "ex7.12/3",
    log_evidence,
    -half * (N * ln(2 * pi) + ln(det(A.I)) + ln(det(Sigma.I)) + ln(det(B.I)) + t.T * B * t - m.T * Sigma.I * m),
)

alpha_update = Result("7.87", equation(d(log_evidence, alpha[i]), 0), equation(alpha[i], gamma / m[i] ** 2))
beta_update = Result(
    "7.88",
    equation(d(log_evidence, beta), 0),
    equation(inverse(beta), squared_norm(t - Phi * m) / (N - total(i, 1, M, gamma))),
)
