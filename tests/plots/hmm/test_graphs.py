import numpy as np
from matplotlib.figure import Figure

from prml_core.plots import PURPLE, RED
from prml_core.plots.hmm import graphs
from prml_core.plots.hmm.messages import draw_underflow


def has_open_path(given):
    ax = Figure().add_subplot()
    graphs.draw_separation(ax, "1234", [("x", 0), ("x", 1)], [("x", 3)], given)
    return any(line.get_color() == PURPLE for line in ax.lines)


def test_a_path_climbs_to_the_states_and_comes_down_again():
    assert graphs.path_between(("x", 2), ("x", 1)) == [("x", 2), ("z", 2), ("z", 1), ("x", 1)]
    assert graphs.path_between(("z", 0), ("x", 0)) == [("z", 0), ("x", 0)]


def test_only_a_state_on_every_path_separates():
    assert not has_open_path([("z", 1)])
    assert has_open_path([("z", 0)])
    assert has_open_path([("x", 2)])


def test_underflow_is_marked_where_it_begins_and_only_if_it_happens():
    for computed, marked in ([1, 1e-300, 0, 0], [3]), ([1, 0.5, 0.2, 0.1], []):
        ax = Figure().add_subplot()
        draw_underflow(ax, np.zeros(4), np.array(computed))
        assert [x for line in ax.lines if line.get_color() == RED for x in line.get_xdata()] == marked
