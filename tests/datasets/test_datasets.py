import numpy as np
import pytest

from prml_core import datasets


def test_real_data_have_their_published_sizes():
    assert [part.shape for part in datasets.motorcycle()] == [(133, 1), (133,)]
    assert [part.shape for part in datasets.ripley()] == [(250, 2), (250,)]
    assert np.bincount(datasets.ripley("test")[1]).tolist() == [500, 500]
    assert datasets.nile()[0].tolist() == list(range(1871, 1971))
    assert len(datasets.opticks()) == 50_000
    assert set(datasets.opticks()) <= set("abcdefghijklmnopqrstuvwxyz ")


def test_old_faithful_has_waiting_times_and_then_durations():
    waiting, duration = datasets.old_faithful().T
    assert len(waiting) == 299
    assert duration.max() < 6 < 40 < waiting.min()


def test_noisy_sinc_is_seeded_and_has_the_noise_asked_for():
    X, t = datasets.noisy_sinc(N=4000, noise=0.3, seed=1)
    assert np.std(t - np.sin(X[:, 0]) / X[:, 0]) == pytest.approx(0.3, rel=0.05)
    assert np.array_equal(t, datasets.noisy_sinc(4000, 0.3, seed=1)[1])
    assert not np.array_equal(t, datasets.noisy_sinc(4000, 0.3, seed=2)[1])


@pytest.mark.parametrize("stay", [0.9, 0.4])
def test_three_gaussians_follow_their_model(stay):
    X, states = datasets.three_gaussians(N=20_000, stay=stay)
    means = [X[states == k].mean(axis=0) for k in range(3)]
    assert np.mean(states[1:] == states[:-1]) == pytest.approx(stay, abs=0.015)
    np.testing.assert_allclose(means, datasets.three_gaussian_hmm().emission.means, atol=0.01)


def test_curves_take_a_vector_or_a_column():
    np.testing.assert_allclose(datasets.sine([0.25, 0.75]), [1, -1])
    np.testing.assert_allclose(datasets.sinc([[0], [np.pi / 2]]), [1, 2 / np.pi])


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match=r"shape \(N,\) or \(N, 1\)"):
        datasets.sinc(np.eye(2))
    with pytest.raises(ValueError, match="N must be an integer"):
        datasets.noisy_sinc(N=2.5)
    with pytest.raises(ValueError, match="noise is a standard deviation"):
        datasets.noisy_sine(noise=-1)
    with pytest.raises(ValueError, match="stay is a probability"):
        datasets.three_gaussians(stay=1.5)
    with pytest.raises(ValueError, match="'train' or 'test'"):
        datasets.ripley("validation")


def test_the_scattered_generators_have_their_curves_and_their_noise():
    x, t = datasets.noisy_line(5000)
    assert np.polyfit(x[:, 0], t, 1) == pytest.approx([0.5, -0.3], abs=0.02)
    X, t = datasets.three_inputs(5000, noise=0.2, blur=0.05)
    parts = np.array([t - np.sin(2 * np.pi * X[:, 0]), X[:, 0], X[:, 1] - X[:, 0], X[:, 2]])
    assert parts.std(axis=1) == pytest.approx([0.2, 12**-0.5, 0.05, 12**-0.5], rel=0.05)
    assert np.corrcoef(parts) == pytest.approx(np.eye(4), abs=0.05)
