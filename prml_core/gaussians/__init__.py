"""The algebra of one Gaussian: its geometry, its parts, Bayes' theorem and maximum likelihood. PRML 2.3-2.3.4."""

from prml_core.gaussians.bayes import joint, observed_marginal, posterior
from prml_core.gaussians.estimation import log_likelihood, maximum_likelihood, unbiased_covariance
from prml_core.gaussians.information import entropy, kl_divergence
from prml_core.gaussians.normal import Normal, log_density, principal_axes, principal_coordinates, squared_mahalanobis
from prml_core.gaussians.partition import conditional, conditional_by_precision, marginal
from prml_core.gaussians.sampling import sample

__all__ = [
    "Normal",
    "conditional",
    "conditional_by_precision",
    "entropy",
    "joint",
    "kl_divergence",
    "log_density",
    "log_likelihood",
    "marginal",
    "maximum_likelihood",
    "observed_marginal",
    "posterior",
    "principal_axes",
    "principal_coordinates",
    "sample",
    "squared_mahalanobis",
    "unbiased_covariance",
]
