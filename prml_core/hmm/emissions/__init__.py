"""Families of emission densities, p(x_n | φ_k). PRML (13.9)."""

from prml_core.hmm.emissions.base import Emission
from prml_core.hmm.emissions.diagonal import DiagonalGaussian
from prml_core.hmm.emissions.discrete import Bernoulli, Categorical, Poisson
from prml_core.hmm.emissions.gaussian import Gaussian

__all__ = ["Bernoulli", "Categorical", "DiagonalGaussian", "Emission", "Gaussian", "Poisson"]
