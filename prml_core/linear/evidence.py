"""The evidence p(t | α, β), which every solver maximises, and its derivatives."""

import numpy as np

from prml_core.linear.arguments import checked
from prml_core.linear.model import Posterior, posterior
from prml_core.numerics.arrays import Matrix, Vector


@checked
def log_evidence(Phi: Matrix, t: Vector, alpha: Vector, beta: float) -> float:
    """Return ln p(t | α, β) = −½ (N ln 2π + ln|C| + tᵀC⁻¹t), without forming the N×N matrix C. PRML (7.85)."""
    return log_evidence_at(posterior(Phi, t, alpha, beta), Phi, t)


def log_evidence_at(p: Posterior, Phi: Matrix, t: Vector) -> float:
    """Return the log evidence from a posterior that is already at hand. PRML (7.85)."""
    log_likelihood = (len(t) * np.log(p.beta / (2 * np.pi)) - p.beta * misfit(p, Phi, t)) / 2
    return float(log_likelihood + log_occam_factor(p))


def log_occam_factor(p: Posterior) -> float:
    """Return ln of the prior density at m times the posterior's volume. A flat prior has density 1. PRML (4.137)."""
    proper = p.alpha[p.alpha > 0]
    log_prior = (np.log(proper / (2 * np.pi)).sum() - p.alpha @ p.m**2) / 2
    log_volume = (len(p.m) * np.log(2 * np.pi) + p.log_det_Sigma) / 2
    return log_prior + log_volume


@checked
def evidence_gradient(Phi: Matrix, t: Vector, alpha: Vector, beta: float) -> tuple[Vector, float]:
    """Return the derivatives of the log evidence by each αᵢ and by β. They vanish at PRML (7.87), (7.88)."""
    p = posterior(Phi, t, alpha, beta)
    by_alpha = (1 / alpha - p.variances - p.m**2) / 2
    by_beta = ((len(t) - p.gamma.sum()) / beta - misfit(p, Phi, t)) / 2
    return by_alpha, by_beta


def misfit(p: Posterior, Phi: Matrix, t: Vector) -> float:
    """Return ‖t − Φm‖²."""
    residual = t - Phi @ p.m
    return float(residual @ residual)
