"""One step of the Kalman filter, from any Gaussian belief about the last state, and its first step. PRML 13.3.1."""

from prml_core.equations.lds.model import (
    P_0,
    A,
    C,
    Gamma,
    L,
    Sigma,
    emission,
    initial,
    mu_0,
    transition,
    x_1,
    x_n,
    z_1,
    z_last,
    z_n,
)
from prml_core.symbolic import Result, define, identity, integral, matrix, normal, notation, vector

mu_last, V_last = vector("mu_{n-1}", L), matrix("V_{n-1}", L, L, "positive definite")
alpha_last = notation(r"\widehat{\alpha}(#1)", normal(z_last, mu_last, V_last), z_last)

P = define("P_{n-1}", A * V_last * A.T + Gamma, "13.88")
K = define("K_n", P * C.T * (C * P * C.T + Sigma).I, "13.92")

prediction = Result("13.87", integral(transition.body * alpha_last.body, z_last), normal(z_n, A * mu_last, P))

# The new belief is the emission times the prediction, normalised. The results then find its normaliser and moments.
_product = emission * prediction.rhs
c_n = notation("c_{n}", integral(_product, z_n))
alpha_hat = notation(r"\widehat{\alpha}(#1)", _product / c_n, z_n)
mu_n = notation(r"\boldsymbol{\mu}_{n}", integral(z_n * alpha_hat, z_n))
V_n = notation(r"\mathbf{V}_{n}", integral((z_n - mu_n) * (z_n - mu_n).T * alpha_hat, z_n))

belief = Result("13.84", alpha_hat, normal(z_n, mu_n, V_n))
recursion = Result("13.85", c_n * alpha_hat, emission * integral(alpha_last * transition, z_last))
filtered_mean = Result("13.89", mu_n, A * mu_last + K * (x_n - C * A * mu_last))
filtered_covariance = Result("13.90", V_n, (identity(L) - K * C) * P)
normaliser = Result("13.91", c_n, normal(x_n, C * A * mu_last, C * P * C.T + Sigma))

K_1 = define("K_1", P_0 * C.T * (C * P_0 * C.T + Sigma).I, "13.97")

first_emission = notation(r"p(#1 \mid #2)", normal(x_1, C * z_1, Sigma), x_1, z_1)
c_1 = notation("c_{1}", integral(initial * first_emission, z_1))
alpha_1 = notation(r"\widehat{\alpha}(#1)", initial * first_emission / c_1, z_1)
mu_1 = notation(r"\boldsymbol{\mu}_{1}", integral(z_1 * alpha_1, z_1))
V_1 = notation(r"\mathbf{V}_{1}", integral((z_1 - mu_1) * (z_1 - mu_1).T * alpha_1, z_1))

start = Result("13.93", c_1 * alpha_1, initial * first_emission)
first_mean = Result("13.94", mu_1, mu_0 + K_1 * (x_1 - C * mu_0))
first_covariance = Result("13.95", V_1, (identity(L) - K_1 * C) * P_0)
first_normaliser = Result("13.96", c_1, normal(x_1, C * mu_0, C * P_0 * C.T + Sigma))
