"""Gaussian processes for regression. PRML 6.4.

The equations are in `model`. `learning` climbs the evidence over one of the `families` of kernels, and the estimator
is a thin shell over that.
"""

from prml_core.gp.model import (
    Conditional,
    condition,
    covariance,
    evidence_gradient,
    log_evidence,
    predictive_mean,
    predictive_variance,
)
from prml_core.gp.regressor import GPRegressor
from prml_core.gp.states import GPState

__all__ = [
    "Conditional",
    "GPRegressor",
    "GPState",
    "condition",
    "covariance",
    "evidence_gradient",
    "log_evidence",
    "predictive_mean",
    "predictive_variance",
]
