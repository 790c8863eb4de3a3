import base64
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ipywidgets import FloatLogSlider, IntSlider

from prml_core.plots import MovingPanel, Panel
from prml_core.plots.renderer.picture import still
from prml_core.site.static import STATIC_FLAG
from prml_core.widgets import Control, Player, Run
from prml_core.widgets.player.run import spread
from prml_core.widgets.player.static import label_of
from prml_core.widgets.player.typed_slider import TypedSlider

WIDGET = "application/vnd.jupyter.widget-view+json"


def counting(to):
    if to == 9:
        raise ValueError("<nine> is too many")
    panel = MovingPanel("A count.", lambda ax: None, move=lambda ax, step: ax.text(0, 0, f"{step} of {to}"))
    return Run([panel], [f"<step {step}>" for step in range(to + 1)])


def counter(presets=(2, 4)):
    return Player("counter", counting, to=Control(IntSlider(4, description="<To>"), presets))


@given(st.integers(1, 20_000), st.integers(3, 60))
def test_spread_keeps_the_first_and_last_iterations_and_repeats_none(iterations, frames):
    chosen = spread(iterations, frames).tolist()
    assert chosen == sorted(set(chosen))
    assert (chosen[0], chosen[-1], len(chosen)) == (0, iterations - 1, min(iterations, frames))


def test_live_face_opens_at_the_end_and_follows_the_slider():
    face = counter().face
    assert "4 of 4" in face.panels.value
    face.step.value = 1
    assert "1 of 4" in face.panels.value
    assert face.caption.value == "&lt;step 1&gt;"


@pytest.mark.parametrize(("step", "to", "shown"), [(4, 7, 7), (4, 2, 2), (1, 7, 1), (3, 2, 2)])
def test_refit_keeps_the_readers_place(step, to, shown):
    face = counter().face
    face.step.value = step
    face.parameters["to"].value = to
    assert f"{shown} of {to}" in face.panels.value
    assert (face.step.value, face.play.value, face.step.max, face.play.max) == (shown, shown, to, to)


def test_failed_refit_is_explained_and_the_next_one_works():
    face = counter().face
    face.parameters["to"].value = 9
    face.step.value = 1
    assert "&lt;nine&gt; is too many" in face.caption.value
    assert face.panels.value == ""
    face.step.value = 4
    face.parameters["to"].value = 5
    assert face.caption.value == "&lt;step 5&gt;"


@pytest.mark.parametrize("typed", ["101", "-1", "2.5", "nan", "<b>", ""])
def test_a_typed_value_that_the_slider_cannot_take_is_refused_with_its_range(typed):
    face = counter().face
    face.sources["to"].box.value = typed
    assert "must be a whole number from 0 to 100" in face.caption.value
    assert (face.caption.value.count("<b>"), face.panels.value, face.parameters["to"].value) == (1, "", 4)
    face.sources["to"].box.value = "6"
    assert "6 of 6" in face.panels.value
    assert face.parameters["to"].value == 6


def test_a_logarithmic_slider_takes_its_range_in_values():
    typed = TypedSlider(FloatLogSlider(1, min=-1, max=2, description="Width"))
    typed.box.value = "50"
    assert typed.value == typed.slider.value == 50
    typed.box.value = "500"
    with pytest.raises(ValueError, match=r"Width must be a number from 0\.1 to 100"):
        _ = typed.value


def test_a_still_step_may_count_from_the_end_but_not_lie_beyond_it():
    (panel,) = counter().run().panels
    assert ">4 of 4<" in still(panel.at(-1))
    for step in 5, -6:
        with pytest.raises(IndexError, match="steps 0 to 4"):
            panel.at(step)


def test_static_face_holds_every_step_of_every_preset():
    page = counter().to_html()
    films = json.loads(gzip.decompress(base64.b64decode(re.search('data-films="(.*?)"', page)[1])))
    frames = {key: film["panels"][0]["frames"] for key, film in films.items()}
    assert {key: len(steps) for key, steps in frames.items()} == {"0": 3, "1": 5}
    assert "1 of 2" in frames["0"][1]
    assert "4 of 4" in page
    assert "<To>" not in page
    assert "<step" not in page


def test_the_build_gets_html_and_a_notebook_gets_widgets(monkeypatch):
    assert set(counter()._repr_mimebundle_()) == {"text/plain", WIDGET}
    monkeypatch.setenv(STATIC_FLAG, "1")
    assert set(counter()._repr_mimebundle_()) == {"text/plain", "text/html"}


def test_whole_presets_are_labelled_in_full():
    assert [label_of(preset) for preset in (1234, 1 / 3, "mean")] == ["1234", "0.333", "mean"]


def test_short_fractions_are_labelled_in_full():
    assert [label_of(preset) for preset in (0.9999, 1500.0, 1e-9, -2)] == ["0.9999", "1500", "1e−09", "−2"]


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: Player("counter", counting, to=IntSlider()), TypeError, "to must be a Control"),
        (lambda: Control(4, (2, 4)), TypeError, "needs an ipywidget"),
        (lambda: Run([Panel("Still.", print)], ["Step 0"]), TypeError, "MovingPanel"),
        (lambda: Run([], []), ValueError, "one for each step"),
    ],
)
def test_misuse_is_explained(make, error, cause):
    with pytest.raises(error, match=cause):
        make()


def test_the_chains_players_load_without_scikit_learn():
    code = "import sys, prml_core.widgets.viterbi; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_control_needs_a_preset():
    with pytest.raises(ValueError, match="at least one preset"):
        counter(presets=())


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[3] / "book/reference/animations.md").read_text(encoding="utf-8")
    *body, last_line = re.findall("```python\n(.*?)```", manual, re.DOTALL)[-1].splitlines()
    exec("\n".join(body), names := {})
    assert eval(last_line, names).run(rate=0.25).captions[2] == "Step 2: w = 0.250"
