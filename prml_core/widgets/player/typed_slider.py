"""A slider whose value can be typed. The readout of ipywidgets' own would clamp a value to the range in silence."""

from contextlib import suppress
from typing import Any

import ipywidgets as widgets

SLIDERS = (widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider)


class TypedSlider(widgets.HBox):
    """A slider, and a box that follows it. The slider follows the box only to a value that it can take."""

    def __init__(self, slider: Any) -> None:
        self.slider, slider.readout = slider, False
        self.box = widgets.Text(f"{slider.value:g}", continuous_update=False, tooltip=slider.description)
        self.box.layout.width = "6em"
        super().__init__([slider, self.box])
        slider.observe(self.follow_slider, "value")
        self.box.observe(self.follow_box, "value")

    @property
    def value(self) -> float:
        """The value in the box. Raises ValueError, with the range, if the slider cannot take it."""
        slider, text = self.slider, self.box.value
        if text == f"{slider.value:g}":
            return slider.value
        low, high = slider.min, slider.max
        if isinstance(slider, widgets.FloatLogSlider):
            low, high = slider.base**low, slider.base**high
        whole = isinstance(slider, widgets.IntSlider)
        with suppress(ValueError):
            if float(f"{low:g}") <= (typed := int(text) if whole else float(text)) <= float(f"{high:g}"):
                return typed
        kind = "a whole number" if whole else "a number"
        raise ValueError(f"{slider.description} must be {kind} from {low:g} to {high:g}, not “{text}”")

    def follow_slider(self, _change: Any) -> None:
        self.box.value = f"{self.slider.value:g}"

    def follow_box(self, _change: Any) -> None:
        with suppress(ValueError):
            self.slider.value = self.value
