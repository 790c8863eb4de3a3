"""The animation `model-comparison`: a model that can explain more data sets gives each less. PRML (3.66), (3.68)."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.gaussians import Normal, log_density, observed_marginal
from prml_core.plots import BLUE, GREEN, ORANGE, MovingPanel
from prml_core.plots.axes import draw_bars, draw_cursor
from prml_core.plots.gaussians.densities import draw_density
from prml_core.widgets.player import Control, Player, Run

PRIOR_WIDTHS = 0.3, 1.5, 5
NAMES, COLOURS, STYLES = ("narrow", "middle", "wide"), (BLUE, ORANGE, GREEN), ("-", "--", "-.")
TARGETS = np.linspace(0, 5, 21)


def model_comparison() -> Player:
    """Return a player that moves the one target t = w + noise, under three priors on w of different widths."""
    noise = FloatSlider(0.5, min=0.1, max=2, step=0.1, description="Noise", continuous_update=False)
    return Player("model-comparison", _run, noise=Control(noise, (0.2, 0.5, 1.5)))


def _run(noise: float) -> Run:
    models = [observed_marginal(Normal(0, width**2), A=1, b=0, L=noise**-2) for width in PRIOR_WIDTHS]
    evidences = np.exp([log_density(model, TARGETS) for model in models]).T
    posteriors = evidences / evidences.sum(axis=1, keepdims=True)

    def curves(ax: Axes) -> None:
        for model, name, colour, style in zip(models, NAMES, COLOURS, STYLES, strict=True):
            draw_density(ax, model, color=colour, linestyle=style, label=f"{name} prior")
        ax.set(title="Each model's evidence has area 1", xlabel="the data set: one target t", ylabel="p(t | model)")
        ax.set(xlim=(-6, 6), ylim=(0, None))

    def shares(ax: Axes) -> None:
        ax.set_xticks(range(3), NAMES)
        ax.set(title="The posterior, from equal odds", xlabel="the model's prior on w", ylabel="p(model | t)")
        ax.set(xlim=(-0.6, 2.6), ylim=(0, 1))

    def bars(ax: Axes, step: int) -> None:
        for i, colour in enumerate(COLOURS):
            draw_bars(ax, np.array([i]), posteriors[step, [i]], 0.6, color=colour)

    panels = [
        MovingPanel(
            "Three bells over the possible targets. The wider each is, the lower its peak.",
            curves,
            move=lambda ax, step: draw_cursor(ax, TARGETS[step], *evidences[step]),
        ),
        MovingPanel("A bar for each model. The lead passes to a wider prior as the target grows.", shares, move=bars),
    ]
    captions = [
        f"t = {t:.2f}: the {NAMES[p.argmax()]} prior leads, with probability {p.max():.2f}"
        for t, p in zip(TARGETS, posteriors, strict=True)
    ]
    return Run(panels, captions)
