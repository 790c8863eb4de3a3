"""One step of the smoother, from the filter at time n and the smoother at time n + 1. PRML 13.3.1."""

from prml_core.equations.lds.model import A, C, D, Gamma, L, Sigma, z_n
from prml_core.symbolic import Result, define, integral, matrix, normal, notation, vector

z_next, x_next = vector("z_{n+1}", L), vector("x_{n+1}", D)
mu_n, V_n = vector("mu_n", L), matrix("V_n", L, L, "positive definite")
mu_hat_next, V_hat_next = vector("muhat_{n+1}", L), matrix("Vhat_{n+1}", L, L, "positive definite")

P = define("P_n", A * V_n * A.T + Gamma)
J = define("J_n", V_n * A.T * P.I, "13.102")
W = define("W_n", (V_n.I + A.T * Gamma.I * A).I)

transition = notation(r"p(#1 \mid #2)", normal(z_next, A * z_n, Gamma), z_next, z_n)
emission = notation(r"p(#1 \mid #2)", normal(x_next, C * z_next, Sigma), x_next, z_next)
prediction = normal(z_next, A * mu_n, P)

# What the filter has found
alpha_hat = notation(r"\widehat{\alpha}(#1)", normal(z_n, mu_n, V_n), z_n)
c_next = notation("c_{n+1}", normal(x_next, C * A * mu_n, C * P * C.T + Sigma))
alpha_next = notation(r"\widehat{\alpha}(#1)", emission * prediction / c_next, z_next)

# What the smoother has found, one step later
gamma_next = notation(r"\gamma(#1)", normal(z_next, mu_hat_next, V_hat_next), z_next)
beta_next = notation(r"\widehat{\beta}(#1)", gamma_next / alpha_next, z_next)

# The recursion defines the new message.
_future = integral(beta_next * emission * transition, z_next)
beta_hat = notation(r"\widehat{\beta}(#1)", 1 / c_next * _future, z_n)
gamma = notation(r"\gamma(#1)", alpha_hat * beta_hat, z_n)

mu_hat = define("muhat_n", mu_n + J * (mu_hat_next - A * mu_n))
V_hat = define("Vhat_n", V_n + J * (V_hat_next - P) * J.T)

# The moments of γ, in the form that (13.99d) finds for it
_gamma = normal(z_n, mu_hat.body, W + J * V_hat_next * J.T)
_mean = notation(r"\hat{\boldsymbol{\mu}}_{n}", integral(z_n * _gamma, z_n))
_covariance = notation(r"\hat{\mathbf{V}}_{n}", integral((z_n - mu_hat) * (z_n - mu_hat).T * _gamma, z_n))

belief = Result("13.98", gamma, normal(z_n, mu_hat, V_hat))
recursion = Result("13.99", c_next * beta_hat, _future)
reverse = Result("13.99/c", alpha_hat * transition / prediction, normal(z_n, mu_n + J * (z_next - A * mu_n), W))
averaged = Result("13.99/d", gamma, _gamma)
smoothed_mean = Result("13.100", _mean, mu_hat.body)
smoothed_covariance = Result("13.101", _covariance, V_hat.body)
