"""The relevance vector machine for two classes. PRML 7.2.3. B, Σ, C and γᵢ are not those of regression."""

from sympy import Symbol, pi

from prml_core.equations.rvm.regression import I_N, A, M, N, Phi, alpha, half, i, t
from prml_core.symbolic import (
    Result,
    define,
    det,
    diag,
    equation,
    gradient,
    ln,
    normal,
    notation,
    power,
    product,
    sigmoid,
    total,
    vector,
    zeros,
)

n = Symbol("n", integer=True)
w = vector("w", M)

y = define("y", sigmoid(Phi * w), "7.108")
B = define("B", diag(y) * (I_N - diag(y)))
Sigma = define("Sigma", (Phi.T * B * Phi + A).I, "7.113")
gamma = notation(r"\gamma_{#1}", 1 - alpha[i] * Sigma[i, i], i)
t_hat = notation(r"\hat{\mathbf{t}}", Phi * w + B.I * (t - y), label="7.117")
C = define("C", B.I + Phi * A.I * Phi.T, "7.119")

likelihood = notation(r"p(\mathbf{t} \mid \mathbf{w})", product(n, 1, N, power(y[n], t[n]) * power(1 - y[n], 1 - t[n])))
prior = notation(r"p(\mathbf{w} \mid \boldsymbol{\alpha})", normal(w, zeros(M), A.I))
log_likelihood = total(n, 1, N, t[n] * ln(y[n]) + (1 - t[n]) * ln(1 - y[n]))
log_posterior = notation(r"\Psi", log_likelihood - half * w.T * A * w)  # up to a constant

log_joint = Result("7.109", ln(likelihood * prior), log_posterior.body + half * ln(det(A)) - M / 2 * ln(2 * pi))
posterior_gradient = Result("7.110", gradient(log_posterior, w), Phi.T * (t - y) - A * w)
posterior_hessian = Result("7.111", gradient(gradient(log_posterior, w), w), -(Phi.T * B * Phi + A))
mode = Result("7.112", equation(gradient(log_posterior, w), zeros(M)), equation(w, A.I * Phi.T * (t - y)))

laplace_evidence = notation(r"\tilde{L}", log_posterior + half * ln(det(A)) + half * ln(det(Sigma)))
frozen_slope = -half * w[i] ** 2 + 1 / (2 * alpha[i]) - half * Sigma[i, i]
alpha_update = Result("7.116", equation(frozen_slope, 0), equation(alpha[i], gamma / w[i] ** 2))
linearised_evidence = notation(r"\hat{L}", -half * (N * ln(2 * pi) + ln(det(C)) + t_hat.T * C.I * t_hat), label="7.118")
