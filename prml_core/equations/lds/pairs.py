"""The posterior of two successive states, from the filter at time n − 1 and the smoother at time n. PRML 13.3.1."""

from prml_core.equations.lds import filtering
from prml_core.equations.lds.filtering import alpha_last, mu_last
from prml_core.equations.lds.model import A, L, emission, transition, z_last, z_n
from prml_core.symbolic import Result, define, integral, matrix, normal, notation, vector

mu_hat, V_hat = vector("muhat_n", L), matrix("Vhat_n", L, L, "positive definite")

c_n = notation("c_{n}", filtering.normaliser.rhs)
alpha_hat = notation(r"\widehat{\alpha}(#1)", emission * filtering.prediction.rhs / c_n, z_n)
gamma = notation(r"\gamma(#1)", normal(z_n, mu_hat, V_hat), z_n)
beta_hat = notation(r"\widehat{\beta}(#1)", gamma / alpha_hat, z_n)
xi = notation(r"\xi(#1, #2)", 1 / c_n * alpha_last * emission * transition * beta_hat, z_last, z_n, label="13.103/a")

# Once ξ is factorised, nothing depends on how the smoother found J and W.
J, W = matrix("J_{n-1}", L, L), matrix("W_{n-1}", L, L, "positive definite")
backwards = notation(r"p(#1 \mid #2, \mathbf{X})", normal(z_last, mu_last + J * (z_n - A * mu_last), W), z_last, z_n)
mu_hat_last = define("muhat_{n-1}", mu_last + J * (mu_hat - A * mu_last))
V_hat_last = define("Vhat_{n-1}", W + J * V_hat * J.T)

earlier, later = z_last - mu_hat_last, z_n - mu_hat
_moment = integral(integral(earlier * later.T * backwards * gamma, z_last), z_n)
cross_covariance = Result("13.104", notation(r"\operatorname{cov}[#1, #2]", _moment, z_last, z_n), J * V_hat)
