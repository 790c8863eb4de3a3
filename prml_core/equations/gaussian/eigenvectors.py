"""A covariance in terms of its eigenvectors. Only hypotheses tie them to Σ, so this is no context for notes."""

from sympy import symbols

from prml_core.equations.gaussian.geometry import D, Sigma
from prml_core.symbolic import diag, equation, matrix, notation, unit, vector

i, j = symbols("i j", integer=True, positive=True)

U, lam = matrix("U", D, D, "orthogonal"), vector("lambda", D, "positive")
u = notation(r"\mathbf{u}_{#1}", U.T * unit(i, D), i, indices=(i,))  # row i of U, as a column
I_ij = notation("I_{#1#2}", unit(i, D).T * unit(j, D), i, j, label="2.47")

diagonalised = equation(Sigma, U.T * diag(lam) * U)
