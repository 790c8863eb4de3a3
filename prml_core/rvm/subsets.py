"""Finding, within a model, a few basis functions that fit the data far too well for luck."""

from collections.abc import Iterator

import numpy as np

from prml_core.linear.fixed_point import REESTIMATION, iterate
from prml_core.linear.model import posterior
from prml_core.linear.solver import Limits, Noise, Solver, Step
from prml_core.numerics.arrays import Matrix, Vector
from prml_core.rvm.design import Design


def sparse_refit(design: Design, t: Vector, N: int, step: Step, most_noise: float) -> Solver | None:
    """Return a solver for a step's strongest functions alone, if they show that the noise is below `most_noise`."""
    Phi = design.columns(step.active)
    p = step.posterior or posterior.unchecked(Phi, t, step.alpha, step.beta)
    strongest = np.argsort(np.where(step.alpha > 0, -(p.m**2) / p.variances, -np.inf))[: N // 2]  # Any bias is first.
    bounds = _noise_bounds(Phi[:, strongest], t, N, len(design.lengths))
    if bounds.min(initial=np.inf) >= most_noise:
        return None
    kept = np.sort(strongest[: bounds.argmin() + 1])

    def solve(noise: Noise, limits: Limits) -> Iterator[Step]:
        for later in iterate(Phi[:, kept], t, step.alpha[kept], REESTIMATION, noise, limits):
            yield later._replace(active=step.active[kept][later.active])

    return solve


def _noise_bounds(Phi: Matrix, t: Vector, N: int, W: int) -> Vector:
    """Return the noise that the first M columns leave at N points, for each M, allowing for their choice among W.

    The luckiest of C subsets hides about a factor of C^(1/(N − M)).
    """
    M = np.arange(1, Phi.shape[1] + 1)
    parts = np.asarray(np.linalg.qr(np.column_stack([Phi, t]), mode="r"))[:, -1] ** 2  # t along each new direction
    misfits = parts[::-1].cumsum()[::-1][1:]
    log_subsets = np.log((W - M + 1) / M).cumsum()
    return np.sqrt(misfits / len(t) * N / (N - M)) * np.exp(log_subsets / (N - M))
