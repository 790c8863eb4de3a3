"""The data and the mixtures that the chapter's pages and animations share."""

import numpy as np
from matplotlib.axes import Axes

from prml_core.datasets import old_faithful, three_gaussian_hmm
from prml_core.mixtures import Gaussian, Mixture

LABELS = "duration (standardised)", "next wait (standardised)"


def faithful() -> np.ndarray:
    """Return the duration of 298 eruptions and the wait after each, standardised as in PRML's figure 9.1."""
    wait_before, duration = old_faithful().T
    X = np.c_[duration[:-1], wait_before[1:]]
    return (X - X.mean(axis=0)) / X.std(axis=0)


def faithful_axes(ax: Axes, title: str) -> None:
    """Set up axes for `faithful`, to one scale, so that circles are round and bisectors are perpendicular."""
    ax.set(title=title, xlabel=LABELS[0], ylabel=LABELS[1], xlim=(-3.2, 3.2), ylim=(-2.4, 2.8), aspect="equal")


def poor_start() -> Mixture[Gaussian]:
    """Return two round components that lie across the clusters of `faithful`, as in PRML's figures 9.1 and 9.8."""
    return Mixture([0.5, 0.5], Gaussian([[-1.5, 1], [1.5, -1]], [np.eye(2) / 2] * 2))


def three_gaussians() -> Mixture:
    """Return three overlapping Gaussians in the plane, like those of PRML's figure 9.5."""
    return Mixture([0.5, 0.3, 0.2], three_gaussian_hmm().emission)


def binary_digits() -> tuple[np.ndarray, np.ndarray]:
    """Return 541 handwritten 2s, 3s and 4s as rows of 8 × 8 bits, and the digit of each, as in PRML's figure 9.10.

    Alpaydin and Kaynak (1998), from the copy that comes with scikit-learn.
    """
    from sklearn.datasets import load_digits  # It takes a second to import.

    images, digits = load_digits(return_X_y=True)
    chosen = np.isin(digits, [2, 3, 4])
    return (images[chosen] > 7).astype(float), digits[chosen]
