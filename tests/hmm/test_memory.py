"""A job that is too large is refused before it takes any memory, with about the figure that it would have taken."""

import re
import tracemalloc
from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest

from prml_core.hmm import Categorical, DiagonalGaussian, Poisson, baum_welch, fit
from prml_core.numerics import checks
from tests.hmm.examples import sticky, with_gaps

N, K = 9000, 40
LEVELS, COUNTS = sticky(DiagonalGaussian(np.arange(K), np.ones(K))), sticky(Poisson(np.arange(K) + 1))
X, states = LEVELS.sample(N)
BRIEF = {"max_iter": 2, "tol": None}
JOBS = {
    "likelihood": partial(LEVELS.log_likelihood, X),
    "smoothing": partial(LEVELS.smooth, X),
    "gaps": partial(LEVELS.log_likelihood, with_gaps(X, 0.1, np.random.default_rng(0))),
    "known states": partial(LEVELS.viterbi, X, known_states=states),
    "counts": partial(COUNTS.filter, states),
    "paths": partial(LEVELS.sample_posterior, X, n_paths=100),
    "sample": partial(LEVELS.sample, 10**5),
    "forecast": partial(LEVELS.forecast, [0], horizon=10**6),
    "EM": partial(baum_welch, LEVELS, X, **BRIEF),
    "fit": partial(fit, X, K, DiagonalGaussian, n_starts=2, **BRIEF),
    "fit to symbols": partial(fit, states, 2, Categorical, n_starts=2, **BRIEF),
    "wide fit": partial(fit, np.random.default_rng(0).normal(size=(20, 200)), 2, n_starts=2, **BRIEF),
}


@contextmanager
def traced():
    tracemalloc.start()
    try:
        yield lambda: tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.filterwarnings("ignore::prml_core.hmm.SpikeWarning")
@pytest.mark.parametrize("job", JOBS)
def test_a_refusal_comes_first_and_its_figure_is_true(job, monkeypatch):
    JOBS[job]()  # Compile first.
    with traced() as peak:
        JOBS[job]()
        needed = peak()
    monkeypatch.setattr(checks, "MAX_BYTES", 0.7 * needed)
    with traced() as peak:
        with pytest.raises(MemoryError) as refusal:
            JOBS[job]()
        assert peak() < 0.2 * needed
    stated = 1e6 * float(re.search(r"would take (\S+) MB", str(refusal.value))[1])
    assert stated == pytest.approx(needed, rel=0.3)


def test_xi_is_refused_where_its_sum_is_not():
    posterior = sticky(Poisson(np.ones(100))).smooth(np.zeros(54_000))
    with pytest.raises(ValueError, match=r"xi .* would take 4\.\d+ GB .* xi_sum"):
        _ = posterior.xi


def test_memory_follows_the_symbols_that_occur():
    job = partial(fit, np.random.default_rng(0).choice([3, 404, 10**7], 300), 2, Categorical, **BRIEF)
    job()
    with traced() as peak:
        job()
        assert peak() < 1e6
