"""Panels that move: the axes are drawn once, and each frame holds only what changes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from prml_core.plots.picture import WIDTH, Canvas, Panel, add_key
from prml_core.plots.style import STYLE

# Margins in points. Fixed ones keep the axes still from one run to the next, and are much quicker than fitted ones.
LEFT, BOTTOM, RIGHT, TOP = 58, 38, 12, 24


@dataclass(frozen=True)
class MovingPanel(Panel):
    """A panel whose `draw` sets the limits and adds what stands still, and whose `move(ax, step)` adds the rest."""

    move: Callable[[Axes, int], object] = field(kw_only=True)

    def at(self, step: int, title: str = "") -> Panel:
        """Return one step as a still panel. A title replaces the panel's own, and opens its alt text."""

        def draw(ax: Axes) -> None:
            self.set_stage(ax)
            self.move(ax, step)
            if title:
                ax.set_title(title)

        return Panel(f"{title}. {self.alt}" if title else self.alt, draw, self.height)

    def set_stage(self, ax: Axes) -> None:
        """Draw what stands still, and fix the limits."""
        self.draw(ax)
        ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())


class Reel:
    """The SVG elements of a moving panel: one background, and a frame for any step."""

    @rc_context(STYLE)
    def __init__(self, panel: MovingPanel) -> None:
        self.panel = panel
        self._canvas = Canvas(Panel(panel.alt, panel.set_stage, panel.height))
        with self._artists(0):
            add_key(self._canvas.ax)
        figure = self._canvas.figure
        key = sum(legend.get_window_extent().height for legend in figure.legends)
        figure.subplots_adjust(LEFT / WIDTH, (BOTTOM + key) / panel.height, 1 - RIGHT / WIDTH, 1 - TOP / panel.height)
        self.background = self._canvas.renderer.render([figure])

    @rc_context(STYLE)
    def frame(self, step: int) -> str:
        """Return the elements that go over the background at this step."""
        with self._artists(step) as artists:
            return self._canvas.renderer.render(sorted(artists, key=Artist.get_zorder))

    @contextmanager
    def _artists(self, step: int) -> Iterator[list[Artist]]:
        ax = self._canvas.ax
        standing = set(ax.get_children())
        ax.set_prop_cycle(None)
        self.panel.move(ax, step)
        moving = [artist for artist in ax.get_children() if artist not in standing]
        yield moving
        for artist in moving:
            artist.remove()
