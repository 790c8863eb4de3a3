"""What the M step maximises for a mixture of bits, with the old responsibilities. PRML 9.3.3."""

from prml_core.equations.mixtures.bernoulli import complete
from prml_core.equations.mixtures.expected import Q_NAME, N_k, gamma
from prml_core.equations.mixtures.gaussian import N, Z, k, n, x
from prml_core.equations.mixtures.m_step import old_posterior
from prml_core.symbolic import fraction, ln, notation, sum_over, total

Q = notation(Q_NAME, sum_over(Z, old_posterior * ln(complete)), label="9.30")
x_bar = notation(
    r"\bar{\mathbf{x}}_{#1}", fraction(1, N_k) * total(n, 1, N, gamma * x[n]), k, indices=(k,), label="9.58"
)
