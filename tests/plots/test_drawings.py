"""What holds for the drawings of every part."""

import re

import numpy as np
import pytest

from prml_core.plots import Panel, axes
from prml_core.plots.renderer.picture import still
from tests.benchmarks.animations import drawings

LABEL = "<script> $x_1"
LABELLED = {name: draw for name, draw in drawings(8, LABEL).items() if LABEL in repr(draw.keywords)}


@pytest.mark.filterwarnings("ignore:constrained_layout")
@pytest.mark.parametrize("name", LABELLED)
def test_labels_stay_text(name):
    image = still(Panel("A test.", LABELLED[name]))
    assert "<script" not in image
    assert re.search(r"&lt;script&gt;.\$x_1", image)


def test_bars_stand_on_the_axis(ax):
    axes.draw_bars(ax, np.array([1, 2]), np.array([3, 5]))
    (bars,) = ax.collections[0].get_paths()
    inside = bars.contains_points([(1, 2.9), (1, 3.1), (1.5, 1), (2.3, 4.9)])
    assert inside.tolist() == [True, False, False, True]
    assert ax.get_ylim()[0] == 0
