"""Families of densities p(x | φ_k), one member for each of K states: a log density and a weighted update."""

from prml_core.distributions.base import Distribution
from prml_core.distributions.bernoulli import Bernoulli
from prml_core.distributions.categorical import Categorical
from prml_core.distributions.diagonal import DiagonalGaussian
from prml_core.distributions.gaussian import Gaussian
from prml_core.distributions.poisson import Poisson

__all__ = ["Bernoulli", "Categorical", "DiagonalGaussian", "Distribution", "Gaussian", "Poisson"]
