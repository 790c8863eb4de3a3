"""The Gaussian density, and the distance in its exponent. PRML 2.3."""

from sympy import Rational, Symbol, pi

from prml_core.symbolic import Result, det, ln, matrix, normal, notation, vector

D = Symbol("D", integer=True, positive=True)
half = Rational(1, 2)

x, mu, Sigma = vector("x", D), vector("mu", D), matrix("Sigma", D, D, "positive definite")

squared_distance = notation(r"\Delta^2", (x - mu).T * Sigma.I * (x - mu), label="2.44")

log_density = Result(
    "2.44/a",
    ln(normal(x, mu, Sigma)),
    -D / 2 * ln(2 * pi) - half * ln(det(Sigma)) - half * (x - mu).T * Sigma.I * (x - mu),
)
