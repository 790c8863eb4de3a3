"""The distortion of K-means, and the centres that minimise it. PRML 9.1."""

from prml_core.equations.mixtures.gaussian import D, K, N, k, mu, n, x
from prml_core.symbolic import Result, equation, fraction, gradient, matrix, notation, squared_norm, total, zeros

r = matrix("r", N, K, "1-of-K rows")

distortion = notation("J", total(n, 1, N, total(k, 1, K, r[n, k] * squared_norm(x[n] - mu[k]))), label="9.1")

centre_update = Result(
    "9.4",
    equation(gradient(distortion, mu[k]), zeros(D)),
    equation(mu[k], fraction(total(n, 1, N, r[n, k] * x[n]), total(n, 1, N, r[n, k]))),
)
