"""Regression with a Gaussian process, whose kernel is given by its values. PRML 6.4.2."""

from sympy import Symbol, symbols

from prml_core.equations.linear.symbols import I_N, N, beta, t
from prml_core.symbolic import blocks, define, identity, inverse, matrix, normal, notation, vector, zeros

n, m = symbols("n m", integer=True)

y, K = vector("y", N), matrix("K", N, N, "positive definite")
k_nm = notation(r"k(\mathbf{x}_{#1}, \mathbf{x}_{#2})", K[n, m], n, m, indices=(n, m))
prior = notation(r"p(\mathbf{y})", normal(y, zeros(N), K), label="6.60")
C = define("C", K + inverse(beta) * I_N)
C_N = define("C_N", C.body)
a = define("a", C_N.I * t)

t_new, k = vector("t_{N+1}", 1), vector("k", N)
k_new = notation(r"k(\mathbf{x}_{N+1}, \mathbf{x}_{N+1})", Symbol("kappa", positive=True))
c = define("c", k_new + inverse(beta))
K_next = define("K_{N+1}", blocks([K, k], [k.T, k_new]))
C_next = define("C_{N+1}", K_next + inverse(beta) * identity(N + 1))
joint = notation(r"p(\mathbf{t}, t_{N+1})", normal(blocks(t, t_new), zeros(N + 1), C_next), label="6.64")

predictive_mean = notation(r"m(\mathbf{x}_{N+1})", k.T * C_N.I * t, label="6.66")
predictive_variance = notation(r"\sigma^2(\mathbf{x}_{N+1})", c - k.T * C_N.I * k, label="6.67")
