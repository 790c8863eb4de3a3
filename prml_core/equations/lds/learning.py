"""The quantity that EM maximises for a linear dynamical system, and its stationary points. PRML 13.3.2.

The M step holds the posterior still, so here E is any distribution of the states.
"""

from sympy import Rational, Symbol, pi

from prml_core.equations.lds.model import P_0, A, C, D, Gamma, L, N, Sigma, mu_0
from prml_core.symbolic import (
    Result,
    det,
    equation,
    family,
    fraction,
    gradient,
    law,
    ln,
    normal,
    notation,
    product,
    total,
    zeros,
)

n = Symbol("n", integer=True, positive=True)
half = Rational(1, 2)

z, x = family("z", N, L), family("x", N, D)
E = law(z)

initial = notation(r"p(#1 \mid \boldsymbol{\mu}_{0}, \mathbf{P}_{0})", normal(z[1], mu_0, P_0), z[1])
transition = notation(
    r"p(#1 \mid #2, \mathbf{A}, \boldsymbol{\Gamma})", normal(z[n], A * z[n - 1], Gamma), z[n], z[n - 1], indices=(n,)
)
emission = notation(
    r"p(#1 \mid #2, \mathbf{C}, \boldsymbol{\Sigma})", normal(x[n], C * z[n], Sigma), x[n], z[n], indices=(n,)
)
joint = notation(
    r"p(\mathbf{X}, \mathbf{Z} \mid \boldsymbol{\theta})",
    initial * product(n, 2, N, transition) * product(n, 1, N, emission),
)
Q = notation(r"Q(\boldsymbol{\theta}, \boldsymbol{\theta}^{\mathrm{old}})", E(ln(joint)), label="13.109")

# Each pair of parameters stands in one of three parts, and measures one kind of residual.
u, w, v = z[1] - mu_0, z[n] - A * z[n - 1], x[n] - C * z[n]

Q_start = notation(r"Q_\mathrm{start}", -half * ln(det(P_0)) - half * E(u.T * P_0.I * u))
Q_move = notation(
    r"Q_\mathrm{move}", -fraction(N - 1, 2) * ln(det(Gamma)) - half * total(n, 2, N, E(w.T * Gamma.I * w))
)
Q_emit = notation(r"Q_\mathrm{emit}", -N / 2 * ln(det(Sigma)) - half * total(n, 1, N, E(v.T * Sigma.I * v)))

three_parts = Result("13.109/a", Q, Q_start + Q_move + Q_emit - N * (L + D) / 2 * ln(2 * pi))
move_scatter = Result(
    "13.109/c",
    E(w * w.T),
    E(z[n] * z[n].T) - A * E(z[n - 1] * z[n].T) - E(z[n] * z[n - 1].T) * A.T + A * E(z[n - 1] * z[n - 1].T) * A.T,
)
emit_scatter = Result(
    "13.109/d",
    E(v * v.T),
    x[n] * x[n].T - C * E(z[n]) * x[n].T - x[n] * E(z[n]).T * C.T + C * E(z[n] * z[n].T) * C.T,
)

lagged, earlier = total(n, 2, N, E(z[n] * z[n - 1].T)), total(n, 2, N, E(z[n - 1] * z[n - 1].T))
seen, states = total(n, 1, N, x[n] * E(z[n]).T), total(n, 1, N, E(z[n] * z[n].T))

mu_0_update = Result("13.110", equation(gradient(Q, mu_0), zeros(L)), equation(mu_0, E(z[1])))
P_0_update = Result(
    "13.111",
    equation(gradient(Q, P_0), zeros(L, L)),
    equation(P_0, E(z[1] * z[1].T) - E(z[1]) * E(z[1]).T),
    given=mu_0_update.rhs,
)
A_update = Result("13.113", equation(gradient(Q, A), zeros(L, L)), equation(A, lagged * earlier.I))
Gamma_update = Result(
    "13.114",
    equation(gradient(Q, Gamma), zeros(L, L)),
    equation(Gamma, fraction(1, N - 1) * total(n, 2, N, move_scatter.rhs)),
)
C_update = Result("13.115", equation(gradient(Q, C), zeros(D, L)), equation(C, seen * states.I))
Sigma_update = Result(
    "13.116", equation(gradient(Q, Sigma), zeros(D, D)), equation(Sigma, 1 / N * total(n, 1, N, emit_scatter.rhs))
)
