"""What the animations of basis functions share: the three families of PRML 3.1, on [−1, 1]."""

import numpy as np
from ipywidgets import Dropdown

from prml_core import linear
from prml_core.datasets import noisy_sine
from prml_core.widgets.player import Control

CURVE = np.linspace(-1, 1, 81)
NOISE = 0.3


def family_control() -> Control:
    """Return the choice of a family."""
    names = "polynomial", "Gaussian", "sigmoid"
    return Control(Dropdown(options=names, value="Gaussian", description="Basis"), names)


def design(family: str, x: np.ndarray, M: int) -> np.ndarray:
    """Return M basis functions at x: a constant, and then powers, or bumps or steps that are evenly spaced."""
    centres, spacing = np.linspace(-1, 1, M - 1) if M > 2 else np.zeros(M - 1), 2 / max(M - 2, 2)
    return {
        "polynomial": linear.polynomial_basis(x, M),
        "Gaussian": linear.with_bias(linear.gaussian_basis(x, centres, spacing)),
        "sigmoid": linear.with_bias(linear.sigmoid_basis(x, centres, spacing / 2)),
    }[family]


def wave(N: int) -> tuple[np.ndarray, np.ndarray]:
    """Return N even points on [−1, 1], shape (N, 1), and one noisy period of a sine."""
    X, t = noisy_sine(N, NOISE, seed=6)
    return 2 * X - 1, t
