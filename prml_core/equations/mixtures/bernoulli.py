"""A mixture of independent bits. PRML 9.3.3.

The means are only declared positive, and the bits are any numbers. A proof that needs more says so in its conditions.
"""

from sympy import Symbol

from prml_core.equations.mixtures.gaussian import D, K, N, Z, j, k, n, normalised, pi, x
from prml_core.symbolic import (
    Result,
    equation,
    family,
    for_all,
    fraction,
    inequality,
    ln,
    notation,
    power,
    product,
    total,
)

i = Symbol("i", integer=True, positive=True)
mu = family("mu", K, D, 1, "positive")
CONSTRAINTS = (
    normalised,
    for_all(n, 1, N, for_all(i, 1, D, equation(x[n][i] ** 2, x[n][i]))),
    for_all(k, 1, K, for_all(i, 1, D, inequality(mu[k][i], "<", 1))),
)

component = notation(
    r"p(\mathbf{x}_{#1} \mid \boldsymbol{\mu}_{#2})",
    product(i, 1, D, power(mu[k][i], x[n][i]) * power(1 - mu[k][i], 1 - x[n][i])),
    n,
    k,
    indices=(n, k),
    label="9.48",
)
log_component = Result(
    "9.48/a", ln(component), total(i, 1, D, x[n][i] * ln(mu[k][i]) + (1 - x[n][i]) * ln(1 - mu[k][i]))
)

density = notation(
    r"p(\mathbf{x}_{#1} \mid \boldsymbol{\mu}, \boldsymbol{\pi})",
    total(k, 1, K, pi[k] * component),
    n,
    indices=(n,),
    label="9.47",
)
every_component = total(j, 1, K, pi[j] * component(n, j))  # the density again, with an index that leaves k free
gamma = notation(r"\gamma(z_{#1#2})", fraction(pi[k] * component, every_component), n, k, indices=(n, k))
N_k = notation("N_{#1}", total(n, 1, N, gamma), k, indices=(k,))
likelihood = notation(
    r"p(\mathbf{X} \mid \boldsymbol{\mu}, \boldsymbol{\pi})", product(n, 1, N, density), label="9.51/a"
)

emission = notation(
    r"p(\mathbf{x}_{#1} \mid \mathbf{z}_{#1}, \boldsymbol{\mu})",
    product(k, 1, K, power(component, Z[n, k])),
    n,
    indices=(n,),
    label="9.52",
)
prior = notation(
    r"p(\mathbf{z}_{#1} \mid \boldsymbol{\pi})", product(k, 1, K, power(pi[k], Z[n, k])), n, indices=(n,), label="9.53"
)
complete = notation(
    r"p(\mathbf{X}, \mathbf{Z} \mid \boldsymbol{\mu}, \boldsymbol{\pi})",
    product(n, 1, N, prior * emission),
    label="9.54/a",
)
