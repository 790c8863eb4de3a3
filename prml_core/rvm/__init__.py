"""Relevance vector machines. PRML 7.2.

The equations are those of `prml_core.linear` and `sparsity`. The solvers that iterate them are `linear.fixed_point` and
`sequential`. `process`, `subsets` and `calibration` hold what the two estimators add by default.
"""

from prml_core.linear.evidence import evidence_gradient, log_evidence
from prml_core.linear.laplace import laplace_log_evidence, laplace_posterior, predictive_log_odds
from prml_core.linear.model import Posterior, posterior, predictive_mean, predictive_variance
from prml_core.linear.shared_alpha import SharedAlphaState, evidence_approximation
from prml_core.linear.updates import (
    em_alpha,
    em_beta,
    em_shared_alpha,
    reestimate_alpha,
    reestimate_beta,
    reestimate_shared_alpha,
)
from prml_core.rvm.classifier import RVMClassifier
from prml_core.rvm.regressor import RVMRegressor
from prml_core.rvm.states import ClassificationState, RegressionState

__all__ = [
    "ClassificationState",
    "Posterior",
    "RVMClassifier",
    "RVMRegressor",
    "RegressionState",
    "SharedAlphaState",
    "em_alpha",
    "em_beta",
    "em_shared_alpha",
    "evidence_approximation",
    "evidence_gradient",
    "laplace_log_evidence",
    "laplace_posterior",
    "log_evidence",
    "posterior",
    "predictive_log_odds",
    "predictive_mean",
    "predictive_variance",
    "reestimate_alpha",
    "reestimate_beta",
    "reestimate_shared_alpha",
]
