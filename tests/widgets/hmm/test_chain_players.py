import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.special import logsumexp

from prml_core.hmm import HMM, Categorical, Gaussian, fit
from prml_core.hmm.enumeration import log_joint_of_paths
from prml_core.widgets import em_gamma_xi
from prml_core.widgets.filtering import filtering
from prml_core.widgets.forward_backward import forward_backward, log_betas
from prml_core.widgets.hmm.chain import log_alphas, three_levels, with_stay
from prml_core.widgets.hmm.sampling import sampling
from prml_core.widgets.hmm.scaling import scaling
from prml_core.widgets.hmm.summing_out import summing_out
from prml_core.widgets.player import signed
from prml_core.widgets.player.static import film
from prml_core.widgets.viterbi import survivors, viterbi

pytestmark = pytest.mark.filterwarnings("error")

MODEL, X = three_levels()
LEFT_TO_RIGHT = HMM([1, 0, 0], [[0.6, 0.4, 0], [0, 0.7, 0.3], [0, 0, 1]], Categorical([[1, 0], [0.3, 0.7], [0.5, 0.5]]))
INFERENCE = [forward_backward, viterbi, filtering, scaling]


def first_panels(player):
    """Draw every panel at every step, and return the frames of the first."""
    return film(player.face.run)["panels"][0]["frames"]


@pytest.mark.parametrize("make", [*INFERENCE, sampling])
def test_the_first_panel_changes_at_every_step(make):
    frames = first_panels(make())
    assert len(set(frames)) == len(frames) > 1


@pytest.mark.parametrize("make", INFERENCE)
@pytest.mark.parametrize("symbols", [[0], [0, np.nan, 1, 0]])
def test_a_readers_model_may_have_zeros_gaps_and_one_step(make, symbols):
    assert "nan" not in "".join(first_panels(make(LEFT_TO_RIGHT, symbols)))


def test_sampling_takes_a_readers_model():
    assert len(first_panels(sampling(LEFT_TO_RIGHT, 5))) == len(first_panels(sampling(MODEL, 5, stays=[0.5]))) == 5


def test_summing_out_piles_the_paths_up_to_gamma():
    player, ax = summing_out(MODEL, X[:3]), Figure().add_subplot()
    run = player.face.run
    run.panels[1].move(ax, run.last)
    np.testing.assert_allclose([pile.get_xy()[:, 0].max() for pile in ax.patches], MODEL.smooth(X[:3]).gamma[1])
    assert [frame.count("<path") for frame in first_panels(player)] == list(range(3, 28, 3))


def test_summing_out_refuses_too_many_paths_and_what_is_no_model():
    with pytest.raises(ValueError, match="256 paths"):
        summing_out(MODEL, X)
    with pytest.raises(TypeError, match="must be an HMM"):
        summing_out(X, MODEL)


def test_the_messages_multiply_to_the_sum_over_paths():
    paths = log_joint_of_paths(MODEL, X[:4])
    through = [logsumexp(np.moveaxis(paths, n, 0).reshape(3, -1), axis=1) for n in range(4)]
    np.testing.assert_allclose(log_alphas(MODEL, X[:4]) + log_betas(MODEL, X[:4]), through)


def test_each_survivor_is_the_best_of_all_paths_into_its_state():
    paths = log_joint_of_paths(MODEL, X[:5])
    for k, path in survivors(MODEL, X)[4].items():
        np.testing.assert_allclose([paths[tuple(path.states)], path.log_probability], paths[..., k].max())


def test_changing_the_stay_keeps_zeros_and_absorbing_states():
    np.testing.assert_allclose(with_stay(LEFT_TO_RIGHT, 0.9).A, [[0.9, 0.1, 0], [0, 0.9, 0.1], [0, 0, 1]])


@pytest.mark.parametrize("make", INFERENCE)
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": MODEL}, "both a model"),
        ({"model": MODEL, "X": np.zeros(61)}, "at most 60 steps"),
        ({"model": LEFT_TO_RIGHT, "X": [1, 0]}, "impossible"),
        ({"model": HMM(np.eye(7)[0], np.eye(7), Gaussian(np.arange(7), np.ones(7))), "X": X}, "1 and 6 states"),
        ({"stays": [1.5]}, "between 0 and 1"),
    ],
)
def test_what_cannot_be_drawn_is_refused(make, arguments, message):
    with pytest.raises(ValueError, match=message):
        make(**arguments)


def test_swapped_arguments_are_explained():
    with pytest.raises(TypeError, match="must be an HMM"):
        viterbi(X, MODEL)


def test_the_scales_add_up_to_the_sum_over_all_paths():
    assert scaling(MODEL, X).face.run.captions[-1].endswith(signed(logsumexp(log_joint_of_paths(MODEL, X))))


def test_players_read_columns_as_the_model_does():
    frame = pd.DataFrame({"wait": pd.to_timedelta(X + 2, "min"), "size": X[::-1]})
    model, coarse = fit(frame, 1).model, frame.astype({"wait": "m8[s]"})
    assert viterbi(model, coarse).face.run.captions == viterbi(model, frame).face.run.captions
    with pytest.raises(ValueError, match="in that order"):
        viterbi(model, frame[["size", "wait"]])
    with pytest.raises(ValueError, match="number of sequences"):
        viterbi(model, [frame, frame])


def test_em_says_when_it_ends_on_a_spike():
    assert "spike" in em_gamma_xi(np.r_[X, X + 0.05, -999], states=[2], starts=[0]).face.run.captions[-1]
