"""The EM of `fit`, in which a sequence may begin anywhere.

On one sequence, maximum likelihood shrinks P₀ to zero, so that μ₀ overrules the evidence of any new sequence. If the
states can explain a column, it then shrinks Σ too, and gains without bound from the first observation alone.
"""

import numpy as np

from prml_core.lds.leaps import Leaping
from prml_core.lds.model import LDS
from prml_core.lds.posterior import Smoothed
from prml_core.numerics.arrays import Matrix, Vector


class Opened(Leaping):
    """Accelerated EM in which P₀ counts one more sequence, which begins at any of the steps."""

    def opened(self, start: LDS) -> LDS:
        """Return the start with such a P₀ already, so that the first update does not pay for it."""
        mu0, P0 = self._start(start, self.e_step(start))
        return start.with_valid(mu0=mu0, P0=P0)

    def m_step(self, model: LDS, posterior: Smoothed) -> LDS:
        """Return the update, or the same model, which ends a run.

        It ends once the rest gains less than a change of P₀ costs, or once Γ could only creep on towards zero.
        """
        new = super().m_step(model, posterior)
        if self.is_exact(model) and self.is_exact(new):
            return model
        return new if self.log_likelihood(new) > posterior.log_likelihood else model

    def _start(self, model: LDS, posterior: Smoothed) -> tuple[Vector, Matrix]:
        (mu0, P0), R = super()._start(model, posterior), len(self.firsts)
        errors = posterior.means - mu0
        anywhere = (errors.T @ errors + np.tensordot(np.bincount(posterior.slots), posterior.table, 1)) / len(errors)
        return mu0, (R * P0 + anywhere) / (R + 1)
