"""The animation `well-determined`: γ counts the directions in which the data outweigh the prior. PRML (3.91)."""

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes

from prml_core.plots import GREEN, MovingPanel
from prml_core.plots.axes import segments
from prml_core.widgets.player import Control, Player, Run
from prml_core.widgets.rvm.evidence_slices import NOISE, N, Slice

LOGS = np.linspace(-2, 6, 21)


def well_determined() -> Player:
    """Return a player that raises a shared α, and shows where γ meets α mᵀm. PRML (3.92), figure 3.16."""
    M = IntSlider(20, min=3, max=N, description="Bumps M", continuous_update=False)
    return Player("well-determined", _run, M=Control(M, (10, 20, 30)))


def _run(M: int) -> Run:
    alphas, beta = np.exp(LOGS), NOISE**-2
    walk = Slice.of("α", LOGS, alphas[:, None] * np.ones(M), beta)
    eigenvalues = beta * np.linalg.svd(walk.Phi, compute_uv=False) ** 2
    shares = eigenvalues / (alphas[:, None] + eigenvalues)
    gammas, sizes = shares.sum(axis=1), alphas * [p.m @ p.m for p in walk.posteriors]
    run = walk.run("The two sides of (3.90)", {"γ": gammas, "α mᵀm": sizes}, slopes=(gammas - sizes) / 2)
    directions = np.arange(1, M + 1)

    def share_axes(ax: Axes) -> None:
        ax.set(title="The data's share of each direction", xlabel="direction i, from the largest λᵢ to the smallest")
        ax.set(ylabel="λᵢ / (α + λᵢ)", xlim=(0, M + 1), ylim=(0, 1.05), xticks=directions[:: 1 + M // 11])

    def stems(ax: Axes, step: int) -> None:
        lines = segments(directions, 0 * directions, directions, shares[step])
        ax.plot(*lines, color=GREEN, linewidth=4, solid_capstyle="butt", label="shares, which add up to γ")

    share_panel = MovingPanel("A stem between 0 and 1 for each eigenvector.", share_axes, move=stems)
    captions = [f"{caption}, γ = {gamma:.1f} of {M}" for caption, gamma in zip(run.captions, gammas, strict=True)]
    return Run([*run.panels, share_panel], captions)
