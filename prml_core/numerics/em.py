"""The EM algorithm for any model: its loop, its test of convergence and a race between starts. PRML section 9.3."""

import math
import warnings
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from numbers import Real
from typing import Generic, NamedTuple, Protocol, TypeVar

from prml_core.numerics.checks import require, require_count

MAX_ITER = 1000
TOL = 1e-7
ROUNDING = 1e-6  # A relative fall in ln p(X) that is larger than this is a fault.

# The further updates that each run gets in each round of the race. The better half goes on to the next round.
ROUNDS: tuple[int | None, ...] = (25, 75, None)


class Expectations(Protocol):
    """What an E step finds."""

    @property
    def log_likelihood(self) -> float: ...


Model = TypeVar("Model")
Posterior = TypeVar("Posterior", bound=Expectations)


class Problem(ABC, Generic[Model, Posterior]):
    """Data, and the two steps that fit one kind of model to them."""

    n_observations: int

    @abstractmethod
    def e_step(self, model: Model) -> Posterior:
        """Return the posterior over the latent variables."""

    @abstractmethod
    def m_step(self, model: Model, posterior: Posterior) -> Model:
        """Return the model that maximises Q."""

    def log_likelihood(self, model: Model) -> float:
        """Return ln p(X). A model may have a cheaper way."""
        return self.e_step(model).log_likelihood

    def merit(self, step: "Step[Model]") -> float:
        """Return what runs are ranked by."""
        return step.log_likelihood

    def suspect(self, model: Model) -> str:
        """Name the code to blame if ln p(X) falls."""
        return "the M step"


class Step(NamedTuple, Generic[Model]):
    """One state of EM."""

    model: Model
    log_likelihood: float
    """ln p(X) under this model."""
    converged: bool


def fixed_names(fixed: Collection[str], choices: Sequence[str]) -> set[str]:
    """Return the names of the parameters to hold, from one name or several."""
    names = {fixed} if isinstance(fixed, str) else set(fixed)
    if unknown := names.difference(choices):
        raise ValueError(f"fixed names {sorted(unknown)}, but the parameters are {list(choices)}")
    return names


def em_steps(
    problem: Problem[Model, Posterior], model: Model, max_iter: int, tol: float | None
) -> Iterator[Step[Model]]:
    """Yield the start, and then the model after each of at most `max_iter` updates.

    EM has converged when what ln p(X) has left to gain is below `tol` for each observation; None never stops early.
    """
    require_count(max_iter, "max_iter", least=0)
    require(tol is None or (isinstance(tol, Real) and tol >= 0), "tol", "None or at least 0", tol)
    return _steps(problem, model, max_iter, tol)


def _steps(problem: Problem[Model, Posterior], model: Model, max_iter: int, tol: float | None) -> Iterator[Step[Model]]:
    gains: deque[float] = deque(maxlen=3)
    previous, N = 0.0, max(problem.n_observations, 1)
    for iteration in range(max_iter + 1):
        # No update follows the last model, so its likelihood is enough.
        posterior = None if 0 < iteration == max_iter else problem.e_step(model)
        log_likelihood = posterior.log_likelihood if posterior else problem.log_likelihood(model)
        if iteration > 0:
            gains.append(log_likelihood - previous)
        previous = log_likelihood
        fell = iteration > 0 and gains[-1] < -ROUNDING * (N + abs(previous))
        if fell:
            message = f"ln p(X) fell by {-gains[-1]:.3g}: {problem.suspect(model)} does not maximise Q"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        converged = tol is not None and not fell and bool(left_to_gain(gains, iteration) <= tol * N)
        step = Step(model, log_likelihood, converged)
        if posterior and not converged and iteration < max_iter:
            model = problem.m_step(model, posterior)
        del posterior  # It is large, and a run may be kept waiting beside many others.
        yield step
        if converged:
            return


def left_to_gain(gains: Sequence[float], n_updates: int) -> float:
    """Continue the last three gains as a geometric series, so that a slow climb is not taken for the summit.

    The series is trusted to look only as far ahead as the run has come: beside a saddle, gains are tiny and all but
    level for a long time before they grow.
    """
    if gains and gains[-1] <= 0:
        return 0.0
    if len(gains) == 3 and gains[0] > gains[1] > gains[2]:
        decay = 1 - max(gains[1] / gains[0], gains[2] / gains[1])
        if decay * n_updates >= 1:
            return gains[2] / decay
    return math.inf


class Run(Generic[Model]):
    """EM from one start. Iterating over it takes further steps, and keeps the last one and every ln p(X)."""

    last: Step[Model]

    def __init__(self, problem: Problem[Model, Posterior], start: Model, max_iter: int, tol: float | None) -> None:
        self.start, self.tol, self.n_observations = start, tol, problem.n_observations
        self.log_likelihoods: list[float] = []
        self._steps, self._merit = em_steps(problem, start, max_iter, tol), problem.merit

    def __iter__(self) -> Iterator[Step[Model]]:
        for step in self._steps:
            self.last = step
            self.log_likelihoods.append(step.log_likelihood)
            yield step

    def merit(self) -> float:
        """Return what this run is ranked by."""
        return self._merit(self.last)


def race(entrants: Iterable[Run[Model]]) -> Iterator[Run[Model]]:
    """Advance the runs in rounds, dropping the worse half after each. Yield a run at each step, and the winner last."""
    for updates in ROUNDS:
        runs: list[Run[Model]] = []
        for run in entrants:
            for _ in islice(run, updates):
                yield run
            runs.append(run)
        runs.sort(key=Run.merit, reverse=True)
        entrants = runs[: (len(runs) + 1) // 2]
    yield runs[0]
