"""Time prml_core.mixtures beside scikit-learn on one core, by CPU time, and measure its memory.

    python -m tests.benchmarks.mixtures [--draw N]

For a whole fit scikit-learn is given ten starts, and a tolerance at which it comes near the summit. Each draw has its
own sizes and data. It exits 1 if a row is under twice as fast or has a worse answer, or if memory outgrows N.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

import argparse
import sys
import tracemalloc
import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from prml_core.mixtures import DiagonalGaussian, Gaussian, em, fit, k_means
from tests.benchmarks.timing import compare, report, timed
from tests.mixtures.oracles import random_mixture

# The kind of covariance, components, columns and rows.
WORK = [
    ("full", 2, 2, 100),
    ("full", 5, 2, 5000),
    ("full", 8, 8, 10_000),
    ("full", 5, 40, 3000),
    ("diag", 8, 8, 10_000),
]
FAMILIES = {"full": Gaussian, "diag": DiagonalGaussian}
UPDATES = 10


def trials(kind, model, X):
    """Yield each job's name, our call, scikit-learn's, and a function of both answers: our lead, and if it will do."""
    K, (means, spread) = len(model.pi), model.components.parameters.values()
    options = {"n_components": K, "covariance_type": kind, "random_state": 0}
    precisions = np.linalg.inv(spread) if kind == "full" else 1 / spread
    start = {"weights_init": model.pi, "means_init": means, "precisions_init": precisions}
    peer = GaussianMixture(**options, **start, init_params="random_from_data", max_iter=UPDATES, tol=0, reg_covar=0)
    thorough, clusterer = (
        GaussianMixture(**options, n_init=10, tol=1e-6, max_iter=1000),
        KMeans(K, n_init=10, random_state=0),
    )

    def updates():
        return em(model, X, max_iter=UPDATES, tol=None).model

    def equal(ours, theirs):
        return "", np.allclose(ours, theirs, atol=1e-6)

    def as_likely(ours, theirs):
        lead = ours.log_likelihood - theirs.score(X) * len(X)
        return f"ln p(X) {lead:+.1f}", lead > -1

    def as_tight(ours, theirs):
        excess = ours.distortion / theirs.inertia_ - 1
        return f"J {excess:+.2%}", excess < 0.005

    updated, clusters = updates(), k_means(X, K)
    yield "ten updates", lambda: updates().components.means, lambda: peer.fit(X).means_, equal
    yield "densities", lambda: updated.log_density(X), lambda: peer.score_samples(X), equal
    yield "γ", lambda: updated.responsibilities(X), lambda: peer.predict_proba(X), equal
    yield "fit", lambda: fit(X, K, FAMILIES[kind], progress=False), lambda: thorough.fit(X), as_likely
    yield "K-means", lambda: k_means(X, K), lambda: clusterer.fit(X), as_tight
    clusterer.cluster_centers_ = clusters.centres.copy()
    yield "nearest", lambda: clusters.predict(X), lambda: clusterer.predict(X), equal


def peak_megabytes(job, X, K):
    tracemalloc.start()
    job(X, K)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--draw", type=int, default=0, help="0 has round sizes")
    draw = parser.parse_args().draw
    warnings.simplefilter("ignore", ConvergenceWarning)
    rng, outcomes = np.random.default_rng(draw), []
    for kind, K, D, rows in WORK:
        N, model = round(rows * rng.uniform(1, 1.4)) if draw else rows, random_mixture(FAMILIES[kind], K, D, rng)
        X = model.sample(N, rng).X
        fit(X[:100, :2], 1, FAMILIES[kind], progress=False)  # Loads the compiled code.
        for job, ours, theirs, judge in trials(kind, model, X):
            (our_time, our_answer), (their_time, their_answer) = timed(ours), timed(theirs)
            name = f"{job} {kind} K = {K}, D = {D}, N = {N:,}"
            outcomes.append(compare(name, our_time, their_time, 2, *judge(our_answer, their_answer)))
    X = random_mixture(Gaussian, 5, 8, rng, distance=10).sample(200_000, rng).X
    for job in fit, k_means:
        usual, tenfold = peak_megabytes(job, X[:20_000], 5), peak_megabytes(job, X, 5)
        figures = f"{usual:6.1f} MB at N = 20,000, {tenfold:6.1f} MB at 200,000"
        outcomes.append(report(f"memory of {job.__name__}, K = 5, D = 8", figures, tenfold < 11 * usual))
    sys.exit(not all(outcomes))
