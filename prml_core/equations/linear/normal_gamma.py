"""Bayesian regression when β is unknown too, so that S_N is in units of the noise's variance. PRML 3.3."""

from sympy import Expr, symbols

from prml_core.equations.linear.bayesian import S_0, m_0
from prml_core.equations.linear.symbols import I_N, N, Phi, beta, half, t, w
from prml_core.symbolic import define, exp, function, inverse, normal, notation, power, squared_norm
from prml_core.symbolic.vocabulary import gamma_density

Gamma = function("Gamma", structure="positive")
a_0, b_0 = symbols("a_0 b_0", positive=True)


def unnormalised(a: Expr, b: Expr) -> Expr:
    """Return the factors of a gamma density that hold β."""
    return power(beta, a - 1) * exp(-b * beta)


def gam(a: Expr, b: Expr) -> Expr:
    """Return the gamma density of β, with the shape a and the rate b."""
    return gamma_density(beta, a, b, Gamma(a))


likelihood = notation(r"p(\mathbf{t} \mid \mathbf{w}, \beta)", normal(t, Phi * w, inverse(beta) * I_N))
prior = notation(r"p(\mathbf{w}, \beta)", normal(w, m_0, inverse(beta) * S_0) * gam(a_0, b_0), label="3.112")

S_N = define("S_N", (S_0.I + Phi.T * Phi).I)
m_N = define("m_N", S_N * (S_0.I * m_0 + Phi.T * t))
a_N = define("a_N", a_0 + N / 2)
b_N = define("b_N", b_0 + half * (squared_norm(t - Phi * m_N) + (m_N - m_0).T * S_0.I * (m_N - m_0)))

posterior = notation(
    r"p(\mathbf{w}, \beta \mid \mathbf{t})", normal(w, m_N, inverse(beta) * S_N) * gam(a_N, b_N), label="3.113"
)
