"""Learning the hyperparameters by maximising the evidence. PRML 6.4.3.

The covariance is C = θ₀(K + νI), where K has a mean diagonal of 1. The best amplitude θ₀ has a closed form, so that the
search is over the logarithms of the kernel's parameters and of the ratio ν of noise to signal.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from prml_core.gp.families import Family
from prml_core.gp.model import Conditional, covariance, log_evidence, sensitivity
from prml_core.kernels.spacing import cells
from prml_core.linear.cholesky import Cholesky
from prml_core.linear.solver import MAX_BETA, Limits
from prml_core.numerics.arrays import Matrix, Vector

Parts: TypeAlias = Sequence[tuple[Matrix, Vector]]
"""Groups of inputs and their targets, taken to be independent of one another."""

RATIO_BOUNDS = np.log([1e-10, 1e4])
"""Below the least, rounding could leave C indefinite."""
FIRST_RATIOS = 1e-3, 0.1
CELL_SIZE, SURVEY_ROWS = 512, 4096


class NotPositiveError(ValueError):
    """A kernel is not the covariance of any process."""


class Point(NamedTuple):
    """A value of the hyperparameters, for targets of mean square 1."""

    logs: Vector
    """Of the kernel's parameters."""
    ratio: float
    amplitude: float
    log_evidence: float

    @property
    def beta(self) -> float:
        """The precision of the noise."""
        return 1 / (self.amplitude * self.ratio)


class Climb(NamedTuple):
    """The start, and the point after each step."""

    path: list[Point]
    converged: bool


def survey(family: Family, X: Matrix, t: Vector, limits: Limits, on_step: Callable[[], object] = tuple) -> Climb:
    """Return the highest of the climbs from the family's best starts, in a time that is bounded for any N.

    It ignores the covariance between cells of neighbouring points. Unlike a small sample, those keep fine detail.
    """
    parts = [(X[rows], t[rows]) for rows in cells(X, CELL_SIZE, SURVEY_ROWS)]
    groups = family.starts(X)
    _require_positive(family.matrix(groups[0][0], parts[0][0]))
    starts = [max((point for logs in group for point in _scan(family, parts, logs)), key=_height) for group in groups]
    climbs = [climb(family, parts, start, limits, on_step) for start in starts]
    return max(climbs, key=lambda result: _height(result.path[-1]))


def learn(family: Family, X: Matrix, t: Vector, limits: Limits, on_step: Callable[[], object]) -> Climb:
    """Return a climb to a maximum of the exact evidence."""
    rough = survey(family, X, t, limits, on_step)
    return rough if len(t) <= CELL_SIZE else climb(family, [(X, t)], rough.path[-1], limits, on_step)


def climb(family: Family, parts: Parts, start: Point, limits: Limits, on_step: Callable[[], object]) -> Climb:
    """Follow the gradient, PRML (6.70), by L-BFGS until none of its entries is above √tol."""
    visited, path = list[Point](), list[Point]()

    def descent(x: Vector) -> tuple[float, Vector]:
        point, gradient = slope(family, parts, x[:-1].copy(), np.exp(x[-1]))
        visited.append(point)
        return -point.log_evidence, -gradient

    def record(intermediate_result: OptimizeResult) -> None:
        path.append(visited[-1])
        on_step()

    x, bounds = np.append(start.logs, np.log(start.ratio)), np.vstack([family.bounds, RATIO_BOUNDS])
    options = {"maxiter": limits.max_iter, "gtol": limits.tol**0.5, "ftol": 0, "maxls": 8, "maxcor": 30}
    result = minimize(descent, x, method="L-BFGS-B", jac=True, bounds=bounds, callback=record, options=options)
    return Climb([visited[0], *path], converged=result.status != 1)  # Status 2 is a gain lost in rounding.


def slope(family: Family, parts: Parts, logs: Vector, ratio: float) -> tuple[Point, Vector]:
    """Return a point, and the derivatives of its log evidence by `logs` and ln ν."""
    matrices = [family.matrix(logs, X) for X, _ in parts]
    point, processes = _at_best_amplitude(matrices, parts, logs, ratio)
    gradient = np.zeros(len(logs) + 1)
    for (X, _), K, process in zip(parts, matrices, processes, strict=True):
        W = sensitivity(process)
        gradient[-1] += ratio * W.trace()
        gradient[:-1] += family.gradient(logs, X, K, W)
    return point, gradient


def _scan(family: Family, parts: Parts, logs: Vector) -> list[Point]:
    matrices = [family.matrix(logs, X) for X, _ in parts]
    return [_at_best_amplitude(matrices, parts, logs, ratio)[0] for ratio in FIRST_RATIOS]


def _at_best_amplitude(
    matrices: list[Matrix], parts: Parts, logs: Vector, ratio: float
) -> tuple[Point, list[Conditional]]:
    """Return the point with θ₀ = tᵀ(K + νI)⁻¹t / N, and the process of each part in units of √θ₀."""
    factors, targets = [_factorise(K, ratio) for K in matrices], [t for _, t in parts]
    weights, N = list(map(Cholesky.solve, factors, targets)), sum(map(len, targets))
    amplitude = max(sum(map(np.dot, targets, weights)) / N, 1 / MAX_BETA)  # Constant targets would make it zero.
    scale = amplitude**0.5
    processes = [Conditional(C, t / scale, a / scale) for C, t, a in zip(factors, targets, weights, strict=True)]
    return Point(logs, ratio, amplitude, sum(map(log_evidence, processes)) - N * np.log(scale)), processes


def _factorise(K: Matrix, ratio: float) -> Cholesky:
    try:
        return Cholesky(covariance(K, 1 / ratio))
    except np.linalg.LinAlgError:
        raise NotPositiveError("kernel must be positive semidefinite, but has a negative eigenvalue") from None


def _require_positive(K: Matrix) -> None:
    if abs(K - K.T).max() > 1e-6:
        raise NotPositiveError("kernel must be symmetric")
    _factorise(K, 1e-6)


def _height(point: Point) -> float:
    return point.log_evidence
