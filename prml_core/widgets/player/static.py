"""The player's face on the static site: frames drawn beforehand, and a script that swaps them."""

import base64
import gzip
import html
import itertools
import json
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from prml_core.plots.axes import true_minus
from prml_core.plots.renderer import picture
from prml_core.widgets.player.run import STEP_MILLISECONDS, Animation, Control, Run

CSS = Path(__file__).with_name("player.css").read_text(encoding="utf-8")
SCRIPT = Path(__file__).with_name("player.js").read_text(encoding="utf-8")


def film(run: Run) -> dict[str, Any]:
    """Return every frame of a run. One panel's frames are kept together, since like next to like compresses best."""
    steps = range(len(run.captions))
    panels = [
        {"alt": reel.panel.alt, "background": reel.background, "frames": reel.frames(steps)} for reel in run.reels
    ]
    return {"captions": list(run.captions), "panels": panels}


def opening(control: Control) -> int:
    """Return the index of the preset that is shown first: the widget's value if that is one, or else the first."""
    return next((i for i, preset in enumerate(control.presets) if preset == control.widget.value), 0)


def label_of(preset: Any) -> str:
    """Return the text of a preset's button. Only a fraction of more than six digits is rounded."""
    if not isinstance(preset, Real):
        return str(preset)
    text = str(preset) if isinstance(preset, Integral) else f"{float(preset):g}"
    return true_minus(text if float(text) == preset else f"{float(preset):.3g}")


def choices(control: Control) -> str:
    """Return a control's presets as a labelled group of buttons."""
    label = html.escape(control.widget.description)
    texts = [label_of(preset) for preset in control.presets]
    buttons = "".join(
        f'<button type="button" aria-pressed="{json.dumps(i == opening(control))}">{html.escape(text)}</button>'
        for i, text in enumerate(texts)
    )
    return f'<div role="group" aria-label="{label}"{" hidden" * (len(texts) == 1)}><span>{label}</span>{buttons}</div>'


def static_face(name: str, animation: Animation, controls: dict[str, Control]) -> str:
    """Return the player as self-contained HTML. Until its script runs, and in print, it shows the last step."""
    runs = {}
    for choice in itertools.product(*(enumerate(control.presets) for control in controls.values())):
        values = {key: value for key, (_, value) in zip(controls, choice, strict=True)}
        runs[",".join(str(index) for index, _ in choice)] = animation(**values)
    first = runs[",".join(str(opening(control)) for control in controls.values())]
    films = json.dumps({key: film(run) for key, run in runs.items()}, separators=(",", ":"))
    return f"""<div class="prml-player mathjax_ignore" data-player="{html.escape(name)}"
 data-interval="{STEP_MILLISECONDS}" data-films="{base64.b64encode(gzip.compress(films.encode(), mtime=0)).decode()}">
<style>{picture.CSS}{CSS}</style>
<div class="prml-presets">{"".join(choices(control) for control in controls.values())}</div>
<div class="prml-transport">
<button type="button">Play</button>
<label>Step <input type="range" min="0" max="{first.last}" value="{first.last}" autocomplete="off"></label>
<p>{html.escape(first.captions[-1])}</p>
</div>
{first.html(first.last)}
<script>{SCRIPT}</script>
</div>"""
