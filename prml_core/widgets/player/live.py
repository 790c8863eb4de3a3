"""The player's face in JupyterLab: ipywidgets that refit on any value."""

import html
from typing import Any

import ipywidgets as widgets

from prml_core.plots.renderer.picture import CSS
from prml_core.widgets.player.run import STEP_MILLISECONDS, Animation, Control, Run


class LiveFace(widgets.VBox):
    """The controls, a caption and the panels. It opens at the last step, which shows the answer."""

    def __init__(self, name: str, animation: Animation, controls: dict[str, Control]) -> None:
        self.animation = animation
        self.parameters = {key: control.widget for key, control in controls.items()}
        self.run = self.fit()
        last = self.run.last
        self.play = widgets.Play(last, max=last, interval=STEP_MILLISECONDS, show_repeat=False)
        self.step = widgets.IntSlider(last, max=last, description="Step", readout=False, layout={"flex": "1"})
        self.caption, self.panels = widgets.HTML(), widgets.HTML()
        super().__init__(
            [
                widgets.HBox(list(self.parameters.values()), layout={"flex_flow": "row wrap"}),
                widgets.HBox([self.play, self.step]),
                self.caption,
                self.panels,
            ],
            layout={"max_width": "900px"},
        )
        self.add_class(f"prml-{name}")
        self.show()
        widgets.jslink((self.play, "value"), (self.step, "value"))
        self.step.observe(self.show, "value")
        for parameter in self.parameters.values():
            parameter.style.description_width = "initial"
            parameter.observe(self.refit, "value")

    def fit(self) -> Run:
        return self.animation(**{key: parameter.value for key, parameter in self.parameters.items()})

    def show(self, _change: Any = None) -> None:
        self.panels.value = f"<style>{CSS}</style>{self.run.html(self.step.value)}"
        self.caption.value = html.escape(self.run.captions[self.step.value])

    def refit(self, _change: Any = None) -> None:
        """Run the algorithm on the new values. A reader at the end stays at the end, to compare the two answers."""
        try:
            run = self.fit()
        except ValueError as error:
            # An exception in a callback would go to a log that the reader never sees.
            self.caption.value = f"<b>No fit for these values:</b> {html.escape(str(error))}"
            return
        step = run.last if self.step.value == self.run.last else min(self.step.value, run.last)
        self.run = run
        self.step.unobserve(self.show, "value")
        self.play.max = self.step.max = run.last
        self.play.value = self.step.value = step
        self.step.observe(self.show, "value")
        self.show()
