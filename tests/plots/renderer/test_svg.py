"""The renderer's output, read back as XML. tests/browser/test_renderer.py compares its pixels with Matplotlib's."""

import gc
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from prml_core.plots import BLUE, INK, PAPER, MovingPanel, Panel, Picture
from prml_core.plots.axes import label_as_text
from prml_core.plots.renderer.picture import still
from prml_core.plots.renderer.reel import BOTTOM, LEFT, Reel
from prml_core.plots.renderer.svg import Renderer, outline
from prml_core.plots.style import drawing


def drawn(draw, alt="A test."):
    return ElementTree.fromstring(still(Panel(alt, draw)))


def texts(image):
    return [text.text for text in image.iter("text")]


def test_outline_is_relative_and_returns_to_the_start_after_closing():
    vertices = [(1, 1), (4, 1), (6, 2), (6, 5), (0, 0), (2, 3), (np.nan, 0), (7, 7), (8, 9)]
    closed = Path(vertices[:6], [Path.MOVETO, Path.LINETO, Path.CURVE3, Path.CURVE3, Path.CLOSEPOLY, Path.MOVETO])
    assert outline(closed, Affine2D()) == "m1 1l3 0q2 1 2 4zm1 2"
    assert outline(Path(vertices[5:]), Affine2D()) == "m2 3m5 4l1 2"


def test_outline_returns_from_far_away_by_an_absolute_step():
    assert outline(Path([(1, 1), (2, 1e9), (3, 5), (4, 7)]), Affine2D()) == "m1 1l1 999999999L3 5l1 2"


def test_ink_and_paper_follow_the_theme_and_other_colours_stay():
    def draw(ax):
        ax.set_axis_off()
        ax.plot([0], [0], "s", markerfacecolor=PAPER, markeredgecolor=INK)
        ax.plot([0, 1], color=BLUE, alpha=0.5)

    marker, line = drawn(draw).iter("path")
    assert (marker.get("fill"), marker.get("stroke")) == ("var(--paper)", "currentColor")
    assert (line.get("stroke"), line.get("stroke-opacity")) == (BLUE, "0.50")


@pytest.mark.parametrize("label", ["<script>alert(1)</script>", "$x_1", "$x_1$", 'a "b" & c'])
def test_a_readers_words_stay_text(label):
    image = drawn(lambda ax: label_as_text(ax, label, "y"), alt=label)
    assert label in texts(image)
    assert image.get("aria-label") == label


def test_a_script_that_matplotlib_has_no_font_for_is_left_to_the_browser(recwarn):
    assert "时间" in texts(drawn(lambda ax: label_as_text(ax, "时间", "y")))
    assert not recwarn


def test_the_title_of_a_step_stays_text():
    panel = MovingPanel("A test.", lambda ax: None, move=lambda ax, step: None)
    assert "$5 or $6" in texts(ElementTree.fromstring(still(panel.at(0, "$5 or $6"))))


def test_labelled_artists_get_one_key():
    def draw(ax, own_legend):
        ax.plot([0, 1], label="rising")
        if own_legend:
            ax.legend()

    assert [texts(drawn(lambda ax, own=own: draw(ax, own))).count("rising") for own in (False, True)] == [1, 1]


def test_picture_draws_at_once_so_that_an_error_stops_the_cell():
    with pytest.raises(ZeroDivisionError):
        Picture(Panel("Broken.", lambda ax: 1 / 0))


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: Picture(print), TypeError, "must be a Panel"),
        (lambda: Panel(print, "A test."), TypeError, "alt text, and then a function"),
        (lambda: Panel("A test.", print, height=0), ValueError, "must be positive"),
    ],
)
def test_misuse_is_explained(make, error, cause):
    with pytest.raises(error, match=cause):
        make()


def test_picture_has_no_ids_and_escapes_its_caption():
    picture = Picture(Panel("A line.", lambda ax: ax.plot([0, 1], "o-")), caption="a < b")
    assert " id=" not in picture._repr_html_()
    assert "a &lt; b" in picture._repr_html_()
    assert repr(picture) == "[A line.]"


def test_mathjax_is_kept_from_a_captions_dollar_signs():
    page = Picture(Panel("A line.", lambda ax: None), caption="from $5 to $6")._repr_html_()
    assert "mathjax_ignore" in page.partition(">")[0]


def test_a_failed_frame_leaves_nothing_behind():
    def move(ax, step):
        ax.plot([0, 1])
        ax.text(0, 0, f"{1 / (1 - step)}")

    reel = Reel(MovingPanel("A test.", lambda ax: None, move=move))
    before = reel.frame(2)
    with pytest.raises(ZeroDivisionError):
        reel.frame(1)
    assert reel.frame(2) == before
    assert gc.isenabled()


def test_a_frame_is_what_ordinary_axes_would_draw():
    def move(ax, step):
        ax.fill([-1, 2, 0.5], [0, 0, 2])
        ax.scatter([0.2, 0.4], [0.5, 3], s=[20, 60], edgecolors="none")
        ax.plot([0, 5], [0, 5], "o-")

    panel = MovingPanel("A test.", lambda ax: ax.set(xlim=(0, 1), ylim=(0, 1)), move=move)
    with drawing():
        ax = Figure((5, 280 / 72), dpi=72).add_axes((LEFT / 360, BOTTOM / 280, 290 / 360, 218 / 280))
        panel.at(0).draw(ax)
        expected = Renderer(360, 280).render([*ax.patches, *ax.collections, *ax.lines])
    assert Reel(panel).frame(0) == expected


def test_frames_hold_only_what_moves_and_do_not_depend_on_their_order():
    def move(ax, step):
        ax.plot([0, 1], [0, 10 * step], label="moving")

    reel = Reel(MovingPanel("A test.", lambda ax: ax.set(title="Standing", xlim=(0, 1)), move=move))
    first, second, first_again = reel.frame(1), reel.frame(2), reel.frame(1)
    assert first == first_again != second
    assert first.count("<path") == 1
    assert {"Standing", "moving"} <= set(texts(ElementTree.fromstring(f"<g>{reel.background}</g>")))


@pytest.mark.parametrize("limits", [(0, 1e-12), (1e6, 1e6 + 1), (-6e5, 0), (-1e-3, 1e-3), (1.2345, 1.2345 + 1e-7)])
def test_the_scale_of_any_units_can_be_read(limits):
    axes = []

    def draw(ax):
        ax.set(title="A title", ylabel="y", ylim=limits)
        axes.append(ax)

    panel = MovingPanel("A test.", draw, move=lambda ax, step: None)
    Reel(panel)
    still(panel.at(0))
    for ax in axes:
        label, offset = ax.yaxis.label, ax.yaxis.get_offset_text()
        assert label.get_window_extent().x0 > -0.5
        if offset.get_text():
            assert -0.5 < offset.get_window_extent().x0 < offset.get_window_extent().x1 < ax.bbox.x0
