"""Matplotlib drawings of the algorithms, and the one way in which the book shows them.

A drawing is a function of an `Axes`, so it also works in any figure of your own. To show it in a notebook, wrap it in
a `Panel` with its alt text, and put one or more panels in a `Picture`:

    def draw_parabola(ax):
        ax.plot(x, x**2, color=BLUE, label="x²")
        ax.set(title="A parabola", xlabel="x", ylabel="y")

    Picture(Panel("A parabola with its minimum at zero.", draw_parabola), caption="What to see in it.")

Panels stand two abreast, and stack on a phone. Artists that have a label get a key beneath the axes, unless the
drawing makes its own legend. Whatever is drawn in `INK` or `PAPER` takes the colour of the page's text or background,
in either theme, so make greys from `INK` and an `alpha`. Plain text is set in the reader's fonts and `$...$` as
outlines: prefer Unicode (αᵢ, γ) where it will do. Hatching and Gouraud shading are not drawn.
"""

from prml_core.plots.renderer.picture import Panel, Picture
from prml_core.plots.renderer.reel import MovingPanel
from prml_core.plots.style import BLUE, COLOURS, GREEN, INK, ORANGE, PAPER, PURPLE, RED, SKY

__all__ = [
    "BLUE",
    "COLOURS",
    "GREEN",
    "INK",
    "ORANGE",
    "PAPER",
    "PURPLE",
    "RED",
    "SKY",
    "MovingPanel",
    "Panel",
    "Picture",
]
