"""Solvers that update every hyperparameter at once until none changes: re-estimation and EM. PRML 7.2.1, 9.3.4."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from prml_core.linear.hyperpriors import GammaPrior
from prml_core.linear.laplace import ROUGH_MODE, find_mode
from prml_core.linear.model import Posterior, posterior
from prml_core.linear.solver import MIN_RATIO, Limits, Noise, Step
from prml_core.linear.updates import em_alpha, em_beta, reestimate_alpha, reestimate_beta
from prml_core.numerics.arrays import Mask, Matrix, Vector

Inference: TypeAlias = Callable[[Matrix, Vector, Vector, float], Posterior]

FIRST_BETA = 10.0
MAX_RATIO = 1e10
"""The largest α/β of a unit column. Beyond it, γ is lost in rounding."""


@dataclass(frozen=True)
class Scheme:
    """A way to update α and β."""

    alpha: Callable[[Posterior], Any]
    beta: Callable[[Posterior, Matrix, Vector], float]
    counts: Callable[[Posterior, int], tuple[Any, float]]
    """The numerators of the two updates, for N data points. A hyperprior adds to them."""
    negligible: float
    """The total γ that may be pruned at once, from basis functions whose α is on its way to infinity."""
    yardstick: "Scheme | None" = None
    """A scheme with the same fixed points, which judges convergence where small steps would not show it."""
    min_ratio: float = MIN_RATIO


REESTIMATION = Scheme(reestimate_alpha, reestimate_beta, lambda p, N: (p.gamma, N - p.gamma.sum()), 0.01)
# EM raises such an α only by a constant at each step, so it cannot wait as long.
EM = Scheme(em_alpha, em_beta, lambda p, N: (1, N), 0.5, yardstick=REESTIMATION)
SCHEMES = {"reestimate": REESTIMATION, "em": EM}


def iterate(
    Phi: Matrix,
    t: Vector,
    alpha: Vector,
    scheme: Scheme,
    noise: Noise,
    limits: Limits,
    alpha_prior: GammaPrior | None = None,
    infer: Inference = posterior.unchecked,
) -> Iterator[Step]:
    """Yield the start and then each update. An α of zero stays zero: it is the flat prior of a bias."""

    def update(rule: Scheme) -> tuple[Vector, float]:
        with np.errstate(all="ignore"):  # An estimate that is not a positive number stands for infinity.
            alpha, beta = rule.alpha(p), rule.beta(p, Phi, t)
            if alpha_prior:
                alpha = alpha_prior.adjust(alpha, rule.counts(p, len(t))[0])
            if noise.prior:
                beta = noise.prior.adjust(beta, rule.counts(p, len(t))[1])
        beta = min(max(beta, noise.low), noise.high) if beta > 0 else noise.high
        alpha = np.maximum(np.where(alpha > 0, alpha, np.inf), scheme.min_ratio * beta)
        return np.minimum(alpha, MAX_RATIO * beta) * (p.alpha > 0), beta

    active, beta = np.arange(Phi.shape[1]), min(max(FIRST_BETA, noise.low), noise.high)
    alpha = np.maximum(alpha, scheme.min_ratio * beta) * (alpha > 0)
    for n_iter in range(limits.max_iter + 1):
        p = infer(Phi, t, alpha, beta)
        alpha, beta = update(scheme.yardstick or scheme)
        # With a hyperprior, no α reaches infinity.
        doomed = _doomed(p) if scheme.negligible and not alpha_prior else np.zeros(len(alpha), dtype=bool)
        n_doomed = np.count_nonzero(doomed)
        converged = not n_doomed and _has_settled(p, alpha, beta, limits.tol)
        yield Step(active, p.alpha, p.beta, n_iter, converged, p)
        if converged:
            return
        if scheme.yardstick:
            alpha, beta = update(scheme)
        if n_doomed and not (keep := ~doomed | (n_doomed * p.gamma > scheme.negligible)).all():
            active, alpha, Phi = active[keep], alpha[keep], Phi[:, keep]


def warm_laplace(N: int) -> Inference:
    """Return a Laplace approximation that starts each search for the mode where the last one ended."""
    activations = np.zeros(N)

    def infer(Phi: Matrix, t: Vector, alpha: Vector, beta: float) -> Posterior:
        nonlocal activations
        p = find_mode(Phi, t, alpha, activations, ROUGH_MODE)
        activations = Phi @ p.m
        return p

    return infer


def _doomed(p: Posterior) -> Mask:
    """Return where the evidence peaks at α = ∞. There q² ≤ s, with q = m/Σᵢᵢ and s = γ/Σᵢᵢ. PRML (7.101)."""
    return (p.alpha > 0) & ((p.m**2 <= p.gamma * p.variances) | (p.gamma < 2 / MAX_RATIO))


def _has_settled(p: Posterior, alpha: Vector, beta: float, tol: float) -> bool:
    """Return whether an update is so small that it could gain no more than about tol nats."""
    return bool((beta / p.beta - 1) ** 2 < tol / 100 and (abs(alpha - p.alpha) <= tol**0.5 * p.alpha).all())
