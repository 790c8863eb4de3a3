"""Least squares with several outputs, whose noise may have any covariance. PRML 3.1.5."""

from sympy import Symbol

from prml_core.equations.linear.symbols import M, N, Phi, n, phi_n
from prml_core.symbolic import define, matrix, normal, notation, product, unit, vector

K = Symbol("K", integer=True, positive=True)  # outputs
W, T, Sigma = matrix("W", M, K), matrix("T", N, K), matrix("Sigma", K, K, "positive definite")
t_n = notation(r"\mathbf{t}_{#1}", T.T * unit(n, N), n, indices=(n,))  # row n of T, as a column

phi = notation(r"\boldsymbol{\phi}(\mathbf{x})", vector("phi", M))
y = notation(r"\mathbf{y}(\mathbf{x}, \mathbf{W})", W.T * phi, label="3.108")  # (3.31), as exercise 3.6 numbers it
likelihood = notation(
    r"p(\mathbf{T} \mid \mathbf{X}, \mathbf{W}, \boldsymbol{\Sigma})", product(n, 1, N, normal(t_n, W.T * phi_n, Sigma))
)
W_ML = define("W_ML", (Phi.T * Phi).I * Phi.T * T, "3.34")
