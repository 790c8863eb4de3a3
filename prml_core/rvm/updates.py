"""One update of the hyperparameters, from the posterior at their present values."""

from prml_core.rvm.arrays import Matrix, Vector
from prml_core.rvm.evidence import misfit
from prml_core.rvm.model import Posterior


def reestimate_alpha(posterior: Posterior) -> Vector:
    """Return the next prior precisions, shape (M,). PRML (7.87)."""
    return posterior.gamma / posterior.m**2


def reestimate_beta(posterior: Posterior, Phi: Matrix, t: Vector) -> float:
    """Return the next noise precision. PRML (7.88)."""
    return (len(t) - posterior.gamma.sum()) / misfit(posterior, Phi, t)
