"""A mixture of Gaussians, and where its likelihood is stationary. PRML 9.2.

The weights are only declared positive, so that a derivative can move one alone. What needs their sum is given
`normalised`.
"""

from sympy import symbols

from prml_core.symbolic import (
    Chain,
    Result,
    d,
    equation,
    family,
    fraction,
    gradient,
    ln,
    normal,
    notation,
    power,
    product,
    sum_over,
    total,
    vector,
    zeros,
)

N, K, D, j, k, n = symbols("N K D j k n", integer=True, positive=True)
multiplier = symbols("lambda", real=True)

x, Z = family("x", N, D), Chain("z", N, K)
pi, mu, Sigma = vector("pi", K, "positive"), family("mu", K, D), family("Sigma", K, D, D, "positive definite")
normalised = equation(total(k, 1, K, pi[k]), 1)
CONSTRAINTS = (normalised,)

component = normal(x[n], mu[k], Sigma[k])
density = notation(r"p(\mathbf{x}_{#1})", total(k, 1, K, pi[k] * component), n, indices=(n,), label="9.7")
prior = notation(r"p(\mathbf{z}_{#1})", product(k, 1, K, power(pi[k], Z[n, k])), n, indices=(n,), label="9.10")
emission = notation(
    r"p(\mathbf{x}_{#1} \mid \mathbf{z}_{#1})",
    product(k, 1, K, power(component, Z[n, k])),
    n,
    indices=(n,),
    label="9.11",
)
chosen = notation(r"p(z_{#1#2} = 1)", sum_over(Z[n], Z[n, k] * prior), n, k, indices=(n, k))
given_choice = notation(r"p(\mathbf{x}_{#1} \mid z_{#1#2} = 1)", component, n, k, indices=(n, k))
marginal = Result("9.12", sum_over(Z[n], prior * emission), density.body)

# The density again, with an index that leaves k free.
every_component = total(j, 1, K, pi[j] * normal(x[n], mu[j], Sigma[j]))
gamma = notation(
    r"\gamma(z_{#1#2})", fraction(pi[k] * component, every_component), n, k, indices=(n, k), label="9.13/a"
)
posterior = notation(
    r"p(z_{#1#2} = 1 \mid \mathbf{x}_{#1})",
    fraction(sum_over(Z[n], Z[n, k] * prior * emission), marginal.lhs),
    n,
    k,
    indices=(n, k),
)
responsibility = Result("9.13", posterior, gamma.body)

likelihood = notation(
    r"p(\mathbf{X} \mid \boldsymbol{\pi}, \boldsymbol{\mu}, \boldsymbol{\Sigma})",
    product(n, 1, N, density),
    label="9.14/a",
)
log_likelihood = Result("9.14", ln(likelihood), total(n, 1, N, ln(density.body)))

N_k = notation("N_{#1}", total(n, 1, N, gamma), k, indices=(k,), label="9.18")
mean_update = Result(
    "9.17",
    equation(gradient(ln(likelihood), mu[k]), zeros(D)),
    equation(mu[k], fraction(1, N_k) * total(n, 1, N, gamma * x[n])),
)
covariance_update = Result(
    "9.19",
    equation(gradient(ln(likelihood), Sigma[k]), zeros(D, D)),
    equation(Sigma[k], fraction(1, N_k) * total(n, 1, N, gamma * (x[n] - mu[k]) * (x[n] - mu[k]).T)),
)

lagrangian = notation(r"\widetilde{L}", ln(likelihood) + multiplier * (normalised.left - 1), label="9.20")
weight_update = Result(
    "9.22", equation(d(lagrangian, pi[k]), 0), equation(pi[k], fraction(N_k, N)), given=equation(multiplier, -N)
)
