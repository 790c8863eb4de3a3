"""Regularised least squares, with a weight for each point. PRML 6.1."""

from sympy import Expr, Symbol, symbols

from prml_core.equations.linear.symbols import I_N, M, N, Phi, half, t, w
from prml_core.symbolic import Result, define, equation, inverse, notation, total, unit, vector

n, m = symbols("n m", integer=True)
lam = Symbol("lambda", positive=True)
a = vector("a", N)

phi_n = notation(r"\boldsymbol{\phi}(\mathbf{x}_{#1})", Phi.T * unit(n, N), n, indices=(n,))
phi = notation(r"\boldsymbol{\phi}(\mathbf{x})", vector("phi", M))  # at an input that need not be a training point

K = define("K", Phi * Phi.T)  # with no 1/α, unlike the K of PRML 6.4
k_nm = notation(r"k(\mathbf{x}_{#1}, \mathbf{x}_{#2})", phi_n.T * phi_n(m), n, m, indices=(n, m))
k_n = notation(r"k(\mathbf{x}_{#1}, \mathbf{x})", phi_n.T * phi, n, indices=(n,))
k = notation(r"\mathbf{k}(\mathbf{x})", Phi * phi)


def error_at(weights: Expr, label: str = "") -> Expr:
    body = half * total(n, 1, N, (weights.T * phi_n - t[n]) ** 2) + lam / 2 * weights.T * weights
    return notation("J(#1)", body, weights, label=label)


error = error_at(w, "6.2")
dual_error = notation(r"J(\mathbf{a})", error_at(Phi.T * a).body)

with_gram = Result("6.7", dual_error, half * a.T * K * K * a - a.T * K * t + half * t.T * t + lam / 2 * a.T * K * a)
solution = Result(
    "6.8",
    equation(a, -inverse(lam) * (Phi * w - t)),
    equation(a, (K + lam * I_N).I * t),
    given=equation(w, Phi.T * a),
)
