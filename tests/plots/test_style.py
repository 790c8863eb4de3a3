import matplotlib as mpl
import pytest
from ipywidgets import IntSlider
from matplotlib import style

from prml_core.plots import MovingPanel, Picture
from prml_core.widgets import Control, Player, Run


def parabola(ax):
    ax.plot([0, 1, 2], [0, 1, 4], "o-", label="x²")
    ax.set(title="A parabola", xlabel="x", ylabel="y")


def picture_and_player():
    panel = MovingPanel("A parabola.", parabola, move=lambda ax, step: ax.text(step, 1, "here"))
    player = Player("parabola", lambda n: Run([panel], ["one", "two"]), n=Control(IntSlider(1), (1,)))
    return Picture(panel.at(1))._repr_html_(), player.to_html()


@pytest.mark.parametrize(
    "own", ["dark_background", "ggplot", "classic", {"text.usetex": True, "figure.autolayout": True}]
)
def test_the_users_style_neither_shows_nor_is_lost(own):
    expected = picture_and_player()
    with style.context(own):
        before = mpl.rcParams.copy()
        assert picture_and_player() == expected
        assert dict.items(mpl.rcParams) == dict.items(before)
