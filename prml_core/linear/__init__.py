"""Bayesian linear models for regression and classification. PRML chapters 3 and 4."""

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

__all__ = [
    "Posterior",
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
