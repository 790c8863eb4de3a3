"""Running EM to the end: from a given model, or from the data alone."""

from collections import deque
from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from prml_core.distributions import Distribution, Gaussian
from prml_core.distributions.fitting import collapse, entries_to_fit, first_member, warn_of_fill_values, width
from prml_core.hmm.em import BaumWelch
from prml_core.hmm.model import HMM
from prml_core.hmm.sequences import Sequences, as_sequences
from prml_core.hmm.starts import starts
from prml_core.numerics.arrays import Seed
from prml_core.numerics.checks import require_count, require_room, require_rows
from prml_core.numerics.em import MAX_ITER, TOL, Run, race
from prml_core.numerics.fit import Fit, report
from prml_core.numerics.progress import with_progress
from prml_core.numerics.sequences import require_no_time_stamps


def baum_welch(
    model: HMM,
    X: ArrayLike,
    lengths: ArrayLike | None = None,
    *,
    known_states: ArrayLike | None = None,
    fixed: Collection[str] = (),
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
    progress: bool = True,
) -> Fit[HMM]:
    """Run `baum_welch_steps` to the end. A bar appears after a few seconds, unless `progress` is false."""
    problem = BaumWelch(model, X, lengths, known_states, fixed)
    run = Run(problem, model, max_iter, tol)
    deque(with_progress(run, "Baum-Welch", show=progress), maxlen=0)
    return report(run, problem.n_parameters(model), *collapse(run.last.model.emission, problem.data, problem.fixed))


def fit(
    X: ArrayLike,
    n_states: int,
    emission: type[Distribution] | Distribution = Gaussian,
    lengths: ArrayLike | None = None,
    seed: Seed = 0,
    *,
    known_states: ArrayLike | None = None,
    left_to_right: bool = False,
    n_starts: int = 12,
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
    progress: bool = True,
) -> Fit[HMM]:
    """Run Baum-Welch from several starts made from the data, and return the best run, opened to new sequences.

    `emission` is a family, or any member of one with `n_states` states. A `left_to_right` model begins in state 0
    and either stays or moves up by one, as in PRML figure 13.10. The other options are those of `baum_welch`.
    """
    require_count(n_states, "n_states")
    require_count(n_starts, "n_starts")
    data = as_sequences(X, lengths, known_states, n_columns=width(emission, "emission"))
    _require_fittable(data, n_states)
    job = f"a fit of {n_states} states to {len(data):,} steps in {data.values.shape[1]:,} column(s)"
    for_em = data.entries(n_states, with_messages=True)
    require_room(job, entries_to_fit(emission, data, n_states, n_starts, for_em, n_states))
    member = first_member(emission, data, n_states, ("emission", "n_states"))
    models = starts(data, member, n_starts, left_to_right, np.random.default_rng(seed))
    runs = (Run(BaumWelch(model, data), model, max_iter, tol) for model in models)
    best = deque(with_progress(race(runs), "Baum-Welch with restarts", show=progress), maxlen=1).pop()
    problem = BaumWelch(best.start, data)
    result = report(best, problem.n_parameters(best.start), *collapse(best.last.model.emission, data))
    if not result.spikes:
        warn_of_fill_values(member, data)
    if left_to_right:
        return result
    model = opened(result.model, data)
    return replace(result, model=model, given_up=result.log_likelihood - model.log_likelihood(data))


def opened(model: HMM, data: Sequences) -> HMM:
    """Return the model with no first state and no move ruled out merely because the data did not show it.

    From one sequence, maximum likelihood makes π certain, and π would then overrule the evidence of any new sequence.
    So π counts one more sequence, which begins in each state by its share of all steps. A move that was never made
    gets that share of one in N.
    """
    posterior = model.smooth(data)
    shares = posterior.gamma.mean(axis=0)
    pi = model.pi * (len(data.bounds) - 1) + shares
    A = np.maximum(model.A, shares / len(data))
    return replace(model, pi=pi / pi.sum(), A=A / A.sum(axis=1, keepdims=True))


def _require_fittable(data: Sequences, K: int) -> None:
    require_rows(data.n_observed, K, "n_states")
    if data.columns.times:
        require_no_time_stamps(data.unpacked(), data.bounds, data.columns)
