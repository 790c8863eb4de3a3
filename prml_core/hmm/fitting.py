"""Running EM to the end: from a given model, or from the data alone."""

import warnings
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from prml_core.hmm.arrays import LAYOUT, Floats, ReadOnlyArrays, Seed, read_only, require_count
from prml_core.hmm.em import MAX_ITER, TOL, Step, baum_welch_steps, fixed_names
from prml_core.hmm.emissions import Emission, Gaussian
from prml_core.hmm.model import HMM
from prml_core.hmm.sequences import Sequences, as_sequences
from prml_core.hmm.starts import starts
from prml_core.numerics.progress import with_progress

# The further updates that each run gets in each round of the race. The better half goes on to the next round.
ROUNDS: tuple[int | None, ...] = (25, 75, None)


class NotConvergedWarning(UserWarning):
    """EM used up its iterations."""


@dataclass(frozen=True, eq=False)
class Fit(ReadOnlyArrays):
    """A finished run of EM."""

    model: HMM
    log_likelihoods: Floats
    """ln p(X) at the start and after each update. The last belongs to `model`."""
    converged: bool
    start: HMM
    """Where the run began: `baum_welch_steps(start, X)` replays it."""
    degenerate: bool
    """Whether a variance has collapsed to its floor, so that ln p(X), AIC and BIC depend on that floor."""
    n_parameters: int
    """The number of free parameters. Those held fixed, and zeros in the start's π and A, do not count."""
    n_observations: int

    @property
    def log_likelihood(self) -> float:
        """ln p(X) under `model`."""
        return float(self.log_likelihoods[-1])

    @property
    def aic(self) -> float:
        """Akaike's information criterion, −2 ln p(X) + 2M. Lower is better."""
        return -2 * self.log_likelihood + 2 * self.n_parameters

    @property
    def bic(self) -> float:
        """The Bayesian information criterion, −2 ln p(X) + M ln N. Lower is better."""
        if self.n_observations == 0:
            raise ValueError("BIC needs at least one observation, but every value of X is missing")
        return -2 * self.log_likelihood + self.n_parameters * float(np.log(self.n_observations))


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
) -> Fit:
    """Run `baum_welch_steps` to the end. A bar appears after a few seconds, unless `progress` is false."""
    run = _Run(model, as_sequences(X, lengths, known_states), fixed, max_iter, tol)
    deque(with_progress(run, "Baum-Welch", show=progress), maxlen=0)
    return run.result()


def fit(
    X: ArrayLike,
    n_states: int,
    emission: type[Emission] | Emission = Gaussian,
    lengths: ArrayLike | None = None,
    seed: Seed = 0,
    *,
    known_states: ArrayLike | None = None,
    left_to_right: bool = False,
    n_starts: int = 12,
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
    progress: bool = True,
) -> Fit:
    """Run Baum-Welch from several starts made from the data, and return the best run.

    `emission` is a family, or any member of one with `n_states` states. A `left_to_right` model begins in state 0
    and either stays or moves up by one, as in PRML figure 13.10. The other options are those of `baum_welch`.
    """
    require_count(n_states, "n_states")
    require_count(n_starts, "n_starts")
    data = as_sequences(X, lengths, known_states)
    if n_states > data.n_observed:
        raise ValueError(f"n_states is {n_states}, but X has only {data.n_observed} observation(s). {LAYOUT}")
    if isinstance(emission, type) and issubclass(emission, Emission):
        emission = emission.blank(data.values, n_states)
    if not isinstance(emission, Emission):
        raise TypeError(f"emission must be a family, such as Gaussian, or a member of one, not {emission!r}")
    if emission.n_states != n_states:
        raise ValueError(f"n_states is {n_states}, but the emission has {emission.n_states}")
    models = starts(data, emission, n_starts, left_to_right, np.random.default_rng(seed))
    runs = (_Run(model, data, (), max_iter, tol) for model in models)
    return deque(with_progress(_race(runs), "Baum-Welch with restarts", show=progress), maxlen=1).pop().result()


class _Run:
    """EM from one start. Iterating over it takes further steps, and remembers what a `Fit` reports."""

    def __init__(self, start: HMM, data: Sequences, fixed: Collection[str], max_iter: int, tol: float | None) -> None:
        self.steps = baum_welch_steps(start, data, fixed=fixed, max_iter=max_iter, tol=tol)
        self.start, self.data, self.fixed, self.tol = start, data, fixed_names(start, fixed), tol
        self.model, self.converged = start, False
        self.log_likelihoods: list[float] = []

    def __iter__(self) -> Iterator[Step]:
        for step in self.steps:
            self.model, log_likelihood, self.converged = step
            self.log_likelihoods.append(log_likelihood)
            yield step

    def merit(self) -> float:
        """Return ln p(X), with no credit for a density that has shrunk to a spike."""
        widened = self.model.emission.widened(self.data.values)
        if widened is None:
            return self.log_likelihoods[-1]
        return replace(self.model, emission=widened).log_likelihood(self.data)

    def result(self) -> Fit:
        if self.tol is not None and not self.converged:
            message = f"EM has not converged after {len(self.log_likelihoods) - 1} updates; raise max_iter or tol"
            warnings.warn(message, NotConvergedWarning, stacklevel=3)
        pi, A, emission = self.start.pi, self.start.A, self.start.emission
        free = {"pi": int((pi > 0).sum()) - 1, "A": int((A > 0).sum()) - len(A)} | emission.degrees_of_freedom()
        return Fit(
            self.model,
            read_only(np.array(self.log_likelihoods)),
            self.converged,
            self.start,
            degenerate=self.model.emission.widened(self.data.values) is not None,
            n_parameters=sum(free[name] for name in free.keys() - self.fixed),
            n_observations=self.data.n_observed,
        )


def _race(entrants: Iterable[_Run]) -> Iterator[_Run]:
    """Advance the runs in rounds, dropping the worse half after each. Yield a run at each step, and the winner last."""
    for updates in ROUNDS:
        runs: list[_Run] = []
        for run in entrants:
            for _ in islice(run, updates):
                yield run
            runs.append(run)
        runs.sort(key=_Run.merit, reverse=True)
        entrants = runs[: (len(runs) + 1) // 2]
    yield runs[0]
