"""The player's face in JupyterLab: ipywidgets that refit on any value."""

import gc
import html
from functools import cache
from typing import Any

import ipywidgets as widgets

from prml_core.plots.renderer.picture import CSS
from prml_core.widgets.player.run import STEP_MILLISECONDS, Animation, Control, Run
from prml_core.widgets.player.typed_slider import SLIDERS, TypedSlider


@cache
def shorten_collections() -> None:
    """Hide from the garbage collector what is loaded by now. Searching the libraries would stop a player for 0.3 s."""
    gc.freeze()


class LiveFace(widgets.VBox):
    """The controls, a caption and the panels. It opens at the last step, which shows the answer."""

    def __init__(self, name: str, animation: Animation, controls: dict[str, Control]) -> None:
        self.animation = animation
        self.parameters = {key: control.widget for key, control in controls.items()}
        self.sources = {key: TypedSlider(x) if isinstance(x, SLIDERS) else x for key, x in self.parameters.items()}
        self.run = self.fit()
        last = self.run.last
        self.play = widgets.Play(last, max=last, interval=STEP_MILLISECONDS, show_repeat=False)
        self.step = widgets.IntSlider(last, max=last, description="Step", readout=False, layout={"flex": "1"})
        self.caption, self.panels = widgets.HTML(), widgets.HTML()
        super().__init__(
            [
                widgets.HBox(list(self.sources.values()), layout={"flex_flow": "row wrap"}),
                widgets.HBox([self.play, self.step]),
                self.caption,
                self.panels,
            ],
            layout={"max_width": "900px"},
        )
        self.add_class(f"prml-{name}")
        self.show()
        shorten_collections()
        widgets.jslink((self.play, "value"), (self.step, "value"))
        self.step.observe(self.show, "value")
        for key, source in self.sources.items():
            self.parameters[key].style.description_width = "initial"
            (source.box if isinstance(source, TypedSlider) else source).observe(self.refit, "value")

    def fit(self) -> Run:
        return self.animation(**{key: source.value for key, source in self.sources.items()})

    def show(self, _change: Any = None) -> None:
        if not self.step.disabled:
            self.panels.value = f"<style>{CSS}</style>{self.run.html(self.step.value)}"
            self.caption.value = html.escape(self.run.captions[self.step.value])

    def refuse(self, error: ValueError) -> None:
        """Show why there is no fit, in place of the last one. Raised in a callback, an error would only be logged."""
        self.play.playing = False
        self.play.disabled = self.step.disabled = True
        self.panels.value = ""
        self.caption.value = f"<b>No fit for these values:</b> {html.escape(str(error))}"

    def refit(self, _change: Any = None) -> None:
        """Run the algorithm on the new values. A reader at the end stays at the end, to compare the two answers."""
        try:
            run = self.fit()
        except ValueError as error:
            self.refuse(error)
            return
        self.play.disabled = self.step.disabled = False
        step = run.last if self.step.value == self.run.last else min(self.step.value, run.last)
        self.run = run
        self.step.unobserve(self.show, "value")
        self.play.max = self.step.max = run.last
        self.play.value = self.step.value = step
        self.step.observe(self.show, "value")
        self.show()
