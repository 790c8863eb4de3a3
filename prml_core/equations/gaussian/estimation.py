"""Maximum likelihood for a Gaussian. PRML 2.3.4."""

from sympy import symbols

from prml_core.equations.gaussian.geometry import D, Sigma, mu
from prml_core.symbolic import define, family, law, normal, notation, product, total

N, n, m = symbols("N n m", integer=True, positive=True)

x = family("x", N, D)
E = law(x, mean=mu, covariance=Sigma)

likelihood = notation(
    r"p(\mathbf{X} \mid \boldsymbol{\mu}, \boldsymbol{\Sigma})",
    product(n, 1, N, normal(x[n], mu, Sigma)),
    label="2.118/a",
)

mu_ML = define("mu_ML", 1 / N * total(n, 1, N, x[n]), "2.121/a")
_scatter = total(n, 1, N, (x[n] - mu_ML) * (x[n] - mu_ML).T)
Sigma_ML = define("Sigma_ML", 1 / N * _scatter, "2.122/a")
Sigma_tilde = define("Sigmatilde", 1 / (N - 1) * _scatter, "2.125")
