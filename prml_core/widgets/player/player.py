"""The player: one animation with two faces."""

from typing import Any

from prml_core.site import is_static
from prml_core.widgets.player.live import LiveFace
from prml_core.widgets.player.run import Animation, Control, Run
from prml_core.widgets.player.static import static_face


class Player:
    """Shows an animation, which takes one keyword argument for each of the controls."""

    def __init__(self, name: str, animation: Animation, **controls: Control) -> None:
        for key, control in controls.items():
            if not isinstance(control, Control):
                raise TypeError(f"{key} must be a Control(widget, presets), not {type(control).__name__}")
        self.name, self.animation, self.controls = name, animation, controls
        # Making the face now lets an error stop the cell. IPython would only print one that came while displaying.
        self.face = self.to_html() if is_static() else LiveFace(name, animation, controls)

    def run(self, **values: Any) -> Run:
        """Return the run for these values, and for the controls' present values where none is given."""
        return self.animation(**{name: control.widget.value for name, control in self.controls.items()} | values)

    def to_html(self) -> str:
        """Return the player with all its presets, as HTML that needs no kernel, network or other file."""
        return static_face(self.name, self.animation, self.controls)

    def __repr__(self) -> str:
        return f"[The animation {self.name}. Run this cell to play it.]"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        bundle = {"text/html": self.face} if isinstance(self.face, str) else self.face._repr_mimebundle_()
        return bundle | {"text/plain": repr(self)}
