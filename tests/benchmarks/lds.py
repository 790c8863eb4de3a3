"""Time prml_core.lds beside statsmodels' Kalman filter on one core, by CPU time.

    python -m tests.benchmarks.lds [--draw N]

statsmodels is timed at the quicker of its two filters, without its results objects. It has no EM for a general model,
so a whole update is set against its E step alone. Each draw has its own sizes and data. It exits 1 if a row is under
twice as fast, or disagrees.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

import argparse
import sys
from functools import partial

import numpy as np
from statsmodels.tsa.statespace import kalman_filter, kalman_smoother

from prml_core.lds import em
from tests.benchmarks.timing import compare, timed
from tests.lds.oracles import random_model, with_gaps

# States, columns, steps, and the share of values that are missing.
WORK = [(1, 1, 200, 0), (1, 1, 100_000, 0), (4, 2, 200, 0), (4, 2, 20_000, 0.1), (20, 10, 200, 0), (20, 10, 2000, 0.1)]
UPDATES = 10
MOMENTS = kalman_smoother.SMOOTHER_STATE | kalman_smoother.SMOOTHER_STATE_COV
OPTIONS = {
    "likelihood": {},
    "filter": {"conserve_memory": kalman_filter.MEMORY_NO_SMOOTHING | kalman_filter.MEMORY_NO_STD_FORECAST},
    "smoother": {"smoother_output": MOMENTS},
    "EM": {"smoother_output": MOMENTS | kalman_smoother.SMOOTHER_STATE_AUTOCOV},
}


def ours(job, model, X):
    if job == "likelihood":
        return model.log_likelihood(X)
    if job == "EM":
        return em(model, X, max_iter=UPDATES, tol=None).log_likelihoods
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--draw", type=int, default=0, help="0 has round sizes")
    draw = parser.parse_args().draw
    rng, outcomes = np.random.default_rng(draw), []
    for L, D, rows, share in WORK:
        N, model = round(rows * rng.uniform(1, 1.4)) if draw else rows, random_model(L, D, rng)
        X = with_gaps(model.sample(N, rng).X, share, draw)
        for job in OPTIONS:
            ours(job, model, X[:50])  # Loads the compiled code.
            our_time, answer = timed(partial(ours, job, model, X))
            times, answers = zip(*(timed(partial(theirs, job, peer)) for peer in peers(job, model, X)), strict=True)
            good = (np.diff(answer) > 0).all() if job == "EM" else np.allclose(answer, answers[0], atol=1e-5)
            name = f"{job} L = {L}, D = {D}, N = {N:,}{', gaps' if share else ''}"
            outcomes.append(compare(name, our_time / (UPDATES if job == "EM" else 1), min(times), 2, good=good))
    sys.exit(not all(outcomes))
