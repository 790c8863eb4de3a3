"""Time the functions of prml_core.linear, gaussians and gp beside NumPy, SciPy and scikit-learn, by CPU time.

    python -m tests.benchmarks.equations [--draw N] [--only TEXT]

Each runs on a small problem and a large one, against the quickest peer that agrees with it. Ours check their input,
and are written to be read. It exits 1 if an answer differs, or a row is under twice as fast.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

import argparse
import sys

import numpy as np
from scipy import linalg, stats
from sklearn import covariance, linear_model
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import PolynomialFeatures

from prml_core import gaussians, gp, linear
from tests.benchmarks.timing import compare, timed

SIZES = [(50, 5), (20_000, 40)]
MOST_POINTS = 800


def regression(N, M, rng):
    Phi = rng.normal(size=(N, M)) + rng.normal(size=(N, 1))
    t, x, mu = rng.normal(Phi[:, :3].sum(axis=1)), rng.uniform(-1, 1, N), np.linspace(-1, 1, M)

    def weights(estimator, **options):
        return lambda: estimator(fit_intercept=False, **options).fit(Phi, t).coef_

    yield "least_squares", lambda: linear.least_squares(Phi, t), weights(linear_model.LinearRegression)
    yield "pseudo_inverse", lambda: linear.pseudo_inverse(Phi), lambda: linalg.pinv(Phi)
    yield "ridge", lambda: linear.ridge(Phi, t, 1), weights(linear_model.Ridge)
    lassos = (
        weights(linear_model.LassoLars, alpha=0.05),
        weights(linear_model.Lasso, alpha=0.05, tol=1e-8, precompute=True),
    )
    yield "lasso", lambda: linear.lasso(Phi, t, N / 10), *lassos
    flat = dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], 0)
    yield (
        "evidence_approximation",
        lambda: [*linear.evidence_approximation(Phi, t)][-1].posterior.m,
        weights(linear_model.BayesianRidge, **flat),
    )
    yield (
        "laplace_posterior",
        lambda: linear.laplace_posterior(Phi, t > 0, np.ones(M)).m,
        lambda: (
            linear_model.LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-8)
            .fit(Phi, t > 0)
            .coef_[0]
        ),
    )
    yield (
        "polynomial_basis",
        lambda: linear.polynomial_basis(x, M),
        lambda: PolynomialFeatures(M - 1).fit_transform(x[:, None]),
    )
    yield (
        "gaussian_basis",
        lambda: linear.gaussian_basis(x, mu, 0.5),
        lambda: rbf_kernel(x[:, None], mu[:, None], gamma=2),
    )


def gaussian(N, D, rng):
    mu, Sigma = rng.normal(size=D), np.cov(rng.normal(size=(D, 3 * D)))
    p, X = gaussians.Normal(mu, Sigma), gaussians.sample(mu, Sigma, N, rng)
    yield (
        "log_density",
        lambda: gaussians.log_density(gaussians.Normal(mu, Sigma), X),
        lambda: stats.multivariate_normal.logpdf(X, mu, Sigma),
    )
    yield (
        "maximum_likelihood",
        lambda: gaussians.maximum_likelihood(X).Sigma,
        lambda: covariance.EmpiricalCovariance(store_precision=False).fit(X).covariance_,
    )
    yield "entropy", lambda: gaussians.entropy(p), lambda: stats.multivariate_normal.entropy(mu, Sigma)
    yield (
        "sample",
        lambda: gaussians.sample(mu, Sigma, N, rng).shape,
        lambda: stats.multivariate_normal.rvs(mu, Sigma, N, rng).shape,
    )


def process(N, D, rng):
    X, t, scales = rng.normal(size=(min(N, MOST_POINTS), D)), rng.normal(size=min(N, MOST_POINTS)), rng.uniform(2, 9, D)
    smooth, rough = kernels.ConstantKernel(2) * kernels.RBF(scales), kernels.Matern(2, nu=0.5)
    yield "relevance_kernel", lambda: gp.relevance_kernel(X, X, 2, scales**-2), lambda: smooth(X, X)
    yield "ornstein_uhlenbeck_kernel", lambda: gp.ornstein_uhlenbeck_kernel(X, X, 0.5), lambda: rough(X, X)
    yield (
        "condition and log_evidence",
        lambda: gp.log_evidence(gp.condition(gp.covariance(gp.relevance_kernel(X, X, 2, scales**-2), 10), t)),
        lambda: GaussianProcessRegressor(smooth, alpha=0.1, optimizer=None).fit(X, t).log_marginal_likelihood_value_,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--draw", type=int, default=0, help="0 has round sizes")
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    rng, outcomes = np.random.default_rng(options.draw), []
    for size in SIZES:
        N, M = (round(n * rng.uniform(1, 1.4)) if options.draw else n for n in size)
        print(f"{N:,} rows, of which a process takes at most {MOST_POINTS}, and {M} columns")
        for name, *calls in (row for rows in (regression, gaussian, process) for row in rows(N, M, rng)):
            if options.only in name:
                (our_time, *times), (answer, *answers) = zip(*map(timed, calls), strict=True)
                good = all(np.allclose(answer, other, atol=1e-4) for other in answers)
                outcomes.append(compare(name, our_time, min(times), 2, "" if good else "differs", good))
    sys.exit(not all(outcomes))
