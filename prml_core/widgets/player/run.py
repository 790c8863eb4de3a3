"""What an animation hands to the player: its controls, and a run for any of their values."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from ipywidgets import ValueWidget

from prml_core.plots import MovingPanel
from prml_core.plots.axes import true_minus
from prml_core.plots.renderer.picture import abreast, svg
from prml_core.plots.renderer.reel import Reel

T = TypeVar("T")

STEP_MILLISECONDS = 300


@dataclass(frozen=True)
class Control:
    """A parameter: the widget that sets it in JupyterLab, and the values on offer where there is no kernel."""

    widget: ValueWidget
    presets: Sequence[Any]

    def __post_init__(self) -> None:
        if not (hasattr(self.widget, "value") and hasattr(self.widget, "description")):
            raise TypeError(f"a control needs an ipywidget with a value and a description, not {self.widget!r}")
        middle(self.presets)  # raises if there is none


@dataclass(frozen=True)
class Run:
    """One run of an algorithm, ready to draw: its panels, and a line of text for each step."""

    panels: Sequence[MovingPanel]
    captions: Sequence[str]

    def __post_init__(self) -> None:
        if isinstance(self.captions, str) or len(self.captions) == 0:
            raise ValueError(f"a run needs a sequence of captions, one for each step, not {self.captions!r}")
        if not all(isinstance(panel, MovingPanel) for panel in self.panels):
            raise TypeError("each panel of a run must be a MovingPanel")
        object.__setattr__(self, "panels", [replace(panel, n_steps=len(self.captions)) for panel in self.panels])

    @property
    def last(self) -> int:
        return len(self.captions) - 1

    @cached_property
    def reels(self) -> list[Reel]:
        return [Reel(panel) for panel in self.panels]

    def html(self, step: int) -> str:
        """Return the panels at one step."""
        return abreast([svg(reel.panel, reel.background, reel.frame(step)) for reel in self.reels])


Animation = Callable[..., Run]


def spread(iterations: int, frames: int) -> np.ndarray:
    """Choose which iterations to draw: all if they are few, and otherwise the first few and then ever wider strides."""
    chosen = list(range(min(iterations, 2)))
    for remaining in range(min(iterations, frames) - 2, 0, -1):
        ratio = ((iterations - 1) / chosen[-1]) ** (1 / remaining)
        chosen.append(max(chosen[-1] + 1, round(chosen[-1] * ratio)))
    return np.array(chosen)


def signed(value: float) -> str:
    """Return a number to one decimal place, with a true minus sign."""
    return true_minus(f"{value:z.1f}")


def ending(converged: bool) -> str:
    """Return what to add to the last caption of a run."""
    return "" if converged else " (stopped before converging)"


def middle(presets: Sequence[T]) -> T:
    """Return the preset at which a control starts."""
    if not isinstance(presets, Sized) or len(presets) == 0:
        raise ValueError(f"a control needs a sequence of at least one preset value, not {presets!r}")
    return list(presets)[len(presets) // 2]
