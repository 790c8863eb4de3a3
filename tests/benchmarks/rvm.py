"""Time prml_core.rvm beside its peers on one core, by CPU time, and measure its memory, start-up and Ctrl-C.

    python -m tests.benchmarks.rvm [--draw N] [fit] [predict] [features] [reestimate] [scale] [compile] [interrupt]

It needs `fastrvm` and `sklearn-rvm`, and Linux. Each draw has its own sizes and data. It exits 1 on a miss.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
# The OpenBLAS inside fastrvm takes recent processors for old ones, which would halve its speed.
with open("/proc/cpuinfo") as cpuinfo:
    if "avx2" in (flags := cpuinfo.read()):
        os.environ["OPENBLAS_CORETYPE"] = "SkylakeX" if "avx512f" in flags else "Haswell"

import argparse
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial

import fastrvm
import numpy as np
from fastrvm._sparsebayes_bindings import Likelihood, SparseBayes
from sklearn.datasets import make_friedman1, make_moons
from sklearn.linear_model import ARDRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn_rvm import EMRVR

from prml_core.datasets import motorcycle, noisy_sinc, sinc
from prml_core.rvm import RVMClassifier, RVMRegressor, log_evidence
from tests.benchmarks.timing import compare, report, timed


def sinc_problem(N, seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-10, 10, (N, 1))
    return X, rng.normal(sinc(X), 0.1), 1 / 9


def friedman_problem(N, seed):
    X, t = make_friedman1(N, noise=1.0, random_state=seed)
    return X, t - t.mean(), 0.3


def moons_problem(N, seed):
    return *make_moons(N, noise=0.3, random_state=seed), 2.0


# Problem, rows, data sets, and the speed-up wanted over fastrvm.
FITS = [
    (sinc_problem, 100, 10, 2),
    (sinc_problem, 500, 10, 4),
    (sinc_problem, 2000, 8, 20),
    (sinc_problem, 5000, 5, 20),
    (friedman_problem, 240, 10, 2),
    (friedman_problem, 1000, 5, 2),
    (friedman_problem, 2000, 3, 5),
    (moons_problem, 250, 10, 4),
    (moons_problem, 2000, 2, 10),
]


def label(problem, N):
    return f"{problem.__name__.removesuffix('_problem')}, N = {N:,}"


def python(code, **options):
    """Start a fresh interpreter that has the estimator and the data makers at hand."""
    imports = "import time\nfrom prml_core.rvm import *\nfrom prml_core.datasets import noisy_sinc\n"
    return subprocess.Popen([sys.executable, "-uc", imports + code], stdout=subprocess.PIPE, text=True, **options)


def numbers_from(code, **options):
    return [float(word) for word in python(code, **options).communicate()[0].split()]


def one_fit(problem, N, seed):
    """Return our time, fastrvm's, and our lead in nats of evidence or in points of test accuracy."""
    X, t, gamma = problem(N, seed)
    estimators = (RVMClassifier, fastrvm.RVC) if problem is moons_problem else (RVMRegressor, fastrvm.RVR)
    (our_time, ours), (their_time, theirs) = (
        timed(partial(estimator(gamma=gamma, fit_intercept=False).fit, X, t)) for estimator in estimators
    )
    if problem is moons_problem:
        test = problem(10_000, seed + 1)[:2]
        return our_time, their_time, 100 * (ours.score(*test) - theirs.score(*test))
    Phi = rbf_kernel(X, X[theirs.relevance_], gamma)
    alpha = theirs.alpha_[0] * np.linalg.norm(Phi, axis=0) ** 4  # fastrvm 0.1.5 rescales α the wrong way.
    return our_time, their_time, ours.log_evidence_ - log_evidence(Phi, t, alpha, theirs.beta_)


def fit(rng, resize):
    for problem, rows, count, wanted in FITS:
        N = resize(rows)
        ours, theirs, lead = np.mean([one_fit(problem, N, seed) for seed in rng.integers(2**30, size=count)], axis=0)
        # The local maxima of Friedman's problem differ by tens of nats, and a far better one is worth its steps.
        slack = N / 100 if problem is friedman_problem else 1
        wanted = 1 if lead > 20 and N < 500 else wanted
        yield compare(f"fit {label(problem, N)}", ours, theirs, wanted, f"lead {lead:+.1f}", lead > -slack)


def predict(rng, resize):
    for problem, rows in (sinc_problem, 500), (friedman_problem, 1000):
        X, t, gamma = problem(resize(rows), rng.integers(2**30))
        models = [estimator(gamma=gamma, fit_intercept=False).fit(X, t) for estimator in (RVMRegressor, fastrvm.RVR)]
        sizes = [len(model.relevance_) for model in models]
        for N in 1, 100_000:
            inputs = X[rng.integers(len(X), size=N)]
            ours, theirs = (timed(partial(model.predict, inputs, return_std=True))[0] for model in models)
            wanted = min(round(sizes[1] / sizes[0], 2), 1)  # The cost follows the number of relevance vectors.
            yield compare(f"predict {label(problem, N)}", ours, theirs, wanted, f"{sizes[0]} vectors to {sizes[1]}")


def features(rng, resize):
    for rows, columns in (1000, 200), (5000, 1000):
        N, M = resize(rows), resize(columns)
        X, w = rng.normal(size=(N, M)), rng.normal(size=M) * (np.arange(M) < M // 20)
        t = rng.normal(X @ w)
        our_time, ours = timed(partial(RVMRegressor(None, fit_intercept=False).fit, X, t))
        ard_time, ard = timed(partial(ARDRegression(fit_intercept=False).fit, X, t))
        fast_time, _ = timed(partial(SparseBayes(Likelihood.Gaussian, 10_000).inference, X, t))
        kept = ard.coef_ != 0
        lead = ours.log_evidence_ - log_evidence(X[:, kept], t, ard.lambda_[kept], ard.alpha_)
        quality = f"fastrvm {fast_time / our_time:.1f}x, ARD {ard_time / our_time:.1f}x, lead over ARD {lead:+.1f}"
        yield compare(f"kernel=None, {N:,} x {M:,}", our_time, min(ard_time, fast_time), 4, quality, lead > -1)


def reestimate(rng, resize):
    for problem, rows, count in (sinc_problem, 100, 5), (sinc_problem, 500, 3), (friedman_problem, 240, 3):
        N, results = resize(rows), []
        for seed in rng.integers(2**30, size=count):
            X, t, gamma = problem(N, seed)
            our_time, ours = timed(partial(RVMRegressor(gamma=gamma, solver="reestimate").fit, X, t))
            theirs = EMRVR(gamma=gamma)
            their_time, _ = timed(partial(theirs.fit, X, t))
            test = problem(5000, seed + 1)[:2]
            results.append([our_time, their_time, ours.score(*test) - theirs.score(*test)])
        ours, theirs, lead = np.mean(results, axis=0)
        yield compare(f"reestimate {label(problem, N)}", ours, theirs, 4, f"lead in R² {lead:+.3f}", lead > -0.02)
    for name, data, gamma in ("sinc", noisy_sinc(), 1 / 9), ("motorcycle", motorcycle(), 0.02):
        model = RVMRegressor(gamma=gamma, solver="reestimate")
        seconds, states = timed(lambda model=model, data=data: list(model.steps(*data)))
        yield report(f"every state, {name}", f"{1e3 * seconds:9.2f} ms for {len(states)} states", seconds < 0.1)


def scale(rng, resize):
    code = """
RVMRegressor().fit(*noisy_sinc())
start = time.process_time()
for seed in {seeds}:
    RVMRegressor(gamma=1 / 9).fit(*noisy_sinc({N}, seed=seed))
print((time.process_time() - start) / 5, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    first = None
    for N in 10_000, 30_000, 100_000:
        seconds, peak = numbers_from(code.format(N=N, seeds=rng.integers(2**30, size=5).tolist()))
        first = first or seconds / N
        figures = f"{1e3 * seconds:9.2f} ms, {1e6 * seconds / N:.1f} µs a row, peak memory {peak * 1024 / 1e6:.0f} MB"
        yield report(f"sinc, N = {N:,}", figures, peak * 1024 < 1e9 and seconds / N < 2 * first)


def compile_(rng, resize):
    code = "start = time.process_time()\nRVMRegressor().fit(*noisy_sinc())\nprint(time.process_time() - start)"
    with tempfile.TemporaryDirectory() as cache:
        for name, limit in ("first fit, compiling", 6), ("first fit, from the cache", 0.5):
            (seconds,) = numbers_from(code, env={**os.environ, "NUMBA_CACHE_DIR": cache})
            yield report(name, f"{seconds:9.2f} s (want under {limit})", seconds < limit)


def interrupt(rng, resize):
    code = """
from sklearn.datasets import make_friedman1
RVMRegressor().fit(*noisy_sinc())
X, t = make_friedman1({N}, noise=1.0, random_state=0)
print()
try:
    RVMRegressor(solver="{solver}", progress=False).fit(X, t)
except KeyboardInterrupt:
    print("interrupted")
"""
    for solver, N in ("sequential", 10_000), ("reestimate", 5000):
        delays = []
        for wait in 0.5, 3, 6:
            with python(code.format(N=N, solver=solver)) as process:
                process.stdout.readline()
                time.sleep(wait)
                start = time.monotonic()
                process.send_signal(signal.SIGINT)
                answered = process.stdout.readline()
                delays.append(time.monotonic() - start if answered else np.inf)
                process.kill()
        yield report(f"Ctrl-C, {solver}, N = {N:,}", f"{max(delays):9.2f} s at worst", max(delays) < 1)


PARTS = {part.__name__.rstrip("_"): part for part in (fit, predict, features, reestimate, scale, compile_, interrupt)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="part", help=", ".join(PARTS))
    parser.add_argument("--draw", type=int, default=0, help="0 has round sizes")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"unknown parts: {sorted(unknown)}")
    generator = np.random.default_rng(arguments.draw)

    def resized(n):
        return round(n * generator.uniform(1, 1.4)) if arguments.draw else n

    RVMRegressor().fit(*noisy_sinc())  # Load the compiled code.
    outcomes = [met for part in arguments.parts or PARTS for met in PARTS[part](generator, resized)]
    sys.exit(not all(outcomes))
