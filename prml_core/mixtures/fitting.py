"""Running EM: from a given mixture, or from the data alone."""

from collections import deque
from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions import Gaussian
from prml_core.distributions.fitting import Family, collapse, entries_to_fit, first_member, warn_of_fill_values, width
from prml_core.distributions.rows import Rows
from prml_core.mixtures.leaps import Leaping
from prml_core.mixtures.learning import Learning
from prml_core.mixtures.model import Mixture, entries, read_rows
from prml_core.mixtures.starts import shortlist, starts
from prml_core.numerics.arrays import Seed
from prml_core.numerics.checks import require_count, require_each_column_seen, require_room, require_rows
from prml_core.numerics.em import MAX_ITER, TOL, Run, Step, race
from prml_core.numerics.em import em_steps as loop
from prml_core.numerics.fit import Fit, report
from prml_core.numerics.progress import with_progress


def em_steps(
    model: Mixture, X: ArrayLike, *, fixed: Collection[str] = (), max_iter: int = MAX_ITER, tol: float | None = TOL
) -> Iterator[Step[Mixture]]:
    """Yield the start, and then the model after each of at most `max_iter` updates. PRML (9.23)-(9.28).

    EM has converged when what ln p(X) has left to gain is below `tol` for each observation; None never stops early.
    `fixed` names the parameters to hold: "pi", "components", or one of the components' own, such as "means".
    """
    return loop(Learning(model, _read(model, X), fixed), model, max_iter, tol)


def em(
    model: Mixture,
    X: ArrayLike,
    *,
    fixed: Collection[str] = (),
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
    progress: bool = True,
) -> Fit[Mixture]:
    """Run `em_steps` to the end. A bar appears after a few seconds, unless `progress` is false."""
    problem = Learning(model, _read(model, X), fixed)
    run = Run(problem, model, max_iter, tol)
    deque(with_progress(run, "EM", show=progress), maxlen=0)
    return report(run, problem.n_parameters(model), *collapse(run.last.model.components, problem.data, problem.fixed))


def fit(
    X: ArrayLike,
    n_components: int,
    family: Family = Gaussian,
    seed: Seed = 0,
    *,
    n_starts: int = 10,
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
    progress: bool = True,
) -> Fit[Mixture]:
    """Run EM from several starts made by K-means, and return the best run. A run that creeps is accelerated.

    `family` is a family, or any member of one with `n_components` components. The other options are those of `em`.
    """
    require_count(n_components, "n_components")
    require_count(n_starts, "n_starts")
    data = read_rows(X, width(family, "family"))
    require_rows(data.n_observed, n_components, "n_components")
    require_each_column_seen(data.values, data.names)
    job = f"a fit of {n_components} components to {len(data):,} rows in {data.values.shape[1]:,} column(s)"
    require_room(job, entries_to_fit(family, data, n_components, n_starts, entries(data, n_components), 1))
    member = first_member(family, data, n_components, ("family", "n_components"))
    rng = np.random.default_rng(seed)
    models = shortlist(list(starts(data, member, n_starts, rng)), data, rng)
    runs = (Run(Leaping(model, data), model, max_iter, tol) for model in models)
    best = deque(with_progress(race(runs), "EM with restarts", show=progress), maxlen=1).pop()
    n_parameters = Learning(best.start, data).n_parameters(best.start)
    result = report(best, n_parameters, *collapse(best.last.model.components, data))
    if not result.spikes:
        warn_of_fill_values(member, data)
    return result


def fit_steps(
    start: Mixture, X: ArrayLike, *, max_iter: int = MAX_ITER, tol: float | None = TOL
) -> Iterator[Step[Mixture]]:
    """Yield the steps that `fit` takes from one start. From a fit's `.start`, they replay the run that won."""
    return loop(Leaping(start, _read(start, X)), start, max_iter, tol)


def _read(model: Mixture, X: ArrayLike) -> Rows:
    if not isinstance(model, Mixture):
        raise TypeError(f"model must be a Mixture, such as the .model of a Fit, not a {type(model).__name__}")
    return model.read(X)
