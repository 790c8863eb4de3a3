"""Slow answers that share no code with the library: SciPy's densities, every path, and a plain log-space recursion."""

from itertools import product
from types import SimpleNamespace

import numpy as np
from scipy import stats
from scipy.special import logsumexp

from prml_core.hmm import Bernoulli, Categorical, DiagonalGaussian, Gaussian, Poisson


def ln(p):
    with np.errstate(divide="ignore"):
        return np.log(p)


def log_densities(emission, X):
    return np.array([[_log_density(emission, k, x) for k in range(emission.n_states)] for x in X])


def _log_density(emission, k, x):
    seen = ~np.isnan(x)
    if not seen.any():
        return 0.0
    match emission:
        case Gaussian(means=means, covariances=covariances):
            return stats.multivariate_normal.logpdf(x[seen], means[k, seen], covariances[k][np.ix_(seen, seen)])
        case DiagonalGaussian(means=means, variances=variances):
            return stats.norm.logpdf(x, means[k], np.sqrt(variances[k]))[seen].sum()
        case Categorical(probabilities=p):
            return ln(p[k, int(x[0])])
        case Bernoulli(probabilities=p):
            return ln(np.where(x == 1, p[k], 1 - p[k]))[seen].sum()
        case Poisson(rates=rates):
            return stats.poisson.logpmf(x, rates[k])[seen].sum()


def every_path(model, log_b):
    """Return all paths, shape (Kᴺ, N), and ln p(X, Z) for each."""
    N, K = log_b.shape
    paths = np.array(list(product(range(K), repeat=N)))
    return paths, log_joint(model, log_b, paths)


def log_joint(model, log_b, paths):
    transitions = ln(model.A)[paths[..., :-1], paths[..., 1:]].sum(axis=-1)
    return ln(model.pi)[paths[..., 0]] + transitions + log_b[np.arange(len(log_b)), paths].sum(axis=-1)


def by_enumeration(model, log_b):
    paths, joint = every_path(model, log_b)
    log_likelihood = logsumexp(joint)
    if log_likelihood == -np.inf:
        return SimpleNamespace(log_likelihood=-np.inf)
    p, z = np.exp(joint - log_likelihood), np.eye(len(model.pi))[paths]
    return SimpleNamespace(
        log_likelihood=log_likelihood,
        gamma=np.einsum("p,pnk->nk", p, z),
        xi=np.einsum("p,pnj,pnk->njk", p, z[:, :-1], z[:, 1:]),
        best=joint.max(),
        entropy=stats.entropy(p),
    )


def by_recursion(model, log_b):
    log_A, add = ln(model.A), np.logaddexp.reduce
    alpha, beta = np.zeros_like(log_b), np.zeros_like(log_b)
    alpha[0] = omega = ln(model.pi) + log_b[0]
    for n in range(1, len(log_b)):
        alpha[n] = log_b[n] + add(alpha[n - 1][:, None] + log_A, axis=0)
        beta[-n - 1] = add(log_A + log_b[-n] + beta[-n], axis=1)
        omega = log_b[n] + (omega[:, None] + log_A).max(axis=0)
    log_likelihood = add(alpha[-1])
    return SimpleNamespace(
        log_likelihood=log_likelihood,
        filtered=np.exp(alpha - add(alpha, axis=1, keepdims=True)),
        gamma=np.exp(alpha + beta - log_likelihood),
        xi=np.exp(alpha[:-1, :, None] + log_A + (log_b + beta)[1:, None] - log_likelihood),
        best=omega.max(),
    )
