"""A mixture of Gaussians with its labels, and their posterior. PRML 9.3.1."""

from prml_core.equations.mixtures.gaussian import K, N, Z, component, emission, k, likelihood, n, pi, prior
from prml_core.symbolic import Result, fraction, ln, notation, product, total

_PARAMETERS = r"\boldsymbol{\mu}, \boldsymbol{\Sigma}, \boldsymbol{\pi}"

complete = notation(
    rf"p(\mathbf{{X}}, \mathbf{{Z}} \mid {_PARAMETERS})", product(n, 1, N, prior * emission), label="9.35/a"
)
log_complete = Result("9.36", ln(complete), total(n, 1, N, total(k, 1, K, Z[n, k] * (ln(pi[k]) + ln(component)))))

posterior = notation(
    rf"p(\mathbf{{Z}} \mid \mathbf{{X}}, {_PARAMETERS})", fraction(complete, likelihood), label="9.38/a"
)
