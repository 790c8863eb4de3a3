"""Relevance vector machines. PRML 7.2."""

from prml_core.rvm.evidence import evidence_gradient, log_evidence
from prml_core.rvm.model import Posterior, posterior, predictive_mean, predictive_variance
from prml_core.rvm.regressor import RegressionState, RVMRegressor
from prml_core.rvm.updates import reestimate_alpha, reestimate_beta

__all__ = [
    "Posterior",
    "RVMRegressor",
    "RegressionState",
    "evidence_gradient",
    "log_evidence",
    "posterior",
    "predictive_mean",
    "predictive_variance",
    "reestimate_alpha",
    "reestimate_beta",
]
