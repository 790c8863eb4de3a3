"""Running EM: from a given model, or from the data alone."""

from collections import deque
from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import ArrayLike

from prml_core.lds.leaps import Leaping
from prml_core.lds.learning import Learning
from prml_core.lds.model import LDS, read_data
from prml_core.lds.opening import Opened
from prml_core.lds.starts import starts
from prml_core.numerics.checks import require_count, require_each_column_seen, require_room
from prml_core.numerics.em import MAX_ITER, TOL, Run, Step, race
from prml_core.numerics.em import em_steps as loop
from prml_core.numerics.fit import Fit, report
from prml_core.numerics.progress import with_progress
from prml_core.numerics.sequences import Stack, require_no_time_stamps

FIT_TOL = 1e-6


def em_steps(
    model: LDS,
    X: ArrayLike,
    lengths: ArrayLike | None = None,
    *,
    fixed: Collection[str] = (),
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
    accelerate: bool = False,
) -> Iterator[Step[LDS]]:
    """Yield the start, and then the model after each of at most `max_iter` updates. PRML (13.110)-(13.116).

    EM has converged when what ln p(X) has left to gain is below `tol` for each observation; None never stops early.
    `fixed` names the parameters to hold. With `accelerate`, each update extrapolates from two of the book's.
    """
    return loop(_problem(model, X, lengths, fixed, accelerate), model, max_iter, tol)


def em(
    model: LDS,
    X: ArrayLike,
    lengths: ArrayLike | None = None,
    *,
    fixed: Collection[str] = (),
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
    accelerate: bool = False,
    progress: bool = True,
) -> Fit[LDS]:
    """Run `em_steps` to the end. A bar appears after a few seconds, unless `progress` is false."""
    problem = _problem(model, X, lengths, fixed, accelerate)
    run = Run(problem, model, max_iter, tol)
    deque(with_progress(run, "EM", show=progress), maxlen=0)
    return report(run, problem.n_parameters(), problem.has_collapsed(run.last.model))


def fit(
    X: ArrayLike,
    n_states: int,
    lengths: ArrayLike | None = None,
    *,
    n_starts: int = 4,
    max_iter: int = MAX_ITER,
    tol: float | None = FIT_TOL,
    progress: bool = True,
) -> Fit[LDS]:
    """Run accelerated EM from several starts made from the data, with P₀ kept broad, and return the best run."""
    require_count(n_states, "n_states")
    require_count(n_starts, "n_starts")
    data = read_data(X, lengths)
    _require_fittable(data, n_states)
    problems = ((Opened(model, data), model) for model in starts(data, n_states, n_starts))
    runs = (Run(problem, problem.opened(model), max_iter, tol) for problem, model in problems)
    best = deque(with_progress(race(runs), "EM with restarts", show=progress), maxlen=1).pop()
    problem = Learning(best.start, data)
    return report(best, problem.n_parameters(), problem.has_collapsed(best.last.model))


def fit_steps(
    start: LDS, X: ArrayLike, lengths: ArrayLike | None = None, *, max_iter: int = MAX_ITER, tol: float | None = FIT_TOL
) -> Iterator[Step[LDS]]:
    """Yield the steps that `fit` takes from one start. From a fit's `.start`, they replay the run that won."""
    return loop(Opened(start, _read(start, X, lengths)), start, max_iter, tol)


def _problem(model: LDS, X: ArrayLike, lengths: ArrayLike | None, fixed: Collection[str], accelerate: bool) -> Learning:
    return (Leaping if accelerate else Learning)(model, _read(model, X, lengths), fixed)


def _read(model: LDS, X: ArrayLike, lengths: ArrayLike | None) -> Stack:
    if not isinstance(model, LDS):
        raise TypeError(f"model must be an LDS, such as the .model of a Fit, not a {type(model).__name__}")
    return model.read(X, lengths)


def _require_fittable(data: Stack, L: int) -> None:
    (N, D), seen = data.X.shape, ~np.isnan(data.X)
    require_each_column_seen(data.X, data.columns.names)
    if (transitions := seen.any(axis=1).sum() - (len(data.bounds) - 1)) <= L:
        raise ValueError(
            f"n_states is {L}, but X has only {max(transitions, 0)} transition(s) to learn A from, and needs more. "
            "Each row of X is one step"
        )
    require_room(f"a fit of {L} states to {N:,} steps", N, 5 * L * L + 3 * D)
    require_no_time_stamps(data.X, data.bounds, data.columns)
