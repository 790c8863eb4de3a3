"""EM for linear regression and the RVM. PRML 9.3.4.

A prime marks a new value, which the M step chooses while the posterior stays at the old ones.
"""

from sympy import Symbol, pi

from prml_core.equations.linear import one_alpha
from prml_core.equations.linear.one_alpha import m_N
from prml_core.equations.rvm.regression import M, N, Phi, Sigma, beta, gamma, half, i, m, t
from prml_core.symbolic import (
    Result,
    d,
    define,
    det,
    diag,
    equation,
    inverse,
    ln,
    notation,
    squared_norm,
    total,
    trace,
    vector,
)

new_shared_alpha, new_beta = Symbol("alpha'", positive=True), Symbol("beta'", positive=True)
new_alpha = vector("alpha'", M, "positive")
new_A = define("A'", diag(new_alpha))

S_N = define("S_N", one_alpha.A.I)
shared_Q = notation(
    r"Q(\alpha', \beta')",
    M / 2 * ln(new_shared_alpha / (2 * pi))
    - new_shared_alpha / 2 * (m_N.T * m_N + trace(S_N))
    + N / 2 * ln(new_beta / (2 * pi))
    - new_beta / 2 * (squared_norm(t - Phi * m_N) + trace(Phi.T * Phi * S_N)),
)
shared_alpha_step = Result(
    "9.63", equation(d(shared_Q, new_shared_alpha), 0), equation(new_shared_alpha, M / (m_N.T * m_N + trace(S_N)))
)

Q = notation(
    r"Q(\boldsymbol{\alpha}', \beta')",
    half * ln(det(new_A / (2 * pi)))
    - half * (m.T * new_A * m + trace(new_A * Sigma))
    + N / 2 * ln(new_beta / (2 * pi))
    - new_beta / 2 * (squared_norm(t - Phi * m) + trace(Phi.T * Phi * Sigma)),
)
alpha_step = Result("9.67", equation(d(Q, new_alpha[i]), 0), equation(new_alpha[i], 1 / (m[i] ** 2 + Sigma[i, i])))
beta_step = Result(
    "9.68",
    equation(d(Q, new_beta), 0),
    equation(inverse(new_beta), (squared_norm(t - Phi * m) + inverse(beta) * total(i, 1, M, gamma)) / N),
)
