"""Real data sets and seeded generators."""

from prml_core.datasets.real import motorcycle, nile, old_faithful, opticks, ripley
from prml_core.datasets.synthetic import (
    noisy_line,
    noisy_sinc,
    noisy_sine,
    scattered_sine,
    sinc,
    sine,
    three_gaussian_hmm,
    three_gaussians,
    three_inputs,
)
from prml_core.datasets.tracks import track, track_lds

__all__ = [
    "motorcycle",
    "nile",
    "noisy_line",
    "noisy_sinc",
    "noisy_sine",
    "old_faithful",
    "opticks",
    "ripley",
    "scattered_sine",
    "sinc",
    "sine",
    "three_gaussian_hmm",
    "three_gaussians",
    "three_inputs",
    "track",
    "track_lds",
]
