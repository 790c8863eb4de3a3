"""The hidden Markov model, the quantity that EM maximises, and the chain's M step. PRML 13.2 and 13.2.1."""

from sympy import Symbol, symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    Result,
    at,
    d,
    equation,
    ln,
    matrix,
    notation,
    product,
    sum_over,
    total,
    vector,
)

N, K = symbols("N K", integer=True, positive=True)  # time steps and states
n, m, i, j, k, l = symbols("n m i j k l", integer=True)

Z = Chain("z", N, K)
pi = vector("pi", K, "positive")
A = matrix("A", K, K, "positive")
L = matrix("L", N, K, "positive")  # whatever the family of the emissions, only these values matter
likelihood = notation(r"p(\mathbf{x}_{#1} \mid \boldsymbol{\phi}_{#2})", L[n, k], n, k, indices=(n, k))

transition = notation(
    r"p(#1 \mid #2, \mathbf{A})",
    product(k, 1, K, product(j, 1, K, A[j, k] ** (Z[n - 1, j] * Z[n, k]))),
    Z[n],
    Z[n - 1],
    indices=(n,),
    label="13.7",
)
initial = notation(r"p(\mathbf{z}_{1} \mid \boldsymbol{\pi})", product(k, 1, K, pi[k] ** Z[1, k]), label="13.8")
emission = notation(
    r"p(\mathbf{x}_{#1} \mid \mathbf{z}_{#1}, \boldsymbol{\phi})",
    product(k, 1, K, likelihood(n, k) ** Z[n, k]),
    n,
    indices=(n,),
    label="13.9",
)
joint = notation(
    r"p(\mathbf{X}, \mathbf{Z} \mid \boldsymbol{\theta})",
    initial * product(n, 2, N, transition(n)) * product(m, 1, N, emission(m)),
    label="13.10",
)
data_likelihood = notation(r"p(\mathbf{X} \mid \boldsymbol{\theta})", sum_over(Z, joint), label="13.11")

posterior = Distribution(Z, r"\mathbf{X}, \boldsymbol{\theta}^{\mathrm{old}}")
Q = notation(
    r"Q(\boldsymbol{\theta}, \boldsymbol{\theta}^{\mathrm{old}})", sum_over(Z, posterior(Z) * ln(joint)), label="13.12"
)

gamma = notation(r"\gamma(#1)", posterior(Z[n]), Z[n], indices=(n,), label="13.13")
xi = notation(r"\xi(#1, #2)", posterior(Z[n - 1], Z[n]), Z[n - 1], Z[n], indices=(n,), label="13.14")
gamma_entry = notation(r"\gamma(#1)", sum_over(Z[n], gamma(n) * Z[n, k]), Z[n, k], indices=(n, k), label="13.15")
xi_entry = notation(
    r"\xi(#1, #2)",
    sum_over((Z[n], Z[n - 1]), xi(n) * Z[n - 1, j] * Z[n, k]),
    Z[n - 1, j],
    Z[n, k],
    indices=(n, j, k),
    label="13.16",
)

q_function = Result(
    "13.17",
    Q,
    total(k, 1, K, gamma_entry(1, k) * ln(pi[k]))
    + total(n, 2, N, total(j, 1, K, total(k, 1, K, xi_entry(n, j, k) * ln(A[j, k]))))
    + total(n, 1, N, total(k, 1, K, gamma_entry(n, k) * ln(likelihood(n, k)))),
)

# Each Lagrangian holds the one term of Q that mentions its parameters, and one constraint.
lambda_pi, lambda_j = Symbol("lambda", real=True), Symbol("lambda_j", real=True)
initial_term = total(l, 1, K, gamma_entry(1, l) * ln(pi[l]))
transition_term = total(n, 2, N, total(i, 1, K, total(l, 1, K, xi_entry(n, i, l) * ln(A[i, l]))))
pi_lagrangian = notation(r"\mathcal{L}", initial_term + lambda_pi * (1 - total(l, 1, K, pi[l])), label="13.18/a")
row_lagrangian = notation(
    r"\mathcal{L}_{#1}", transition_term + lambda_j * (1 - total(l, 1, K, A[j, l])), j, label="13.19/a"
)

starts = total(j, 1, K, gamma_entry(1, j))
pi_update = Result(
    "13.18", equation(at(d(pi_lagrangian, pi[k]), lambda_pi, starts), 0), equation(pi[k], gamma_entry(1, k) / starts)
)

moves = total(n, 2, N, xi_entry(n, j, k))
departures = total(l, 1, K, total(n, 2, N, xi_entry(n, j, l)))
A_update = Result(
    "13.19", equation(at(d(row_lagrangian, A[j, k]), lambda_j, departures), 0), equation(A[j, k], moves / departures)
)
