"""The animation `bernoulli-digits`: EM finds three digits that it is never told of. PRML figure 9.10."""

import numpy as np
from ipywidgets import IntSlider
from matplotlib.axes import Axes

from prml_core.mixtures import Bernoulli, Mixture, em_steps
from prml_core.plots import COLOURS, MovingPanel, Panel
from prml_core.plots.axes import draw_bars
from prml_core.plots.mixtures.images import draw_images, image_axes
from prml_core.widgets.mixtures.examples import binary_digits
from prml_core.widgets.player import Control, Player, Run, ending, signed, spread

K, FRAMES, HEIGHT = 3, 12, 220


def bernoulli_digits() -> Player:
    """Return a player of EM for three Bernoulli components, from means drawn between 0.25 and 0.75."""
    X, digits = binary_digits()
    seed = IntSlider(2, max=20, description="Random start", continuous_update=False)
    return Player("bernoulli-digits", lambda seed: _run(X, digits, seed), seed=Control(seed, (0, 1, 2)))


def some_digits() -> Panel:
    """Return a panel of the first few images that the player fits."""

    def draw(ax: Axes) -> None:
        draw_images(ax, binary_digits()[0][:5])
        ax.set_title("Five of the images")

    return Panel("Five handwritten digits, each a coarse grid of black and white pixels.", draw, HEIGHT)


def _run(X: np.ndarray, digits: np.ndarray, seed: int) -> Run:
    start = Mixture(np.full(K, 1 / K), Bernoulli(np.random.default_rng(seed).uniform(0.25, 0.75, (K, X.shape[1]))))
    history = list(em_steps(start, X, tol=1e-5))
    shown, kinds = spread(len(history), FRAMES), np.unique(digits)
    models = [history[i].model for i in shown]

    def frames(ax: Axes) -> None:
        image_axes(ax, K)
        ax.set_title("The mean μₖ of each component")

    def means(ax: Axes, step: int) -> None:
        labels = [f"π{index} = {pi:.2f}" for index, pi in zip("₁₂₃", models[step].pi, strict=True)]
        draw_images(ax, models[step].components.probabilities, labels)

    def tally(ax: Axes) -> None:
        ax.set(title="The digits that each takes", ylabel="γ, summed", xlabel="component k", ylim=(0, 200))
        ax.set(xticks=range(1, K + 1), xlim=(0.5, K + 0.5))

    def shares(ax: Axes, step: int) -> None:
        totals = (digits == kinds[:, None]) @ models[step].responsibilities(X)
        for d, (digit, total) in enumerate(zip(kinds, totals, strict=True)):
            draw_bars(ax, np.arange(K) + 0.75 + d / 4, total, 0.22, color=COLOURS[d], label=f"written {digit}s")

    panels = [
        MovingPanel("Three squares of noise sharpen into blurred digits.", frames, HEIGHT, move=means),
        MovingPanel(
            "Bars count the 2s, 3s and 4s for which each component is responsible.", tally, HEIGHT, move=shares
        ),
    ]
    captions = [f"Round {i}: ln p(X) = {signed(history[i].log_likelihood)}" for i in shown]
    captions[-1] += ending(history[-1].converged)
    return Run(panels, captions)
