"""Time prml_core.gp beside scikit-learn's Gaussian process on one core, by CPU time.

    python -m tests.benchmarks.gp [--draw N]

Each draw has its own sizes and data. It exits 1 if a fit is under twice as fast, or ends a nat lower.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

import argparse
import sys
import warnings
from functools import partial

import numpy as np
from sklearn.datasets import make_friedman1
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from prml_core.gp import GPRegressor
from tests.benchmarks.timing import compare, timed

# Columns, rows and data sets.
WORK = [(1, 200, 4), (5, 200, 3), (1, 1000, 1), (10, 500, 1), (2, 2000, 1)]
NEW_INPUTS = 2000


def trial(D, N, rng):
    """Return both times for a fit, both for predictions with error bars, and our lead in nats."""
    if D >= 5:
        X, t = make_friedman1(N, D, noise=1.0, random_state=rng.integers(2**30))
    else:
        X = rng.uniform(-10, 10, (N, D))
        t = rng.normal(np.sinc(np.linalg.norm(X, axis=1) / np.pi), 0.1)
    X, t = (X - X.mean(axis=0)) / X.std(axis=0), (t - t.mean()) / t.std()  # The units that suit scikit-learn.
    ours, theirs = models = (
        GPRegressor(progress=False),
        GaussianProcessRegressor(ConstantKernel() * RBF(np.ones(D)) + WhiteKernel()),
    )
    fits, new = [timed(partial(model.fit, X, t))[0] for model in models], rng.uniform(-1.7, 1.7, (NEW_INPUTS, D))
    predictions = [timed(partial(model.predict, new, return_std=True))[0] for model in models]
    return *fits, *predictions, ours.log_evidence_ - theirs.log_marginal_likelihood_value_


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--draw", type=int, default=0, help="0 has round sizes")
    draw = parser.parse_args().draw
    warnings.filterwarnings("ignore", module="sklearn")
    rng, outcomes = np.random.default_rng(draw), []
    for D, rows, count in WORK:
        N = round(rows * rng.uniform(1, 1.4)) if draw else rows
        *times, lead = np.mean([trial(D, N, rng) for _ in range(count)], axis=0)
        outcomes.append(compare(f"fit D = {D}, N = {N:,}", *times[:2], 2, f"lead {lead:+.1f}", lead > -1))
        outcomes.append(compare(f"predict D = {D}, N = {N:,}", *times[2:], 1))
    sys.exit(not all(outcomes))
