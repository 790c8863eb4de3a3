"""The evidence as a function of one αᵢ, and the quantities of the sequential algorithm. PRML 7.2.2."""

from sympy import Expr, Symbol, pi

from prml_core.equations.rvm.regression import I_N, A, C, J, M, N, Phi, Sigma, alpha, beta, half, i, log_evidence, t
from prml_core.symbolic import Result, d, det, equation, inverse, ln, notation, unit

phi = notation(r"\boldsymbol{\varphi}_{#1}", Phi * unit(i, M), i, indices=(i,))
C_without = notation(r"\mathbf{C}_{-#1}", inverse(beta) * I_N + Phi * (A.I - inverse(alpha[i]) * J) * Phi.T, i)
log_evidence_without = notation(
    r"L(\boldsymbol{\alpha}_{-#1})", -half * (N * ln(2 * pi) + ln(det(C_without)) + t.T * C_without.I * t), i
)

s = notation(r"s_{#1}", phi.T * C_without.I * phi, i, label="7.98")
q = notation(r"q_{#1}", phi.T * C_without.I * t, i, label="7.99")
Q = notation(r"Q_{#1}", phi.T * C.I * t, i, label="7.102")
S = notation(r"S_{#1}", phi.T * C.I * phi, i, label="7.103")


def _contribution(alpha: Expr, s: Expr, q: Expr) -> Expr:
    return notation(r"\lambda(#1)", half * (ln(alpha) - ln(alpha + s) + q**2 / (alpha + s)), alpha, label="7.97")


contribution = _contribution(alpha[i], s, q)

split_covariance = Result("7.93", C, C_without + inverse(alpha[i]) * phi * phi.T)
split_determinant = Result("7.94", det(C), det(C_without) * (1 + inverse(alpha[i]) * phi.T * C_without.I * phi))
split_inverse = Result(
    "7.95", C.I, C_without.I - C_without.I * phi * phi.T * C_without.I / (alpha[i] + phi.T * C_without.I * phi)
)
split_evidence = Result("7.96", log_evidence, log_evidence_without + contribution)

# Neither sᵢ nor qᵢ depends on αᵢ, so the calculus of λ treats all three as plain numbers.
alpha_i, s_i, q_i = Symbol("alpha_i", positive=True), Symbol("s_i", positive=True), Symbol("q_i", real=True)
curve = _contribution(alpha_i, s_i, q_i)

best_alpha = Result("7.101", equation(d(curve, alpha_i), 0), equation(alpha_i, s_i**2 / (q_i**2 - s_i)))

quality_from_Q = Result("7.104", q, alpha[i] * Q / (alpha[i] - S))
sparsity_from_S = Result("7.105", s, alpha[i] * S / (alpha[i] - S))
Q_by_posterior = Result("7.106", Q, beta * phi.T * t - beta**2 * phi.T * Phi * Sigma * Phi.T * t)
S_by_posterior = Result("7.107", S, beta * phi.T * phi - beta**2 * phi.T * Phi * Sigma * Phi.T * phi)
