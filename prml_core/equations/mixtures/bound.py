"""The lower bound that EM climbs, for any model with discrete hidden variables. PRML 9.4."""

from prml_core.equations.mixtures.gaussian import N, Z
from prml_core.symbolic import Observations, Result, any_joint, equation, ln, notation, sum_over, variational

X = Observations("x", N)
p, q = any_joint(Z, X, r"\boldsymbol{\theta}"), variational(Z)

bound = notation(r"\mathcal{L}(q, \boldsymbol{\theta})", sum_over(Z, q(Z) * ln(p(X, Z) / q(Z))), label="9.71")
divergence = notation(r"\mathrm{KL}(q \,\Vert\, p)", -sum_over(Z, q(Z) * ln(p(Z, given=X) / q(Z))), label="9.72")

p_old = any_joint(Z, X, r"\boldsymbol{\theta}^{\mathrm{old}}")
Q = notation(
    r"Q(\boldsymbol{\theta}, \boldsymbol{\theta}^{\mathrm{old}})", sum_over(Z, p_old(Z, given=X) * ln(p(X, Z)))
)
SPECIAL_CASES = (equation(q(Z), p_old(Z, given=X)), equation(q(Z), p(Z, given=X)))  # after an E step

decomposition = Result("9.70", ln(p(X)), bound + divergence)
gap = Result("9.72/a", divergence, 0, sign=">=")
