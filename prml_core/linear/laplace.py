"""Two-class classification by the Laplace approximation. PRML 7.2.3."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit

from prml_core.linear.arguments import as_precisions, as_regression
from prml_core.linear.evidence import log_occam_factor
from prml_core.linear.model import Posterior, posterior, weight_variance
from prml_core.numerics.arrays import Matrix, Vector
from prml_core.numerics.checks import require

MIN_PROBABILITY = 1e-10
"""It keeps t̂ finite for a point far on the wrong side of the boundary, and does not move the mode."""
EXACT_MODE, ROUGH_MODE = 1e-10, 1e-4
"""Tolerances for a final mode, and for one that is only a step on the way."""
MAX_NEWTON_STEPS = 200
MAX_HALVINGS = 50


def linearise(a: Vector, t: Vector) -> tuple[Vector, Vector]:
    """Return the noise precisions B and the targets t̂ of the regression that matches at activations a. PRML (7.117)."""
    sign = 2 * t - 1
    right, wrong = np.maximum(expit(sign * a), MIN_PROBABILITY), expit(-sign * a)  # y and 1 − y, in either order
    return right * wrong, a + sign / right  # y(1 − y) and a + (t − y)/B


def newton_step(Phi: Matrix, t: Vector, alpha: Vector, a: Vector) -> Posterior:
    """Return Σ = (ΦᵀBΦ + A)⁻¹ and m = ΣΦᵀBt̂, the posterior of the regression that matches at a. PRML (7.113)."""
    B, t_hat = linearise(a, t)
    return posterior.unchecked(np.sqrt(B)[:, None] * Phi, np.sqrt(B) * t_hat, alpha, 1.0)


def laplace_posterior(
    Phi: ArrayLike, t: ArrayLike, alpha: ArrayLike, guess: Vector | None = None, tol: float = EXACT_MODE
) -> Posterior:
    """Return the Gaussian at the mode w*, for targets of 0 and 1. PRML (7.110)-(7.113).

    The first Newton step is taken from the activations `guess`, and the last gains less than about tol nats.
    """
    Phi, t = as_regression(Phi, t)
    alpha = as_precisions(alpha, Phi.shape[1])
    require(np.array_equal(t, t > 0), "t", "all zeros and ones", t)
    return find_mode(Phi, t, alpha, np.zeros(len(t)) if guess is None else guess, tol)


def find_mode(Phi: Matrix, t: Vector, alpha: Vector, a: Vector, tol: float) -> Posterior:
    """Take Newton steps from the activations a, halving any that overshoots."""
    w, height = np.zeros(len(alpha)), log_likelihood(np.zeros(len(t)), t)
    for n_steps in range(MAX_NEWTON_STEPS):
        p = newton_step(Phi, t, alpha, a)
        a_next = Phi @ p.m
        if (expit(a_next) - expit(a)) @ (a_next - a) < tol:
            break
        w, higher = _line_search(Phi, t, alpha, w, p.m - w, height)
        if n_steps and higher - height < tol:  # Over many rows, rounding can hide the last gains.
            break
        a, height = Phi @ w, higher
    return p


def laplace_log_evidence(p: Posterior, Phi: Matrix, t: Vector) -> float:
    """Return the Laplace approximation of ln p(t | α). PRML (7.114)."""
    return float(log_likelihood(Phi @ p.m, t) + log_occam_factor(p))


def log_likelihood(a: Vector, t: Vector) -> float:
    """Return Σ tₙ ln yₙ + (1 − tₙ) ln(1 − yₙ), where y = σ(a). PRML (7.108), (7.109)."""
    return log_expit((2 * t - 1) * a).sum()


def predictive_log_odds(posterior: Posterior, phi: Matrix) -> Vector:
    """Return the log odds of class 1, drawn towards zero where the weights are uncertain. PRML (4.154), (4.155)."""
    kappa = 1 / np.sqrt(1 + np.pi * weight_variance(posterior, phi) / 8)
    return kappa * (phi @ posterior.m)


def _line_search(Phi: Matrix, t: Vector, alpha: Vector, w: Vector, step: Vector, height: float) -> tuple[Vector, float]:
    """Halve the step until the log posterior is no lower than `height`. Return the weights and their log posterior."""
    for halvings in range(MAX_HALVINGS):
        trial = w + step / 2**halvings
        trial_height = log_likelihood(Phi @ trial, t) - alpha @ trial**2 / 2
        if trial_height >= height:
            return trial, trial_height
    return w, height
