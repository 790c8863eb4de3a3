"""Integrals of Gaussians. PRML 2.3. Each result has letters of its own, which `Result.at` fills in."""

from sympy import Rational, Symbol, pi, symbols

from prml_core.symbolic import Result, det, exp, integral, matrix, normal, power, vector

N, M = symbols("N M", integer=True, positive=True)
half = Rational(1, 2)

w, mu, H, h = vector("w", M), vector("mu", M), matrix("H", M, M, "positive definite"), Symbol("h", real=True)
multiplied_out = Result(
    "2.71", -half * (w - mu).T * H * (w - mu), -half * w.T * H * w + (H * mu).T * w - half * mu.T * H * mu
)
gaussian_integral = Result(
    "2.43/a",
    integral(exp(h - half * (w - mu).T * H * (w - mu)), w),
    exp(h) * power(2 * pi, M / 2) * power(det(H), -half),
)

t, Phi = vector("t", N), matrix("Phi", N, M)
R, S = matrix("R", N, N, "positive definite"), matrix("S", M, M, "positive definite")
linear_gaussian_marginal = Result(
    "2.115/c", integral(normal(t, Phi * w, R) * normal(w, mu, S), w), normal(t, Phi * mu, R + Phi * S * Phi.T)
)
