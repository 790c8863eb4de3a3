"""Gaussian processes for regression. PRML 6.1, 6.4.

The equations are in `model`. `learning` climbs the evidence over one of the `families` of kernels, and the estimator
is a thin shell over that.
"""

from prml_core.gp.dual import dual_prediction, dual_weights
from prml_core.gp.model import (
    Conditional,
    condition,
    covariance,
    evidence_gradient,
    log_evidence,
    predictive_covariance,
    predictive_mean,
    predictive_variance,
    prior_draws,
)
from prml_core.gp.regressor import GPRegressor
from prml_core.gp.states import GPState
from prml_core.kernels.covariances import (
    basis_kernel,
    ornstein_uhlenbeck_kernel,
    quadratic_exponential_kernel,
    relevance_kernel,
)

__all__ = [
    "Conditional",
    "GPRegressor",
    "GPState",
    "basis_kernel",
    "condition",
    "covariance",
    "dual_prediction",
    "dual_weights",
    "evidence_gradient",
    "log_evidence",
    "ornstein_uhlenbeck_kernel",
    "predictive_covariance",
    "predictive_mean",
    "predictive_variance",
    "prior_draws",
    "quadratic_exponential_kernel",
    "relevance_kernel",
]
