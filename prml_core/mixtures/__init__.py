"""Mixtures of any family, EM, and K-means. PRML chapter 9."""

from prml_core.distributions import Bernoulli, Categorical, DiagonalGaussian, Distribution, Gaussian, Poisson
from prml_core.distributions.k_means import Clustering
from prml_core.mixtures.clustering import k_means, k_means_steps
from prml_core.mixtures.fitting import em, em_steps, fit, fit_steps
from prml_core.mixtures.model import Mixture, Sample
from prml_core.numerics.em import Step
from prml_core.numerics.errors import SpikeWarning
from prml_core.numerics.fit import Fit

__all__ = [
    "Bernoulli",
    "Categorical",
    "Clustering",
    "DiagonalGaussian",
    "Distribution",
    "Fit",
    "Gaussian",
    "Mixture",
    "Poisson",
    "Sample",
    "SpikeWarning",
    "Step",
    "em",
    "em_steps",
    "fit",
    "fit_steps",
    "k_means",
    "k_means_steps",
]
