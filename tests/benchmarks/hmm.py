"""Time prml_core.hmm beside hmmlearn and dynamax, by CPU time, and measure its memory and its first compilation.

    python -m tests.benchmarks.hmm [--draw N] [peers] [extras] [scale] [compile]

It needs Linux, `hmmlearn`, and `dynamax` for the part "peers". Each draw has its own sizes and data.
It exits 1 on a miss.
"""

import os
import sys

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", XLA_FLAGS="--xla_cpu_multi_thread_eigen=false")
os.environ["JAX_ENABLE_X64"] = "1"

import argparse
import logging
import subprocess
import tempfile
import time
from dataclasses import replace
from functools import partial

import numpy as np
from hmmlearn import hmm as hmmlearn
from numpy.testing import assert_allclose

from prml_core.hmm import HMM, Categorical, DiagonalGaussian, Gaussian, Poisson, baum_welch
from tests.benchmarks.timing import peak_mib

# Family, states, columns or symbols, steps in a sequence, sequences.
WORKLOADS = [
    (DiagonalGaussian, 4, 3, 100_000, 1),
    (DiagonalGaussian, 4, 3, 50, 2000),
    (Gaussian, 8, 8, 50_000, 1),
    (Poisson, 3, 1, 100_000, 1),
    (Categorical, 2, 27, 50_000, 1),
    (Categorical, 32, 100, 20_000, 1),
    (Categorical, 128, 100, 10_000, 1),
]
UPDATES = 3


def seconds(call):
    """Return the least CPU time of several calls."""
    times = []
    while len(times) < 2 or (len(times) < 30 and sum(times) < 0.3):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def report(name, ours, peers, wanted):
    """Print our time and each peer's, and return whether we beat the fastest by the wanted factor."""
    our_time, times = seconds(ours), {peer: seconds(call) for peer, call in peers.items()}
    lead = min(times.values()) / our_time
    against = "  ".join(f"{peer} {t / our_time:.1f}x" for peer, t in times.items())
    print(f"{name:50}{1e3 * our_time:9.2f} ms  {against}{'' if lead >= wanted else f'  MISS: want {wanted}x'}")
    return lead >= wanted


def random_model(family, K, D, rng):
    means, spread = rng.normal(0, 1.5, (K, D)), rng.uniform(1, 2, (K, D))
    parameters = {
        DiagonalGaussian: (means, spread),
        Gaussian: (means, spread[:, None] * np.eye(D) + 0.2),
        Poisson: (rng.uniform(1, 30, K),),
        Categorical: (rng.dirichlet(np.ones(D), K),),
    }
    return HMM(np.full(K, 1 / K), 0.8 * np.eye(K) + 0.2 * rng.dirichlet(np.full(K, 5), K), family(*parameters[family]))


def left_to_right(model):
    K = len(model.pi)
    A = np.eye(K) + 0.01 * np.eye(K, k=1)
    return HMM(np.eye(K)[0], A / A.sum(axis=1, keepdims=True), model.emission)


def our_jobs(model, X, lengths=None):
    return {
        "likelihood": lambda: model.log_likelihood(X, lengths),
        "filter": lambda: model.filter(X, lengths),
        "smooth": lambda: model.smooth(X, lengths).gamma,
        "viterbi": lambda: model.viterbi(X, lengths).log_probability,
        "EM": lambda: baum_welch(model, X, lengths, max_iter=UPDATES, tol=None, progress=False).model.A,
    }


def in_hmmlearn(model, implementation):
    match model.emission:
        case Categorical(probabilities=p):
            peer, values = hmmlearn.CategoricalHMM(n_features=p.shape[1]), {"emissionprob_": p}
        case Poisson(rates=rates):
            peer, values = hmmlearn.PoissonHMM(), {"lambdas_": rates}
        case gaussian:
            kind = "full" if isinstance(gaussian, Gaussian) else "diag"
            peer = hmmlearn.GaussianHMM(covariance_type=kind, covars_prior=0, covars_weight=0)
            values = dict(zip(["means_", "covars_"], gaussian.parameters.values(), strict=True))
    peer.set_params(n_components=len(model.pi), implementation=implementation, init_params="", n_iter=UPDATES)
    peer.monitor_.n_iter, peer.monitor_.tol = UPDATES, -np.inf
    for name, value in {"startprob_": model.pi, "transmat_": model.A, **values}.items():
        setattr(peer, name, value.copy())
    return peer


def hmmlearn_jobs(model, X, lengths=None, implementation="scaling"):
    peer = in_hmmlearn(model, implementation)
    return {
        "likelihood": lambda: peer.score(X, lengths),
        "smooth": lambda: peer.predict_proba(X, lengths),
        "viterbi": lambda: peer.decode(X, lengths)[0],
        "EM": lambda: in_hmmlearn(model, implementation).fit(X, lengths).transmat_,
    }


def dynamax_jobs(model, batch):
    """Return dynamax's inference functions on densities written in JAX, compiled and warm.

    Its EM is the E steps alone, and nothing checks its input: both favour it.
    """
    import jax
    import jax.numpy as jnp
    from dynamax.hidden_markov_model import hmm_filter, hmm_posterior_mode, hmm_smoother
    from jax.scipy import stats

    def log_density(X, *parameters):
        match model.emission, parameters:
            case Categorical(), [p]:
                return jnp.log(p).T[X[:, 0]]
            case Poisson(), [rates]:
                return stats.poisson.logpmf(X.astype(float), rates.T)
            case DiagonalGaussian(), [means, variances]:
                return -0.5 * ((X[:, None] - means) ** 2 / variances + jnp.log(2 * np.pi * variances)).sum(axis=2)
            case Gaussian(), [means, covariances]:
                W = jnp.linalg.inv(jnp.linalg.cholesky(covariances))
                z = jnp.einsum("kij,nkj->nki", W, X[:, None] - means)
                return -0.5 * ((z**2).sum(axis=2) + jnp.linalg.slogdet(2 * np.pi * covariances)[1])

    def compiled(infer, repeats=1):
        def run(batch, pi, A, *parameters):
            def one(X):
                return infer(pi, A, log_density(X, *parameters))

            return jax.vmap(one)(batch) if len(batch) > 1 else one(batch[0])

        arguments = [jnp.array(a) for a in (batch, model.pi, model.A, *model.emission.parameters.values())]
        call = partial(jax.jit(run), *arguments)
        call()
        return lambda: [jax.block_until_ready(call()) for _ in range(repeats)][-1]

    return {
        "likelihood": compiled(lambda *a: hmm_filter(*a).marginal_loglik),
        "filter": compiled(lambda *a: hmm_filter(*a).filtered_probs),
        "smooth": compiled(lambda *a: hmm_smoother(*a).smoothed_probs),
        "viterbi": compiled(hmm_posterior_mode),
        "EM": compiled(hmm_smoother, UPDATES),
    }


def compare(name, ours, peers, wanted):
    """Report every job that some peer can do, after checking that hmmlearn's answer is ours."""
    for job, call in ours.items():
        rivals = {peer: jobs[job] for peer, jobs in peers.items() if job in jobs}
        if "hmmlearn" in rivals:
            assert_allclose(call(), rivals["hmmlearn"](), rtol=1e-5, atol=1e-5)
        if rivals:
            yield report(f"{name} {job}", call, rivals, wanted)


def peers(rng, resize):
    """Every job on every workload, at twice the faster of hmmlearn (scaling) and dynamax."""
    for family, K, D, length, R in WORKLOADS:
        K, length = resize(K), resize(length)
        model = random_model(family, K, D, rng)
        X, lengths = model.sample(R * length, rng).X, [length] * R
        ours, dynamax = our_jobs(model, X, lengths), dynamax_jobs(model, X.reshape(R, length, -1))
        assert_allclose(ours["likelihood"](), dynamax["likelihood"]().sum(), rtol=1e-6)
        rivals = {"hmmlearn": hmmlearn_jobs(model, X, lengths), "dynamax": dynamax}
        yield from compare(f"{family.__name__} K={K} {R}x{length}", ours, rivals, wanted=2)


def extras(rng, resize):
    """Log space, short sequences, missing data and sampling, against hmmlearn."""
    gaussians = [(DiagonalGaussian, 4, 3), (Gaussian, 8, 8), (Gaussian, 4, 30)]
    for family, K, D in [(Categorical, 2, 27), (Categorical, 32, 100), *gaussians]:
        model, N = random_model(family, resize(K), D, rng), resize(20_000)
        name, sparse = f"{family.__name__} K={len(model.pi)} D={D}", left_to_right(model)

        lengths = [N // 10] * 10  # The zeros in π and A send these to log space.
        X = np.vstack([sparse.sample(length, rng).X for length in lengths])
        ours, default = our_jobs(sparse, X, lengths), hmmlearn_jobs(sparse, X, lengths, "log")
        del default["viterbi"]
        yield from compare(f"{name} log space", ours, {"hmmlearn's default": default}, wanted=2)
        assert_allclose(ours["likelihood"](), default["likelihood"]())

        X = model.sample(N, rng).X
        gaps = our_jobs(model, np.where(rng.random(X.shape) < 0.1, np.nan, X))
        complete = {"hmmlearn on complete data": hmmlearn_jobs(model, X)}
        yield from compare(f"{name} 10% missing", {job: gaps[job] for job in ("smooth", "EM")}, complete, wanted=1)

        peer = in_hmmlearn(model, "scaling")
        yield report(f"{name} sample", partial(model.sample, N), {"hmmlearn": partial(peer.sample, N)}, wanted=2)
        smooth = {"hmmlearn's smoothing": partial(peer.predict_proba, X)}
        yield report(f"{name} posterior path", partial(model.sample_posterior, X), smooth, wanted=2)

    for family, D in [(Categorical, 8), (DiagonalGaussian, 3), (Gaussian, 2)]:
        model = random_model(family, 3, D, rng)
        X = model.sample(100, rng).X
        scaling = {"hmmlearn": hmmlearn_jobs(model, X)}
        yield from compare(f"{family.__name__} K=3 100 steps", our_jobs(model, X), scaling, wanted=1)


def scale(rng, resize):
    """EM at a million steps and 16 states: at most 300 MiB beyond the data, and time linear in N."""
    diagonal, full = (random_model(family, 16, 3, rng) for family in (DiagonalGaussian, Gaussian))
    X = diagonal.sample(10**6, rng).X
    no_way_back = np.triu(diagonal.A) / np.triu(diagonal.A).sum(axis=1, keepdims=True)
    cases = {
        "diagonal": (diagonal, X),
        "full": (full, X),
        "log space": (replace(diagonal, A=no_way_back), X),
        "10% missing": (full, np.where(rng.random(X.shape) < 0.1, np.nan, X)),
    }
    for name, (model, data) in cases.items():
        tenth, whole = our_jobs(model, data[: 10**5])["EM"], our_jobs(model, data)["EM"]
        growth, peak = seconds(whole) / seconds(tenth), peak_mib(whole)
        print(f"EM, {name}: {peak:.0f} MiB; ten times the steps take {growth:.1f} times as long")
        yield peak <= 300 and growth < 15
    print(f"EM, hmmlearn: {peak_mib(hmmlearn_jobs(diagonal, X)['EM']):.0f} MiB")


FIRST_USE = """
import time
import sklearn.cluster
from prml_core.hmm import *
dense, sparse = (HMM([0.5, 0.5], [[0.5, 0.5], row], Gaussian([0, 50], [1, 1])) for row in ([0.5, 0.5], [0, 1]))
x = [0.5, 1.5, 50.5, 49.5, 51.0]
start = time.process_time()
{call}
print(time.process_time() - start)
"""


def compilation(rng, resize):
    """The first call with an empty cache, in under 4 s after the imports."""
    for call in [
        "dense.log_likelihood(x)",
        "dense.viterbi(x)",
        "baum_welch(dense, x, progress=False)",
        "baum_welch(sparse, x, progress=False)",
        "fit(x, 2, progress=False)",
    ]:
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-c", FIRST_USE.format(call=call)]
            taken = float(subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": cache}))
        print(f"first {call}: {taken:.1f} s")
        yield taken < 4


if __name__ == "__main__":
    parts = {"peers": peers, "extras": extras, "scale": scale, "compile": compilation}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), help="the parts to run; all by default")
    parser.add_argument("--draw", type=int, default=0, help="0 has round sizes")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"unknown parts {sorted(unknown)}; choose from {list(parts)}")
    # JAX computes in another thread, whose time on another core would reach the clock only at the kernel's ticks.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    rng = np.random.default_rng(options.draw)

    def resize(size):
        return round(size * rng.uniform(1, 1.4)) if options.draw else size

    met = [outcome for part in options.parts for outcome in parts[part](rng, resize)]
    print(f"{met.count(False)} of {len(met)} rows miss their target")
    sys.exit(not all(met))
