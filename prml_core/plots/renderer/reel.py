"""Panels that move: the axes are drawn once, and each frame holds only what changes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from prml_core.plots.renderer.picture import WIDTH, Canvas, Panel, add_key
from prml_core.plots.style import drawing

# Margins in points. Fixed ones keep the axes still from one run to the next, and are much quicker than fitted ones.
LEFT, BOTTOM, RIGHT, TOP = 58, 38, 12, 24


@dataclass(frozen=True)
class MovingPanel(Panel):
    """A panel whose `draw` sets the limits and adds what stands still, and whose `move(ax, step)` adds the rest."""

    move: Callable[[Axes, int], object] = field(kw_only=True)
    n_steps: int | None = field(default=None, kw_only=True)  # a `Run` fills this in

    def at(self, step: int, title: str = "") -> Panel:
        """Return one step as a still panel. A title replaces the panel's own, and opens its alt text.

        In a run, a negative step counts from the end.
        """
        if self.n_steps is not None:
            if not -self.n_steps <= step < self.n_steps:
                raise IndexError(f"the run has steps 0 to {self.n_steps - 1}, not {step}")
            step %= self.n_steps

        def draw(ax: Axes) -> None:
            self.set_stage(ax)
            self.move(ax, step)
            if title:
                ax.set_title(title, parse_math=False)

        return Panel(f"{title}. {self.alt}" if title else self.alt, draw, self.height)

    def set_stage(self, ax: Axes) -> None:
        """Draw what stands still, and fix the limits."""
        self.draw(ax)
        ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())


class Reel:
    """The SVG elements of a moving panel: one background, and a frame for any step."""

    @drawing()
    def __init__(self, panel: MovingPanel) -> None:
        self.panel = panel
        self._canvas = Canvas(Panel(panel.alt, panel.set_stage, panel.height))
        self._canvas.ax.fixed = True
        self._standing = set(self._canvas.ax.get_children())
        with self._artists(0):
            add_key(self._canvas.ax)
        figure = self._canvas.figure
        key = sum(legend.get_window_extent().height for legend in figure.legends)
        figure.subplots_adjust(LEFT / WIDTH, (BOTTOM + key) / panel.height, 1 - RIGHT / WIDTH, 1 - TOP / panel.height)
        self.background = self._canvas.renderer.render([figure])
        if overhang := _overhang(self._canvas.ax):
            figure.subplots_adjust(left=min((LEFT + overhang) / WIDTH, 0.5))
            self.background = self._canvas.renderer.render([figure])

    @drawing()
    def frames(self, steps: Iterable[int]) -> list[str]:
        """Return the elements that go over the background at each of these steps."""
        frames = []
        for step in steps:
            with self._artists(step) as artists:
                frames.append(self._canvas.renderer.render(sorted(artists, key=Artist.get_zorder)))
        return frames

    def frame(self, step: int) -> str:
        return self.frames([step])[0]

    @contextmanager
    def _artists(self, step: int) -> Iterator[list[Artist]]:
        """Put the artists of one step on the axes, and take them off again even if it fails."""
        ax = self._canvas.ax

        def moving() -> list[Artist]:
            return [artist for artist in ax.get_children() if artist not in self._standing]

        try:
            ax.set_prop_cycle(None)
            self.panel.move(ax, step)
            yield moving()
        finally:
            for artist in moving():
                artist.remove()


def _overhang(ax: Axes) -> float:
    """Return how far, in points, the words of a y axis that has been drawn stick out of the panel's left edge."""
    texts = [ax.yaxis.label, ax.yaxis.get_offset_text()] if ax.axison and ax.yaxis.get_visible() else []
    return max([0, *(-text.get_window_extent().x0 for text in texts if text.get_text())])
