"""What the M step maximises for a mixture of Gaussians. PRML 9.3.1.

Here the responsibilities come from the old parameters, so a derivative leaves them alone.
"""

from prml_core.equations.mixtures.complete import complete
from prml_core.equations.mixtures.gaussian import N, Z, k, n
from prml_core.equations.mixtures.m_step import old_posterior
from prml_core.symbolic import ln, notation, sum_over, total

Q_NAME = r"Q(\boldsymbol{\theta}, \boldsymbol{\theta}^{\mathrm{old}})"

gamma = notation(r"\gamma(z_{#1#2})", sum_over(Z, old_posterior * Z[n, k]), n, k, indices=(n, k))
N_k = notation("N_{#1}", total(n, 1, N, gamma), k, indices=(k,))
Q = notation(Q_NAME, sum_over(Z, old_posterior * ln(complete)), label="9.30")
