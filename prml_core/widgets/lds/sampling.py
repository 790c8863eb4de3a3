"""The animation `lds-sampling`: one draw of the noises, as a parameter changes. PRML (13.78)-(13.80)."""

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from prml_core.lds import LDS
from prml_core.plots import BLUE, MovingPanel
from prml_core.plots.lds.series import draw_readings
from prml_core.widgets.player import Control, Player, Run

N, SEED = 60, 1
USUAL = {"A's radius": 0.96, "A's turn": 16, "√Γ": 0.2, "√Σ": 0.5}
RANGES = {"A's radius": (0.85, 1.01), "A's turn": (0, 32), "√Γ": (0, 0.8), "√Σ": (0, 2)}


def lds_sampling() -> Player:
    """Return a player that raises one parameter of a system whose state turns and shrinks in the plane."""
    parameter = Dropdown(options=list(USUAL), description="Raise")
    return Player("lds-sampling", _run, parameter=Control(parameter, list(USUAL)))


def spiral(radius: float, degrees: float, push: float, noise: float) -> LDS:
    """Return a model that starts at (5, 0), and whose first entry is seen. A has the eigenvalues radius·e^(±i turn)."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    A = radius * np.array([[cos, -sin], [sin, cos]])
    return LDS(A, push**2 * np.eye(2), [1, 0], noise**2, mu0=[5, 0], P0=np.zeros((2, 2)))


def _run(parameter: str) -> Run:
    settings = [list((USUAL | {parameter: value}).values()) for value in np.linspace(*RANGES[parameter], 17)]
    samples, n = [spiral(*values).sample(N, SEED) for values in settings], np.arange(1, N + 1)
    limits = 1.05 * max(abs(np.hstack(sample)).max() for sample in samples) * np.array([-1, 1])

    def plane(ax: Axes) -> None:
        ax.plot(5, 0, "s", color=BLUE, label="start")
        ax.set(title="The hidden states", xlabel="first entry", ylabel="second entry", xlim=limits, ylim=limits)

    def states(ax: Axes, step: int) -> None:
        ax.plot(*samples[step].states.T, color=BLUE, linewidth=1.3, label="path")

    def series(ax: Axes) -> None:
        ax.set(title="What is seen", xlabel="step n", ylabel="value", xlim=(0, N + 1), ylim=limits)

    def observations(ax: Axes, step: int) -> None:
        ax.plot(n, samples[step].states[:, 0], color=BLUE, linewidth=1.3, label="first entry")
        draw_readings(ax, n, samples[step].X[:, 0])

    panels = [
        MovingPanel(
            "The state spirals inwards while A's radius is below 1, and outwards above it.", plane, move=states
        ),
        MovingPanel("The first entry is a wave, and the observations scatter about it.", series, move=observations),
    ]
    captions = ["A has radius {:.2f} and turns by {:.0f}°; √Γ = {:.2f}, √Σ = {:.2f}".format(*row) for row in settings]
    return Run(panels, captions)
