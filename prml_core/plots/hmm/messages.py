"""Drawings of the messages of a hidden Markov model, and of what is read from them. PRML 13.2.2 to 13.2.5."""

import numpy as np
from matplotlib.axes import Axes

from prml_core.plots.hmm import trellis
from prml_core.plots.style import BLUE, COLOURS, GREEN, INK, ORANGE, RED

FLOOR = np.log10(np.finfo(float).smallest_subnormal)


def draw_step(ax: Axes, K: int, k: int, colour: str, forwards: bool) -> None:
    """Draw the K links that one step of a recursion adds up for the state k. PRML (13.36), (13.38)."""
    links = np.zeros((1, K, K))
    links[0, :, k] = 0.6
    trellis.empty_trellis(ax, 2, K)
    trellis.draw_links(ax, links if forwards else links.swapaxes(1, 2), colour)
    known, new, name = (1, 2, "α") if forwards else (2, 1, "β")
    ax.plot(np.full(K, known), np.arange(K) + 1, "o", color=colour, markersize=14, label=f"{name}, known")
    ax.plot(new, k + 1, "s", color=INK, markersize=12, label=f"{name}, being found")
    ax.set_xticks([1, 2], ["n − 1", "n"] if forwards else ["n", "n + 1"])
    ax.set_xlabel("time")


def draw_mixture(ax: Axes, x: np.ndarray, components: np.ndarray) -> None:
    """Draw the density of the next observation, and each state's part of it, shape (len(x), K). PRML (13.44)."""
    for k, (component, colour) in enumerate(zip(components.T, COLOURS, strict=False)):
        ax.fill_between(x, component, color=colour, alpha=0.4, linewidth=0, label=f"state {k + 1}")
    ax.plot(x, components.sum(axis=1), color=INK, label="their sum")
    ax.set(xlabel="next observation", ylabel="density", ylim=(0, None))


def draw_underflow(ax: Axes, exact_log: np.ndarray, computed: np.ndarray) -> None:
    """Draw a quantity's true logarithm against time, and over it the values computed until they become zero."""
    times, alive = np.arange(len(computed)) + 1, computed > 0
    ax.axhline(FLOOR, color=INK, alpha=0.5, linewidth=1, linestyle=":", label="smallest double")
    ax.plot(times, exact_log / np.log(10), color=INK, alpha=0.5, linewidth=1.2, label="true")
    ax.plot(times[alive], np.log10(computed[alive]), color=BLUE, linewidth=2.6, label="computed")
    if not alive.all():
        ax.plot(times[~alive][0], FLOOR, "X", color=RED, markersize=9, label="zero from here on")
    ax.set(xlabel="time n", ylabel="power of ten")


def draw_scales(ax: Axes, c: np.ndarray) -> None:
    """Draw each scaling factor as a power of ten. PRML (13.56)."""
    ax.plot(np.arange(len(c)) + 1, np.log10(c), ".", color=BLUE, markersize=3)
    ax.set(xlabel="time n", ylabel="power of ten")


def draw_decodings(ax: Axes, gamma: np.ndarray, best_path: np.ndarray) -> None:
    """Draw γ on the trellis, with the best path and the sequence of best states."""
    trellis.empty_trellis(ax, *gamma.shape)
    trellis.draw_discs(ax, gamma, GREEN)
    trellis.draw_path(ax, best_path - 0.06, color=BLUE, zorder=4, label="best path")
    trellis.draw_path(
        ax, gamma.argmax(axis=1) + 0.06, color=ORANGE, marker="s", dashes=(3, 1), zorder=4, label="best states"
    )
