"""Drawings of many functions of one input, and of how sure a prediction is. PRML 3.1-3.3."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.style import BLUE, COLOURS, GREEN, INK, ORANGE


def draw_curves(ax: Axes, x: np.ndarray, rows: np.ndarray, label: str = "", **style: Any) -> None:
    """Draw each row against x, all as one thin line, which is far quicker than an artist for each."""
    lifted = np.column_stack([rows, np.full(len(rows), np.nan)])
    thin: dict[str, Any] = {"color": ORANGE, "linewidth": 1}
    ax.plot(np.tile(np.append(x, np.nan), len(rows)), lifted.ravel(), label=label, **thin | style)


def draw_points(ax: Axes, x: np.ndarray, t: np.ndarray, label: str = "data") -> None:
    """Draw points that stand out from the curves beneath them, and are the smaller the more there are."""
    size = np.clip(35 / (len(t) + 1) ** 0.5, 2, 5)
    ax.plot(x, t, "o", color=INK, alpha=0.85, markersize=size, markeredgewidth=0, zorder=3, label=label)


def draw_basis(ax: Axes, x: np.ndarray, Phi: np.ndarray, title: str) -> None:
    """Draw each column of a design matrix against x. PRML (3.4), (3.5)."""
    for column, colour in zip(Phi.T, cycle(COLOURS)):
        ax.plot(x, column, color=colour, linewidth=1.4)
    ax.set(title=title, xlabel="input x", ylabel="φⱼ(x)")


def draw_truth(ax: Axes, x: np.ndarray, h: np.ndarray, label: str = "truth") -> None:
    """Draw the function that made the data."""
    ax.plot(x, h, "--", color=GREEN, label=label)


def draw_fits(ax: Axes, x: np.ndarray, fits: np.ndarray, shown: int = 20) -> None:
    """Draw the first few of many fits, the rows of `fits`, and the average of them all. PRML (3.45)."""
    draw_curves(ax, x, fits[:shown], f"{len(fits[:shown])} of the fits", alpha=0.6, linewidth=0.7)
    ax.plot(x, fits.mean(axis=0), color=BLUE, linewidth=2.4, label=f"average of all {len(fits)}")


def draw_noise_floor(ax: Axes, noise: float) -> None:
    """Draw the level below which no predictive standard deviation falls. PRML (3.59), (6.67)."""
    ax.axhline(noise, color=INK, alpha=0.6, linestyle=":", linewidth=1.4, label="noise alone")


def draw_rug(ax: Axes, x: np.ndarray, label: str = "inputs seen") -> None:
    """Mark some inputs along the foot of the axes."""
    place = ax.get_xaxis_transform()
    ax.plot(x, np.full(len(x), 0.025), "|", color=INK, alpha=0.6, markersize=8, transform=place, label=label)
