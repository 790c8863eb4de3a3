"""The animation `mixture-sampling`: draw z and then x, and guess z back from x. PRML figure 9.5."""

import numpy as np
from ipywidgets import FloatSlider
from matplotlib.axes import Axes

from prml_core.mixtures import Gaussian, Mixture
from prml_core.plots import INK, MovingPanel
from prml_core.plots.mixtures.clusters import draw_components, draw_points, name_components
from prml_core.widgets.mixtures.examples import three_gaussians
from prml_core.widgets.player import Control, Player, Run, spread

N, FRAMES = 500, 16


def mixture_sampling() -> Player:
    """Return a player of draws from three Gaussians, coloured by their true components and by responsibility."""
    width = FloatSlider(1, min=0.2, max=1.6, step=0.1, description="Width, times", continuous_update=False)
    return Player("mixture-sampling", _run, width=Control(width, (0.5, 1, 1.5)))


def _run(width: float) -> Run:
    example = three_gaussians()
    means, covariances = example.components.parameters.values()
    gaussians = Gaussian(means, width**2 * covariances)
    model = Mixture(example.pi, gaussians)
    X, labels = model.sample(N, seed=1)
    gamma, sizes = model.responsibilities(X), spread(N + 1, FRAMES + 1)[1:]

    def panel(title: str, inks: np.ndarray, alt: str) -> MovingPanel:
        def axes(ax: Axes) -> None:
            draw_components(ax, means, gaussians.covariances, linewidth=1.2)
            name_components(ax, len(means), "k =")
            ax.set(title=title, xlabel="x₁", ylabel="x₂", xlim=(-0.3, 1.3), ylim=(-0.15, 1.15))

        def points(ax: Axes, step: int) -> None:
            n = sizes[step]
            draw_points(ax, X[:n], inks[:n])
            ax.plot(*X[n - 1], "o", color=INK, fillstyle="none", markersize=11, label="latest")

        return MovingPanel(alt, axes, move=points)

    panels = [
        panel("Coloured by z", np.eye(len(means))[labels], "Each point has the colour of the component that made it."),
        panel("Coloured by γ, from x alone", gamma, "The same points, with blended colours where components overlap."),
    ]
    right = (gamma.argmax(axis=1) == labels).cumsum()
    captions = [
        f"Point {n} came from k = {labels[n - 1] + 1}, and has γ = ({', '.join(f'{g:.2f}' for g in gamma[n - 1])}). "
        f"The largest γ is right for {right[n - 1]} of {n}"
        for n in sizes
    ]
    return Run(panels, captions)
