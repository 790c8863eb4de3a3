"""The hidden Markov model, and the quantity that EM maximises. PRML 13.2 and 13.2.1."""

from sympy import symbols

from prml_core.symbolic import Chain, Distribution, Result, ln, matrix, notation, product, sum_over, total, vector

N, K = symbols("N K", integer=True, positive=True)  # time steps and states
n, m, j, k = symbols("n m j k", integer=True)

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
