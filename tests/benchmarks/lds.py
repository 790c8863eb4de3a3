"""Time prml_core.lds beside statsmodels' Kalman filter on one core, by CPU time.

    python -m tests.benchmarks.lds [--draw N] [speed] [scale]

statsmodels is timed at the quicker of its two filters, without its results objects. It has no EM for a general model,
so a whole update is set against its E step alone. Each draw has its own sizes and data. It exits 1 if a row is under
twice as fast or disagrees, or if ten times the steps take over eleven times the memory.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

import argparse
import sys
from functools import partial

import numpy as np
from statsmodels.tsa.statespace import kalman_filter, kalman_smoother

from prml_core.lds import em
from tests.benchmarks.timing import compare, peak_mib, report, timed
from tests.lds.oracles import random_model, with_gaps

# States, columns, steps, and the share of values that are missing.
WORK = [
    (1, 1, 200, 0),
    (1, 1, 100_000, 0),
    (4, 2, 200, 0),
    (4, 2, 20_000, 0),
    (4, 2, 20_000, 0.1),
    (8, 4, 5000, 0.1),
    (20, 10, 200, 0),
    (20, 10, 5000, 0),
    (20, 10, 2000, 0.1),
]
UPDATES = 10
MOMENTS = kalman_smoother.SMOOTHER_STATE | kalman_smoother.SMOOTHER_STATE_COV
OPTIONS = {
    "likelihood": {},
    "filter": {"conserve_memory": kalman_filter.MEMORY_NO_SMOOTHING | kalman_filter.MEMORY_NO_STD_FORECAST},
    "smoother": {"smoother_output": MOMENTS},
    "EM": {"smoother_output": MOMENTS | kalman_smoother.SMOOTHER_STATE_AUTOCOV},
}


def ours(job, model, X, updates=UPDATES):
    if job == "likelihood":
        return model.log_likelihood(X)
    if job == "EM":
        return em(model, X, max_iter=updates, tol=None).log_likelihoods
    return (model.filter(X) if job == "filter" else model.smooth(X)).covariances


def theirs(job, peer):
    if job == "likelihood":
        return peer.loglike()
    filtered = peer._filter()
    return np.asarray(filtered.filtered_state_cov if job == "filter" else peer._smooth().smoothed_state_cov).T


def peers(job, model, X):
    for univariate in False, True:
        peer = kalman_smoother.KalmanSmoother(*model.C.shape, **OPTIONS[job])
        peer.bind(X.copy())
        peer["transition"], peer["state_cov"], peer["selection"] = model.A, model.Gamma, np.eye(len(model.A))
        peer["design"], peer["obs_cov"] = model.C, model.Sigma
        peer.initialize_known(model.mu0.copy(), model.P0.copy())
        peer.filter_univariate = univariate
        yield peer


def problem(L, D, N, share, rng):
    model = random_model(L, D, rng)
    X = with_gaps(model.sample(N, rng).X, share, rng)
    for job in OPTIONS:
        ours(job, model, X[:50])  # Loads the compiled code.
    return f"L = {L}, D = {D}, N = {N:,}{', gaps' if share else ''}", model, X


def speed(rng, resize):
    for L, D, N, share in WORK:
        name, model, X = problem(L, D, resize(N), share, rng)
        for job in OPTIONS:
            our_time, answer = timed(partial(ours, job, model, X))
            times, answers = zip(*(timed(partial(theirs, job, peer)) for peer in peers(job, model, X)), strict=True)
            good = (np.diff(answer) > 0).all() if job == "EM" else np.allclose(answer, answers[0], atol=1e-5)
            yield compare(f"{job} {name}", our_time / (UPDATES if job == "EM" else 1), min(times), 2, good=good)


def scale(rng, resize):
    """The memory beyond the data, at the usual size and ten times it. With gaps, no steps share a covariance."""
    for L, D, N, share in WORK:
        if share:
            name, model, X = problem(L, D, 10 * (N := resize(N)), share, rng)
            for job in OPTIONS:
                usual, large = (peak_mib(partial(ours, job, model, data, updates=2)) for data in (X[:N], X))
                yield report(
                    f"{job} {name}", f"{large:7.1f} MiB, {large / usual:4.1f} times a tenth's", large < 11 * usual
                )


if __name__ == "__main__":
    parts = {"speed": speed, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), help="the parts to run; all by default")
    parser.add_argument("--draw", type=int, default=0, help="0 has round sizes")
    options = parser.parse_args()
    rng = np.random.default_rng(options.draw)

    def resize(size):
        return round(size * rng.uniform(1, 1.4)) if options.draw else size

    outcomes = [outcome for part in options.parts for outcome in parts[part](rng, resize)]
    sys.exit(not all(outcomes))
