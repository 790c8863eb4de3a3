"""The responsibilities as the M step sees them: a fixed table, whatever the components are.

Students' notes use the same name for a function of the parameters, so this module is no context for them.
"""

from sympy import Expr

from prml_core.equations.mixtures.gaussian import K, N, Z, k, n
from prml_core.symbolic import Distribution, equation, for_all, matrix, notation, sum_over, total

table = matrix("gamma", N, K, "simplex rows")
gamma = notation(r"\gamma(z_{#1#2})", table[n, k], n, k, indices=(n, k))
N_k = notation("N_{#1}", total(n, 1, N, gamma), k, indices=(k,))

old_posterior = Distribution(Z, r"\mathbf{X}, \boldsymbol{\theta}^{\mathrm{old}}")(Z)


def over_labels(body: Expr) -> Expr:
    """Return the average over every labelling, under the posterior of the old parameters."""
    return notation(r"\mathbb{E}_{\mathbf{Z}}[#1]", sum_over(Z, old_posterior * body), body)


e_step = for_all(n, 1, N, for_all(k, 1, K, equation(gamma, over_labels(Z[n, k]))))
