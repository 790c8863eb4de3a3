"""Choosing among more basis functions than the data can pin down, where no Gaussian process gives the noise."""

import numpy as np
from scipy.special import betaln

from prml_core.linear.evidence import log_evidence
from prml_core.linear.solver import MAX_BETA
from prml_core.numerics.arrays import Indices, Vector
from prml_core.rvm.design import Design
from prml_core.rvm.moves import NoiseRule, Policy
from prml_core.rvm.sequential import inner_products, play

ROUGH = Policy(tol=1e-3)
FEE = 2
"""The nats that each fitted α costs. At the one nat of (1.73), a lucky subset can still hide the noise."""


def best_subset(design: Design, t: Vector) -> Indices:
    """Return the columns whose evidence is highest, once it allows for the luck of choosing M among W.

    The subsets tried are the models found as the assumed noise variance is halved, until one has N/2 functions.
    """
    N, W, products = len(t), len(design.candidates), inner_products(design, t)
    ratio, points = np.where(design.is_bias, 0, np.inf), N - design.features.has_bias
    best, best_score = design.is_bias.nonzero()[0], -np.inf
    beta = 1 / max((products.phi_t**2).max(), 1)  # No function enters yet.
    while beta < MAX_BETA:
        for _ in range(2):  # The second round has a fresh shortlist.
            _, moves, _, residual = play(products, ratio, NoiseRule(points, 0.0, beta, beta), ROUGH)
            ratio[moves.which] = moves.ratio
        active = (ratio < np.inf).nonzero()[0]
        if (M := len(active) - design.features.has_bias) > N / 2:
            break
        free_beta = points / max(residual, points / MAX_BETA)
        evidence = log_evidence.unchecked(design.columns(active), t, free_beta * ratio[active], free_beta)
        log_choices = -np.log(W + 1) - betaln(W - M + 1, M + 1)  # ln C(W, M)
        if (score := evidence - log_choices - FEE * M) > best_score:
            best, best_score = active, score
        beta *= 2
    return best
