"""Random mixtures, and answers that share no code with the library."""

import numpy as np
from scipy import stats

from prml_core.mixtures import Bernoulli, Categorical, DiagonalGaussian, Gaussian, Mixture, Poisson

FAMILIES = [Gaussian, DiagonalGaussian, Bernoulli, Poisson, Categorical]


def random_mixture(family, K, D, seed, distance=5):
    """Return a mixture. The means of Gaussians lie about `distance` standard deviations from the origin."""
    rng = np.random.default_rng(seed)
    means = rng.normal(0, distance / np.sqrt(D), (K, D))
    roots = np.eye(D) + rng.normal(0, 0.4 / np.sqrt(D), (K, D, D))
    parameters = {
        Gaussian: (means, roots @ roots.mT),
        DiagonalGaussian: (means, rng.uniform(0.5, 2, (K, D))),
        Bernoulli: (rng.uniform(0.05, 0.95, (K, D)),),
        Poisson: (rng.uniform(0.5, 20, (K, D)),),
        Categorical: (rng.dirichlet(np.ones(4), K),),
    }
    return Mixture(rng.dirichlet(np.full(K, 10)), family(*parameters[family]))


def with_gaps(X, share, seed=0):
    """Return a copy that lacks a share of its values, and if that is not zero, the whole of its second row."""
    X = np.where(np.random.default_rng(seed).random(X.shape) < share, np.nan, X)
    if share:
        X[1] = np.nan
    return X


def log_joint(model, X):
    """Return ln π_k p(x_n | φ_k) of the observed values, a row at a time, by SciPy."""
    return np.log(model.pi) + [[_log_density(model.components, k, x) for k in range(len(model.pi))] for x in X]


def _log_density(member, k, x):
    if not (seen := ~np.isnan(x)).any():
        return 0.0
    match member:
        case Gaussian(means=mu, covariances=Sigma):
            return stats.multivariate_normal.logpdf(x[seen], mu[k, seen], Sigma[k][np.ix_(seen, seen)])
        case DiagonalGaussian(means=mu, variances=variances):
            return stats.norm.logpdf(x, mu[k], np.sqrt(variances[k]))[seen].sum()
        case Bernoulli(probabilities=mu):
            return stats.bernoulli.logpmf(x, mu[k])[seen].sum()
        case Poisson(rates=rates):
            return stats.poisson.logpmf(x, rates[k])[seen].sum()
        case Categorical(probabilities=table):
            return np.log(table[k, int(x[0])])
