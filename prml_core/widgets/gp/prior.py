"""The animation `gp-prior`: what each parameter of a kernel does to the functions drawn. PRML (6.56), (6.63)."""

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from prml_core import gp
from prml_core.plots import BLUE, INK, MovingPanel
from prml_core.plots.axes import draw_cursor
from prml_core.plots.gp.draws import draw_prior
from prml_core.widgets.player import Control, Player, Run

GRID, TICKS, PROBE = np.linspace(-1, 1, 121), np.linspace(-1, 1, 5), 90
USUAL = {"θ₀": 1.0, "θ₁": 4.0, "θ₂": 0.0, "θ₃": 0.0}
ROUGH = "θ of (6.56)"
DOUBLINGS = np.array([0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 2.8, 4, 5.6, 8, 11, 16, 23, 32, 45, 64])
SQUARES = (np.arange(16) / 5) ** 2
SWEEPS = {"θ₀": SQUARES[2:], "θ₁": DOUBLINGS, "θ₂": SQUARES, "θ₃": SQUARES, ROUGH: DOUBLINGS[:9]}


def gp_prior() -> Player:
    """Return a player that raises one parameter of a kernel, and draws functions from the same random numbers."""
    parameter = Dropdown(options=list(SWEEPS), value="θ₁", description="Raise")
    return Player("gp-prior", _run, parameter=Control(parameter, tuple(SWEEPS)))


def _kernel(parameter: str, value: float) -> tuple[np.ndarray, str]:
    """Return the kernel matrix of the grid, and its description."""
    if parameter == ROUGH:
        return gp.ornstein_uhlenbeck_kernel(GRID, GRID, value), f"The kernel (6.56) with θ = {value:g}"
    theta = USUAL | {parameter: value}
    settings = ", ".join(f"{name} = {setting:g}" for name, setting in theta.items())
    return gp.quadratic_exponential_kernel(GRID, GRID, *theta.values()), f"The kernel (6.63) with {settings}"


def _run(parameter: str) -> Run:
    matrices, captions = zip(*(_kernel(parameter, value) for value in SWEEPS[parameter]), strict=True)
    rows = np.array([K[PROBE] for K in matrices])

    def functions(ax: Axes) -> None:
        reach = 3.2 * matrices[-1].max() ** 0.5
        ax.set(
            title="Four functions from the prior",
            xlabel="input x",
            ylabel="y(x)",
            xticks=TICKS,
            xlim=(-1, 1),
            ylim=(-reach, reach),
        )

    def kernel(ax: Axes) -> None:
        ax.axhline(0, color=INK, alpha=0.25, linewidth=0.8)
        draw_cursor(ax, GRID[PROBE])
        ax.plot(GRID, rows[0], ":", color=INK, linewidth=1.2, label="at the first step")
        ax.set(title=f"The covariance with y({GRID[PROBE]:g})", xlabel="input x", ylabel=f"k(x, {GRID[PROBE]:g})")
        ax.set(xticks=TICKS, xlim=(-1, 1), ylim=1.08 * np.array([min(rows.min(), -0.03 * rows.max()), rows.max()]))

    panels = [
        MovingPanel(
            "Four functions drawn from a Gaussian process, over the band of its prior.",
            functions,
            move=lambda ax, step: draw_prior(ax, GRID, matrices[step]),
        ),
        MovingPanel(
            "The kernel between each input and one fixed input.",
            kernel,
            move=lambda ax, step: ax.plot(GRID, rows[step], color=BLUE, label="now"),
        ),
    ]
    return Run(panels, captions)
