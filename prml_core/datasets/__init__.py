"""Real data sets and seeded generators."""

from prml_core.datasets.real import motorcycle, nile, old_faithful, opticks, ripley
from prml_core.datasets.synthetic import noisy_sinc, sinc, three_gaussian_hmm, three_gaussians

__all__ = [
    "motorcycle",
    "nile",
    "noisy_sinc",
    "old_faithful",
    "opticks",
    "ripley",
    "sinc",
    "three_gaussian_hmm",
    "three_gaussians",
]
