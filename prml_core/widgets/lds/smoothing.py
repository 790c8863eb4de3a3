"""The animations `smoothing` and `track-smoothing`: a backward pass revises the filter. PRML (13.100), (13.101)."""

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes

from prml_core.datasets import nile, track, track_lds
from prml_core.lds import Posterior
from prml_core.plots import BLUE, PURPLE, MovingPanel
from prml_core.plots.axes import draw_cursor
from prml_core.plots.lds.series import draw_band, draw_series
from prml_core.plots.lds.track import draw_path, draw_track
from prml_core.widgets.lds.nile import LABELS, nile_lds
from prml_core.widgets.player import Control, Player, Run

GAP_START, STRIDE = 1921, 4


def smoothing() -> Player:
    """Return a player that smooths the Nile from 1970 backwards, with some years hidden."""
    gap = IntSlider(20, max=40, description="Years hidden", continuous_update=False)
    return Player("smoothing", _nile_run, gap=Control(gap, (0, 20, 40)))


def track_smoothing() -> Player:
    """Return a player that smooths a track from its end backwards, across a gap."""
    gap = IntSlider(5, max=10, description="Steps hidden", continuous_update=False)
    return Player("track-smoothing", _track_run, gap=Control(gap, (0, 5, 9)))


def _nile_run(gap: int) -> Run:
    years, flow = nile()
    x = np.where((years >= GAP_START) & (years < GAP_START + gap), np.nan, flow)
    filtered, smoothed = nile_lds().filter(x), nile_lds().smooth(x)
    reached = np.append(np.arange(len(x) - 1, 0, -STRIDE), 0)

    def stage(ax: Axes) -> None:
        draw_series(ax, years, x, *LABELS)
        draw_band(ax, years, filtered.means[:, 0], filtered.deviations[:, 0], "filtered", linestyle="--")
        ax.set_title("The level, ± 1 s.d.")

    def move(ax: Axes, step: int) -> None:
        n = reached[step]
        draw_band(ax, years[n:], smoothed.means[n:, 0], smoothed.deviations[n:, 0], "smoothed", PURPLE)
        draw_cursor(ax, years[n], smoothed.means[n, 0])

    alt = "The filtered level lags and is flat in a gap. The smoothed one is calmer, and joins the gap's two ends."
    captions = [
        f"Back to {years[n]}: filtered {filtered.means[n, 0]:,.0f} ± {filtered.deviations[n, 0]:.0f}, "
        f"smoothed {smoothed.means[n, 0]:,.0f} ± {smoothed.deviations[n, 0]:.0f}"
        for n in reached
    ]
    return Run([MovingPanel(alt, stage, move=move), _doubts(years, filtered, smoothed, reached, "year")], captions)


def _track_run(gap: int) -> Run:
    X, Z = track(gap=gap)
    filtered, smoothed = track_lds().filter(X), track_lds().smooth(X)
    reached = np.arange(len(X))[::-1]
    misses = [np.linalg.norm((posterior.means - Z)[:, :2], axis=1) for posterior in (filtered, smoothed)]

    def stage(ax: Axes) -> None:
        draw_track(ax, X, Z)
        draw_path(ax, filtered.means, filtered.covariances, "filtered", linestyle="--")
        ax.set_title("The position, at 1 s.d.")

    def move(ax: Axes, step: int) -> None:
        draw_path(ax, smoothed.means[reached[step] :], smoothed.covariances[reached[step] :], "smoothed", PURPLE)

    alt = "In a gap the filtered path runs straight on with growing ellipses. The smoothed path bends to meet the data."
    captions = [
        f"Back to n = {n + 1}: the filter misses the truth by {misses[0][n]:.2f}, the smoother by {misses[1][n]:.2f}"
        for n in reached
    ]
    doubts = _doubts(np.arange(1, len(X) + 1), filtered, smoothed, reached, "step n")
    return Run([MovingPanel(alt, stage, move=move), doubts], captions)


def _doubts(times: np.ndarray, filtered: Posterior, smoothed: Posterior, reached: np.ndarray, unit: str) -> MovingPanel:
    before, after = filtered.deviations[:, 0], smoothed.deviations[:, 0]

    def stage(ax: Axes) -> None:
        ax.plot(times, before, "--", color=BLUE, label="filtered")
        ax.set(title="The doubt", xlabel=unit, ylabel="standard deviation", ylim=(0, 1.08 * before.max()))

    def move(ax: Axes, step: int) -> None:
        n = reached[step]
        ax.plot(times[n:], after[n:], color=PURPLE, label="smoothed")
        draw_cursor(ax, times[n], before[n], after[n])

    alt = "The smoother's doubt is below the filter's. In a gap it peaks near the middle, and the filter's at the end."
    return MovingPanel(alt, stage, move=move)
