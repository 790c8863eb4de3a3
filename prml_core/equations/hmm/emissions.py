"""The M step for the emission of one state k, Gaussian or discrete. PRML 13.2.1.

The M step holds γ still, so here it is any column of positive weights.
"""

from sympy import Symbol, symbols

from prml_core.equations.hmm.model import K, N, Z, i, k, l, n
from prml_core.symbolic import (
    Chain,
    Result,
    at,
    d,
    equation,
    gradient,
    ln,
    matrix,
    normal,
    notation,
    product,
    total,
    unit,
    vector,
    zeros,
)

D = symbols("D", integer=True, positive=True)  # dimensions, or symbols in the alphabet

weights = vector("gamma", N, "positive")
weight = notation(r"\gamma(z_{#1k})", weights[n], n, indices=(n,))
occupancy = total(n, 1, N, weight)

X = matrix("X", N, D)
x = notation(r"\mathbf{x}_{#1}", X.T * unit(n, N), n, indices=(n,))
mu, Sigma = vector("mu_k", D), matrix("Sigma_k", D, D, "positive definite")
gaussian_term = notation(r"Q_{k}", total(n, 1, N, weight * ln(normal(x, mu, Sigma))), label="13.20/a")

mean_update = Result(
    "13.20", equation(gradient(gaussian_term, mu), zeros(D)), equation(mu, total(n, 1, N, weight * x) / occupancy)
)
covariance_update = Result(
    "13.21",
    equation(gradient(gaussian_term, Sigma), zeros(D, D)),
    equation(Sigma, total(n, 1, N, weight * (x - mu) * (x - mu).T) / occupancy),
)

letters = Chain("x", N, D)  # discrete observations, in the 1-of-D coding
table = matrix("mu", D, K, "positive")
categorical = notation(
    r"p(\mathbf{x}_{#1} \mid \mathbf{z}_{#1})",
    product(i, 1, D, product(k, 1, K, table[i, k] ** (letters[n, i] * Z[n, k]))),
    n,
    label="13.22",
)
lambda_k = Symbol("lambda_k", real=True)
column_lagrangian = notation(
    r"\mathcal{L}_{#1}",
    total(n, 1, N, weight * ln(product(l, 1, D, table[l, k] ** letters[n, l])))
    + lambda_k * (1 - total(l, 1, D, table[l, k])),
    k,
    label="13.23/a",
)
categorical_update = Result(
    "13.23",
    equation(at(d(column_lagrangian, table[i, k]), lambda_k, occupancy), 0),
    equation(table[i, k], total(n, 1, N, weight * letters[n, i]) / occupancy),
)
