"""The outline of a Gaussian in the plane. PRML 2.3."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

ANGLES = np.linspace(0, 2 * np.pi, 49)


def ellipse(covariance: np.ndarray) -> np.ndarray:
    """Return, as two rows, the points of the plane that lie one standard deviation from zero."""
    # Axes and an angle would be lost in rounding when the two columns have very different units.
    return np.linalg.cholesky(covariance) @ [np.cos(ANGLES), np.sin(ANGLES)]


def draw_ellipse(ax: Axes, mean: np.ndarray, covariance: np.ndarray, deviations: float = 1, **style: Any) -> None:
    """Outline a Gaussian at so many standard deviations. The style is that of `Axes.plot`."""
    ax.plot(*(mean[:, None] + deviations * ellipse(covariance)), **style)
