"""The entropy of a Gaussian, and the divergence between two, in nats. PRML exercises 2.13 and 2.15."""

import numpy as np

from prml_core.gaussians.normal import Normal, squared_mahalanobis
from prml_core.numerics.checks import require


def entropy(p: Normal) -> float:
    """Return ½ ln|Σ| + (D/2)(1 + ln 2π). PRML (2.283)."""
    return float(p.log_det_Sigma / 2 + p.D / 2 * (1 + np.log(2 * np.pi)))


def kl_divergence(p: Normal, q: Normal) -> float:
    """Return KL(p ‖ q), the mean of ln p(x) − ln q(x) under p. PRML (1.113)."""
    require(q.D == p.D, "the number of variables of q", f"that of p, {p.D}", q.D)
    (distance,) = squared_mahalanobis(q, p.mu)
    return float(q.log_det_Sigma - p.log_det_Sigma + np.trace(q.Lambda @ p.Sigma) + distance - p.D) / 2
