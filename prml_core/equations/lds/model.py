"""The linear dynamical system. PRML 13.3.

A state is integrated over, so it is a plain vector: zₙ and zₙ₋₁ stand for any two neighbours.
"""

from sympy import symbols

from prml_core.symbolic import matrix, normal, notation, vector

L, D, N = symbols("L D N", integer=True, positive=True)  # entries of a state and of an observation, and time steps

A, Gamma = matrix("A", L, L), matrix("Gamma", L, L, "positive definite")
C, Sigma = matrix("C", D, L), matrix("Sigma", D, D, "positive definite")
mu_0, P_0 = vector("mu_0", L), matrix("P_0", L, L, "positive definite")

z_1, z_last, z_n = vector("z_1", L), vector("z_{n-1}", L), vector("z_n", L)
x_1, x_n = vector("x_1", D), vector("x_n", D)

transition = notation(r"p(#1 \mid #2)", normal(z_n, A * z_last, Gamma), z_n, z_last, label="13.75")
emission = notation(r"p(#1 \mid #2)", normal(x_n, C * z_n, Sigma), x_n, z_n, label="13.76")
initial = notation(r"p(#1)", normal(z_1, mu_0, P_0), z_1, label="13.77")
