"""Time prml_core.rvm beside its peers on one core, by CPU time, and measure its memory, start-up and Ctrl-C.

    python -m tests.benchmarks.rvm [--draw N] [part ...]

It needs `fastrvm`, `sklearn-rvm` for `reestimate`, and Linux.
Each draw has its own sizes and data. It exits 1 on a miss.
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
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.linear_model import ARDRegression
from sklearn.model_selection import GridSearchCV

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


# Problem, rows, data sets, the speed-up wanted, and by how much our test error may trail.
FITS = [
    (sinc_problem, 100, 10, 2, 2),
    (sinc_problem, 500, 10, 4, 1),
    (sinc_problem, 2000, 8, 20, 1),
    (sinc_problem, 5000, 5, 20, 1),
    (friedman_problem, 240, 10, 2, 5),
    (friedman_problem, 1000, 5, 2, 5),
    (friedman_problem, 2000, 3, 5, 5),
    (moons_problem, 250, 10, 4, 1),
    (moons_problem, 2000, 2, 10, 1),
]
DEFAULT_FITS = [
    (sinc_problem, 200, 5, 2, 3),
    (sinc_problem, 2000, 1, 10, 1),
    (friedman_problem, 300, 3, 2, 20),
    (friedman_problem, 1500, 1, 2, 20),
    (moons_problem, 250, 2, 10, 1),
    (moons_problem, 700, 1, 20, 1),
]


def label(problem, N):
    return f"{problem.__name__.removesuffix('_problem')}, N = {N:,}"


def python(code, **options):
    """Start a fresh interpreter that has the estimator and the data makers at hand."""
    imports = "import time\nfrom prml_core.rvm import *\nfrom prml_core.datasets import noisy_sinc\n"
    return subprocess.Popen([sys.executable, "-uc", imports + code], stdout=subprocess.PIPE, text=True, **options)


def numbers_from(code, **options):
    return [float(word) for word in python(code, **options).communicate()[0].split()]


def plain(estimator, **options):
    """Return PRML's model alone, which is what the peers fit."""
    return estimator(**options, **{"calibrate" if estimator is RVMClassifier else "noise_check": False})


def race(models, problem, N, seed):
    """Return our time, the peer's, and our lead: in per cent of test error, or in points of test accuracy."""
    (X, t, gamma), (X_test, t_test, _) = problem(N, seed), problem(5000, seed + 1)
    ours, theirs = models(problem is moons_problem, gamma)
    times = [timed(partial(model.fit, X, t))[0] for model in (ours, theirs)]
    if problem is moons_problem:
        return *times, 100 * (ours.score(X_test, t_test) - theirs.score(X_test, t_test))
    return *times, 100 * (1 - np.std(ours.predict(X_test) - t_test) / np.std(theirs.predict(X_test) - t_test))


def races(name, models, work, rng, resize):
    for problem, rows, count, wanted, slack in work:
        N, seeds = resize(rows), rng.integers(2**30, size=count)
        ours, theirs, lead = np.mean([race(models, problem, N, seed) for seed in seeds], axis=0)
        yield compare(f"{name} {label(problem, N)}", ours, theirs, wanted, f"lead {lead:+.1f}", lead > -slack)


def fit(rng, resize):
    def models(is_classifier, gamma):
        ours, theirs = (RVMClassifier, fastrvm.RVC) if is_classifier else (RVMRegressor, fastrvm.RVR)
        return plain(ours, gamma=gamma, fit_intercept=False), theirs(gamma=gamma, fit_intercept=False)

    return races("fit", models, FITS, rng, resize)


def default(rng, resize):
    """The peers are what one would run to choose a width."""

    def models(is_classifier, _):
        if is_classifier:
            return RVMClassifier(progress=False), GridSearchCV(fastrvm.RVC(), {"gamma": 4.0 ** np.arange(-3, 4)})
        process = GaussianProcessRegressor(ConstantKernel() * RBF() + WhiteKernel(), normalize_y=True)
        return RVMRegressor(progress=False), process

    return races("default", models, DEFAULT_FITS, rng, resize)


def predict(rng, resize):
    for problem, rows in (sinc_problem, 500), (friedman_problem, 1000):
        X, t, gamma = problem(resize(rows), rng.integers(2**30))
        makers = partial(plain, RVMRegressor), fastrvm.RVR
        models = [make(gamma=gamma, fit_intercept=False).fit(X, t) for make in makers]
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
        our_time, ours = timed(partial(plain(RVMRegressor, kernel=None, fit_intercept=False).fit, X, t))
        ard_time, ard = timed(partial(ARDRegression(fit_intercept=False).fit, X, t))
        fast_time, _ = timed(partial(SparseBayes(Likelihood.Gaussian, 10_000).inference, X, t))
        kept = ard.coef_ != 0
        lead = ours.log_evidence_ - log_evidence(X[:, kept], t, ard.lambda_[kept], ard.alpha_)
        quality = f"fastrvm {fast_time / our_time:.1f}x, ARD {ard_time / our_time:.1f}x, lead over ARD {lead:+.1f}"
        yield compare(f"kernel=None, {N:,} x {M:,}", our_time, min(ard_time, fast_time), 4, quality, lead > -1)


def reestimate(rng, resize):
    from sklearn_rvm import EMRVR

    for problem, rows, count in (sinc_problem, 100, 5), (sinc_problem, 500, 3), (friedman_problem, 240, 3):
        N, results = resize(rows), []
        for seed in rng.integers(2**30, size=count):
            X, t, gamma = problem(N, seed)
            our_time, ours = timed(partial(plain(RVMRegressor, gamma=gamma, solver="reestimate").fit, X, t))
            theirs = EMRVR(gamma=gamma)
            their_time, _ = timed(partial(theirs.fit, X, t))
            test = problem(5000, seed + 1)[:2]
            results.append([our_time, their_time, ours.score(*test) - theirs.score(*test)])
        ours, theirs, lead = np.mean(results, axis=0)
        yield compare(f"reestimate {label(problem, N)}", ours, theirs, 4, f"lead in R² {lead:+.3f}", lead > -0.02)
    for name, data, gamma in ("sinc", noisy_sinc(), 1 / 9), ("motorcycle", motorcycle(), 0.02):
        model = plain(RVMRegressor, gamma=gamma, solver="reestimate")
        seconds, states = timed(lambda model=model, data=data: list(model.steps(*data)))
        yield report(f"every state, {name}", f"{1e3 * seconds:9.2f} ms for {len(states)} states", seconds < 0.1)


def scale(rng, resize):
    code = """
RVMRegressor().fit(*noisy_sinc())
start = time.process_time()
for seed in {seeds}:
    RVMRegressor(progress=False).fit(*noisy_sinc({N}, seed=seed))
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
    RVMRegressor(gamma=1, solver="{solver}", noise_check=False, progress=False).fit(X, t)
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
        yield report(f"Ctrl-C, {solver}, N = {N:,}", f"{max(delays):9.2f} s at worst", max(delays) < 5)


PARTS = {
    part.__name__.rstrip("_"): part
    for part in (fit, default, predict, features, reestimate, scale, compile_, interrupt)
}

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
