"""The letters of a linear model with Gaussian noise. PRML 3.1."""

from sympy import Rational, Symbol, symbols

from prml_core.symbolic import identity, matrix, notation, unit, vector

N, M = symbols("N M", integer=True, positive=True)  # data points and basis functions
half = Rational(1, 2)

Phi = matrix("Phi", N, M)
t = vector("t", N)
w = vector("w", M)
beta = Symbol("beta", positive=True)
I_N, I_M = identity(N), identity(M)

n = Symbol("n", integer=True, positive=True)
phi_n = notation(r"\boldsymbol{\phi}(\mathbf{x}_{#1})", Phi.T * unit(n, N), n, indices=(n,))  # row n of Φ, as a column
