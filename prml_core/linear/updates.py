"""One update of the hyperparameters, from the posterior at their present values."""

from prml_core.linear.evidence import misfit
from prml_core.linear.model import Posterior
from prml_core.numerics.arrays import Matrix, Vector


def reestimate_alpha(posterior: Posterior) -> Vector:
    """Return the next prior precisions, shape (M,). PRML (7.87)."""
    return posterior.gamma / posterior.m**2


def reestimate_beta(posterior: Posterior, Phi: Matrix, t: Vector) -> float:
    """Return the next noise precision. PRML (7.88)."""
    return (len(t) - posterior.gamma.sum()) / misfit(posterior, Phi, t)


def em_alpha(posterior: Posterior) -> Vector:
    """Return the prior precisions after an M step, shape (M,). PRML (9.67)."""
    return 1 / (posterior.m**2 + posterior.variances)


def em_beta(posterior: Posterior, Phi: Matrix, t: Vector) -> float:
    """Return the noise precision after an M step. PRML (9.68)."""
    return len(t) / (misfit(posterior, Phi, t) + posterior.gamma.sum() / posterior.beta)


def reestimate_shared_alpha(posterior: Posterior) -> float:
    """Return the next precision of a prior that all weights share. PRML (3.91), (3.92)."""
    return posterior.gamma.sum() / (posterior.m @ posterior.m)


def em_shared_alpha(posterior: Posterior) -> float:
    """Return the shared precision after an M step. PRML (9.63)."""
    return len(posterior.m) / (posterior.m @ posterior.m + posterior.variances.sum())
