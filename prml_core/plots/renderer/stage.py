"""Axes that spare Matplotlib the work which an animation does not need."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.patches import Rectangle
from matplotlib.transforms import IdentityTransform, Transform


class UnitSquare(Rectangle):
    """The backdrop of the axes. A `Rectangle` would work out its transform afresh for each artist that it clips."""

    def get_patch_transform(self) -> Transform:
        return IdentityTransform()


class Stage(Axes):
    """Once `fixed`, these axes take artists without measuring them for the limits, which costs more than drawing."""

    fixed = False

    def add_line(self, line: Any) -> Any:
        return self.add_artist(line) if self.fixed else super().add_line(line)

    def add_patch(self, p: Any) -> Any:
        return self.add_artist(p) if self.fixed else super().add_patch(p)

    def add_collection(self, collection: Collection, autolim: Any = True) -> Collection:
        return super().add_collection(collection, not self.fixed and autolim)

    def _gen_axes_patch(self) -> Rectangle:  # Matplotlib's hook for subclasses
        return UnitSquare((0, 0), 1, 1)
