"""Learning the hyperparameters by maximising the evidence. PRML 6.4.3.

The covariance is C = θ₀(K + νI), where K has a mean diagonal of 1. The best amplitude θ₀ has a closed form, so that the
search is over the logarithms of the kernel's parameters and of the ratio ν of noise to signal.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from prml_core.gp.families import Family
from prml_core.gp.model import Conditional, covariance, log_evidence, sensitivity
from prml_core.kernels.spacing import CELL_SIZE, cells
from prml_core.linear.cholesky import Cholesky
from prml_core.linear.solver import MAX_BETA, Limits
from prml_core.numerics.arrays import Matrix, Vector

Parts: TypeAlias = Sequence[tuple[Matrix, Vector]]
"""Groups of inputs and their targets, taken to be independent of one another."""

RATIO_BOUNDS = np.log([1e-10, 1e4])
"""Below the least, rounding could leave C indefinite."""
FIRST_RATIOS = 0.1, 1e-3, 1e-5
STRIDE = 2.0
SURVEY_ROWS = 4096


class NotPositiveError(ValueError):
    """A kernel is not the covariance of any process."""


class Point(NamedTuple):
    """A value of the hyperparameters, for targets of mean square 1."""

    logs: Vector
    """Of the kernel's parameters, and last of ν."""
    amplitude: float
    log_evidence: float
    gain: float
    """Of the log evidence, over that of pure noise."""
    n_iter: int = 0
    converged: bool = False

    @property
    def theta(self) -> Vector:
        """The kernel's parameters."""
        return np.exp(self.logs[:-1])

    @property
    def beta(self) -> float:
        """The precision of the noise."""
        return float(np.exp(-self.logs[-1]) / self.amplitude)


class Trial(NamedTuple):
    """A point, with the K of each part, and its process in units of √θ₀."""

    point: Point
    matrices: list[Matrix]
    processes: list[Conditional]


def learn(family: Family, X: Matrix, t: Vector, limits: Limits, logs: Vector | None = None) -> Iterator[Point]:
    """Yield the steps of a climb to a maximum of the evidence, from the kernel's logarithms if they are given."""
    parts = split(X, t) if logs is None else [(X, t)]
    path = climb(family, parts, best_start(family, parts) if logs is None else _scan(family, parts, logs).logs, limits)
    yield from path if len(parts) == 1 else climb(family, [(X, t)], list(path)[-1].logs, limits)


def split(X: Matrix, t: Vector) -> Parts:
    """Return cells of neighbouring points, whose cost is bounded for any N. Unlike a small sample, they keep detail."""
    return [(X[rows], t[rows]) for rows in cells(X, CELL_SIZE, SURVEY_ROWS)]


def best_start(family: Family, parts: Parts) -> Vector:
    """Return the logarithms with the most evidence, among the family's starts at a few ratios of noise."""
    starts = family.starts(np.vstack([X for X, _ in parts]))
    _require_positive(family.matrix(starts[0], parts[0][0]))
    return max((_scan(family, parts, logs) for logs in starts), key=lambda point: point.log_evidence).logs


def climb(family: Family, parts: Parts, logs: Vector, limits: Limits) -> Iterator[Point]:
    """Yield the start and then each Newton step, halved until it gains, until one would gain less than tol."""
    low, high = np.vstack([family.bounds, RATIO_BOUNDS]).T
    trial, moved, last_gradient = attempt(family, parts, logs), np.zeros(len(logs)), np.zeros(len(logs))
    for n_iter in range(limits.max_iter + 1):
        point, (gradient, curvature) = trial.point._replace(n_iter=n_iter), slope(family, parts, trial)
        curvature = _with_secant(curvature, moved, last_gradient - gradient)
        free = np.where(gradient > 0, point.logs < high, point.logs > low)
        # The damping keeps a step within about STRIDE where the evidence is flat, as for an irrelevant column.
        damped = curvature * np.outer(free, free) + np.diag(abs(gradient) / STRIDE + limits.tol)
        step = np.linalg.solve(damped, gradient * free)
        while gradient @ step > limits.tol:
            del trial  # Its matrices make room for the next.
            trial = attempt(family, parts, (point.logs + step).clip(low, high))
            if trial.point.log_evidence > point.log_evidence:
                break
            step /= 2
        else:
            yield point._replace(converged=True)
            return
        yield point
        moved, last_gradient = trial.point.logs - point.logs, gradient


def attempt(family: Family, parts: Parts, logs: Vector) -> Trial:
    """Evaluate the evidence, PRML (6.69)."""
    return _at_best_amplitude([family.matrix(logs[:-1], X) for X, _ in parts], parts, logs)


def slope(family: Family, parts: Parts, trial: Trial) -> tuple[Vector, Matrix]:
    """Return the gradient of the log evidence by the logarithms, PRML (6.70), and an estimate of its curvature.

    That is ½(dCᵢa)ᵀC⁻¹(dCⱼa), the "average information": the mean of the observed and the expected, less any second
    derivative of C. It is positive, and costs only O(N²).
    """
    logs, ratio = trial.point.logs, np.exp(trial.point.logs[-1])
    gradient, information = np.zeros(len(logs)), np.zeros((len(logs) + 1, len(logs) + 1))
    for (X, _), K, process in zip(parts, trial.matrices, trial.processes, strict=True):
        W = sensitivity(process)
        gradient[-1] += ratio * W.trace()
        traces, columns = family.derivatives(logs[:-1], X, K, W, process.a)
        gradient[:-1] += traces
        whitened = process.C.whiten(np.column_stack([columns, ratio * process.a, process.t]))  # By logs and ln θ₀
        information += whitened.T @ whitened / 2
    with_amplitude = information[-1, :-1]  # The amplitude follows the others, which flattens the evidence.
    return gradient, information[:-1, :-1] - np.outer(with_amplitude, with_amplitude) / (information[-1, -1] or 1)


def _with_secant(curvature: Matrix, moved: Vector, fall: Vector) -> Matrix:
    """Correct the curvature, as BFGS does, so that it explains the fall of the gradient over the last move."""
    expected = curvature @ moved
    if min(fall @ moved, expected @ moved) <= 0:
        return curvature
    return curvature + np.outer(fall, fall) / (fall @ moved) - np.outer(expected, expected) / (expected @ moved)


def _scan(family: Family, parts: Parts, logs: Vector) -> Point:
    """Return the best point for one kernel, lowering the noise for as long as the evidence rises."""
    matrices = [family.matrix(logs, X) for X, _ in parts]
    points = (_at_best_amplitude(matrices, parts, np.append(logs, np.log(ratio))).point for ratio in FIRST_RATIOS)
    best = next(points)
    for point in points:
        if point.log_evidence <= best.log_evidence:
            break
        best = point
    return best


def _at_best_amplitude(matrices: list[Matrix], parts: Parts, logs: Vector) -> Trial:
    """Set θ₀ = tᵀ(K + νI)⁻¹t / N."""
    factors, targets = [_factorise(K, np.exp(logs[-1])) for K in matrices], [t for _, t in parts]
    weights, N = list(map(Cholesky.solve, factors, targets)), sum(map(len, targets))
    amplitude = max(sum(map(np.dot, targets, weights)) / N, 1 / MAX_BETA)  # Constant targets would make it zero.
    scale = amplitude**0.5
    processes = [Conditional(C, t / scale, a / scale) for C, t, a in zip(factors, targets, weights, strict=True)]
    evidence = sum(map(log_evidence, processes)) - N * np.log(scale)
    of_noise = -N / 2 * np.log(2 * np.pi * np.e * (sum(map(np.dot, targets, targets)) / N or 1))
    return Trial(Point(logs, amplitude, evidence, evidence - of_noise), matrices, processes)


def _factorise(K: Matrix, ratio: float) -> Cholesky:
    try:
        return Cholesky(covariance(K, 1 / ratio), overwrite=True)
    except np.linalg.LinAlgError:
        raise NotPositiveError("kernel must be positive semidefinite, but has a negative eigenvalue") from None


def _require_positive(K: Matrix) -> None:
    if abs(K - K.T).max() > 1e-6:
        raise NotPositiveError("kernel must be symmetric")
    _factorise(K, 1e-6)
