"""Bayesian linear models for regression and classification. PRML chapters 3 and 4."""

from prml_core.linear.bases import gaussian_basis, polynomial_basis, sigmoid_basis, with_bias
from prml_core.linear.belief import Belief, sequential_updates, update
from prml_core.linear.decomposition import BiasVariance, bias_variance
from prml_core.linear.evidence import evidence_gradient, log_evidence
from prml_core.linear.laplace import laplace_log_evidence, laplace_posterior, predictive_log_odds
from prml_core.linear.model import Posterior, equivalent_kernel, posterior, predictive_mean, predictive_variance
from prml_core.linear.normal_gamma import NormalGamma, StudentT
from prml_core.linear.shared_alpha import SharedAlphaState, evidence_approximation
from prml_core.linear.squares import (
    lasso,
    least_squares,
    lms,
    lms_step,
    maximum_likelihood_beta,
    pseudo_inverse,
    ridge,
    squared_error,
)
from prml_core.linear.updates import (
    em_alpha,
    em_beta,
    em_shared_alpha,
    reestimate_alpha,
    reestimate_beta,
    reestimate_shared_alpha,
)

__all__ = [
    "Belief",
    "BiasVariance",
    "NormalGamma",
    "Posterior",
    "SharedAlphaState",
    "StudentT",
    "bias_variance",
    "em_alpha",
    "em_beta",
    "em_shared_alpha",
    "equivalent_kernel",
    "evidence_approximation",
    "evidence_gradient",
    "gaussian_basis",
    "laplace_log_evidence",
    "laplace_posterior",
    "lasso",
    "least_squares",
    "lms",
    "lms_step",
    "log_evidence",
    "maximum_likelihood_beta",
    "polynomial_basis",
    "posterior",
    "predictive_log_odds",
    "predictive_mean",
    "predictive_variance",
    "pseudo_inverse",
    "reestimate_alpha",
    "reestimate_beta",
    "reestimate_shared_alpha",
    "ridge",
    "sequential_updates",
    "sigmoid_basis",
    "squared_error",
    "update",
    "with_bias",
]
