"""Panels, and the pictures that they make on a page."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from prml_core.plots.renderer.stage import Stage
from prml_core.plots.renderer.svg import UNITS, Renderer
from prml_core.plots.style import drawing

WIDTH = 360
"""The width of a panel in points, which is about that of a phone or of half a page."""

CSS = Path(__file__).with_name("picture.css").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Panel:
    """One set of axes: what it shows, in words, and how to draw it."""

    alt: str
    draw: Callable[[Axes], object]
    height: float = 280

    def __post_init__(self) -> None:
        if not (isinstance(self.alt, str) and callable(self.draw)):
            raise TypeError("a panel takes its alt text, and then a function that draws on the axes")
        if not self.height > 0:
            raise ValueError(f"a panel's height must be positive, not {self.height}")


class Canvas(FigureCanvasBase):
    """A panel drawn on a figure of its own."""

    def __init__(self, panel: Panel, layout: Literal["constrained"] | None = None) -> None:
        super().__init__(Figure((WIDTH / 72, panel.height / 72), dpi=72, layout=layout))
        self.renderer = Renderer(WIDTH, panel.height)
        self.ax = Stage(self.figure, 111)
        self.figure.add_axes(self.ax)
        # The title stands where Matplotlib would write the ticks' common factor or offset, such as 1e6.
        self.ax.yaxis.get_offset_text().set(x=-0.025, horizontalalignment="right")
        self.ax.yaxis.OFFSETTEXTPAD = rcParams["axes.titlepad"]
        panel.draw(self.ax)

    def get_renderer(self) -> Renderer:
        return self.renderer


def add_key(ax: Axes) -> None:
    """Name the labelled artists beneath the axes, in one row if they fit and otherwise in two columns."""
    handles, labels = ax.get_legend_handles_labels()
    if labels and ax.get_legend() is None:
        fits = sum(len(label) + 5 for label in labels) <= 60
        ax.figure.legend(handles, labels, loc="outside lower center", ncols=len(labels) if fits else 2)


def svg(panel: Panel, *layers: str) -> str:
    """Return layers of elements as one image in a page."""
    elements = "".join(f'<g aria-hidden="true">{layer}</g>' for layer in layers)
    box = f"0 0 {UNITS * WIDTH} {UNITS * panel.height:.0f}"
    return f'<svg role="img" aria-label="{html.escape(panel.alt)}" viewBox="{box}">{elements}</svg>'


def abreast(images: list[str]) -> str:
    """Return the panels' images, laid out."""
    return f'<div class="prml-panels mathjax_ignore">{"".join(images)}</div>'


@drawing()
def still(panel: Panel) -> str:
    """Return a panel as an image, with margins that fit its labels."""
    canvas = Canvas(panel, layout="constrained")
    add_key(canvas.ax)
    return svg(panel, canvas.renderer.render([canvas.figure]))


class Picture:
    """Panels and a caption, which a notebook displays."""

    def __init__(self, *panels: Panel, caption: str = "") -> None:
        if not all(isinstance(panel, Panel) for panel in panels):
            raise TypeError("each argument of a picture must be a Panel: wrap a drawing as Panel(alt, draw)")
        self.panels, self.caption = panels, caption
        # Drawing now lets an error stop the cell. IPython would only print one that came while displaying.
        self._images = [still(panel) for panel in panels]

    def __repr__(self) -> str:
        return "\n".join(f"[{panel.alt}]" for panel in self.panels)

    def _repr_html_(self) -> str:
        words = html.escape(self.caption).replace(" = ", "&nbsp;=&nbsp;")
        caption = f"<figcaption>{words}</figcaption>" if words else ""
        panels = abreast(self._images)
        return f'<figure class="prml-picture mathjax_ignore"><style>{CSS}</style>{panels}{caption}</figure>'
