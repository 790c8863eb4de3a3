"""The scikit-learn estimator for classification."""

import math
from collections.abc import Iterable, Iterator
from copy import copy, deepcopy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from prml_core.gp.learning import SURVEY_ROWS
from prml_core.kernels.functions import WITH_WIDTH, Kernel
from prml_core.kernels.rbf import Gamma
from prml_core.kernels.spacing import distinct_rows
from prml_core.linear import fixed_point
from prml_core.linear.coupling import couple
from prml_core.linear.laplace import EXACT_MODE, ROUGH_MODE, find_mode, laplace_log_evidence, predictive_log_odds
from prml_core.linear.solver import UNIT_NOISE, Limits, Step, make_limits
from prml_core.linear.units import standard_targets
from prml_core.numerics.arrays import Indices, Matrix, Vector
from prml_core.numerics.blas_threads import each_on_one_thread, one_blas_thread
from prml_core.numerics.checks import is_one_of, require
from prml_core.numerics.estimator_data import check_new_inputs, find_classes, training_data
from prml_core.numerics.folds import FOLDS, folds, ranks
from prml_core.numerics.reading import Columns
from prml_core.rvm import sequential
from prml_core.rvm.calibration import Confidence, sharpness
from prml_core.rvm.design import Design, footprint
from prml_core.rvm.estimator import ROUGH, RelevanceVectorMachine, take
from prml_core.rvm.features import power_of
from prml_core.rvm.states import ClassificationState

WIDENING, MOST_WIDENINGS = 4, 6
"""The factor between the values of γ that are tried, and how often it may be applied."""
AS_GOOD = 0.005
"""The rise in the mean held-out loss for which a wider kernel, being sparser and quicker, is still preferred."""


class Problem(NamedTuple):
    """The rows that are fitted, their design, the targets of each two-class problem, and what a state also needs."""

    X: Matrix
    design: Design
    targets: list[Vector]
    limits: Limits
    columns: Columns
    confidence: Confidence | None


class Trial(NamedTuple):
    """How a width fares on held-out points."""

    loss: float
    sharpness: float
    n_vectors: int


UNTRIED = Trial(loss=np.nan, sharpness=1.0, n_vectors=FOLDS)
"""For too few rows to hold any out."""


class RVMClassifier(ClassifierMixin, RelevanceVectorMachine):
    """Relevance vector classification, by the Laplace approximation. PRML 7.2.3.

    More than two classes are fitted one against the rest. The parameters are those of `RVMRegressor`, less the noise.
    With `calibrate=False`, the probabilities are PRML's (4.155), not corrected by held-out points.

    Attributes
    ----------
    classes_ : the labels, sorted
    relevance_ : the indices of the basis functions that remain for any class
    alpha_, coef_ : the prior precision and the posterior mode of each one's weight
        With more than two classes there is a row for each, where a function that it does not use has α = ∞.
    intercept_, log_evidence_, n_iter_ : one number, or one for each of more than two classes
    gamma_, converged_
    states_ : the last state of each two-class problem, which holds the whole posterior
    """

    _kernel_tolerance = 1e-8  # Labels are never as precise as the targets of a regression can be.

    def __init__(
        self,
        kernel: str | Kernel | None = "rbf",
        *,
        gamma: float | str | None = None,
        degree: float = 3,
        coef0: float = 1.0,
        solver: str = "sequential",
        fit_intercept: bool = True,
        alpha_prior: tuple[float, float] | None = None,
        calibrate: bool = True,
        max_iter: int = 100_000,
        tol: float = 5e-5,
        max_memory: float = 4e9,
        progress: bool = True,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.solver = solver
        self.fit_intercept = fit_intercept
        self.alpha_prior = alpha_prior
        self.calibrate = calibrate
        self.max_iter = max_iter
        self.tol = tol
        self.max_memory = max_memory
        self.progress = progress

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Open a pickle. One from release 0.2 was not calibrated."""
        super().__setstate__({"calibrate": False, **state})

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Maximise the approximate evidence of the labels y at the inputs X."""
        problem = self._start(X, y)
        ends = [
            (t, self._last(self._solve(problem.design, t, problem.limits, every_move=False))) for t in problem.targets
        ]
        self.states_ = states = [next(_states(problem, t, [step])) for t, step in ends]
        self.relevance_ = np.unique(np.concatenate([state.active for state in states]))
        shape = len(states), len(self.relevance_)
        alpha, coef = np.full(shape, np.inf), np.zeros(shape)
        for k, state in enumerate(states):
            own = self.relevance_.searchsorted(state.active)
            alpha[k, own], coef[k, own] = state.alpha, state.m
        classes = 0 if len(states) == 1 else slice(None)
        self.alpha_, self.coef_ = alpha[classes], coef[classes]
        self.intercept_ = np.array([state.bias for state in states])[classes]
        self.log_evidence_ = np.array([state.log_evidence for state in states])[classes]
        self.n_iter_ = np.array([state.n_iter for state in states])[classes]
        self.converged_ = all(state.converged for state in states)
        self._warn_unless(self.converged_)
        return self

    @one_blas_thread()
    def steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[ClassificationState]:
        """Yield the start, and then the model after each step that `fit` would take. The estimator is not changed."""
        problem = copy(self)._start(deepcopy(X), y, is_stepped=True)
        (t,) = problem.targets
        return each_on_one_thread(_states(problem, t, self._solve(problem.design, t, problem.limits, every_move=True)))

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the log odds of the second class; or, for more than two, of each against the rest. PRML (4.155)."""
        check_new_inputs(self, X, "states_")
        log_odds = [state.decision_function(X) for state in self.states_]
        return log_odds[0] if len(log_odds) == 1 else np.column_stack(log_odds)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return the probability of each class, allowing for uncertainty in the weights, shape (N, K)."""
        return couple(self._log_odds_of_each_class(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the most probable label."""
        best = self._log_odds_of_each_class(X).argmax(axis=1)
        return self.classes_[best]

    def _log_odds_of_each_class(self, X: ArrayLike) -> Matrix:
        return _of_each_class(self.decision_function(X))

    def _start(self, inputs: ArrayLike, y: ArrayLike, is_stepped: bool = False) -> Problem:
        X, y, columns = training_data(self, inputs, y)
        self._check_parameters(X)
        limits = make_limits(self.max_iter, self.tol)
        require(self.calibrate in (True, False), "calibrate", "True or False", self.calibrate)
        self.classes_ = find_classes(y)
        K, labels = len(self.classes_), self.classes_.searchsorted(y)
        require(K == 2 or not is_stepped, "the number of classes in y", "2 for stepping (try y == label)", K)
        rows = distinct_rows(X, labels.astype(float)) if self.calibrate else np.arange(len(X))
        self.gamma_, trial, confidence = self._given_gamma(X), None, None
        if self._learns_gamma and len(rows) >= FOLDS:
            room = self.max_memory / 8 / footprint(1, 1, self.solver == "sequential")
            most = max(min(SURVEY_ROWS, room**0.5), FOLDS)  # Any kernel of so many rows fits.
            sample = rows[ranks(labels[rows]) % math.ceil(len(rows) / most) == 0]
            self.gamma_, best = self._best_width(X, labels, sample)
            trial = best if len(sample) == len(rows) else None
        make_design = self._plan(X, rows, self.gamma_)
        if self.calibrate:
            trial = trial or (self._trial(X, labels, rows, self.gamma_) if len(rows) >= FOLDS else UNTRIED)
            landmarks = self._landmarks(take(X, rows), self._local(self.gamma_, X), np.inf, trial.n_vectors)
            confidence = Confidence(trial.sharpness, landmarks if trial.n_vectors else None)
        return Problem(take(X, rows), make_design(), _targets(labels[rows], K), limits, columns, confidence)

    def _best_width(self, X: Matrix, labels: Indices, rows: Indices) -> tuple[Gamma, Trial]:
        """Widen the kernel until the held-out loss rises. It starts narrow, from a regression on the labels."""
        process = self._process(X, rows, standard_targets(labels[rows] % 2, centre=True, name="y")[0])
        gamma = self._local(process.gamma if process else self._given_gamma(X), X)
        kept = self._trial(X, labels, rows, gamma)
        least = kept.loss
        for _ in range(MOST_WIDENINGS):
            if (wider := self._trial(X, labels, rows, gamma / WIDENING)).loss > least + AS_GOOD:
                break
            gamma, kept, least = gamma / WIDENING, wider, min(least, wider.loss)
        return gamma, kept

    def _local(self, gamma: Gamma, X: Matrix) -> Gamma:
        """Return γ, or if its kernel is wider than the data, that of one as wide as they are."""
        if not is_one_of(self.kernel, WITH_WIDTH):
            return gamma
        return gamma / (min(np.sum(gamma * X.std(axis=0) ** power_of(self.kernel)), 1) or 1)

    def _trial(self, X: Matrix, labels: Indices, rows: Indices, gamma: Gamma) -> Trial:
        """Fit all but a fold of the rows, roughly, and judge the log odds on that fold."""

        def predictions(seen: Indices, unseen: Indices) -> tuple[Matrix, Indices, int]:
            design, log_odds, used = self._plan(X, seen, gamma)(), [], set[int]()
            for t in _targets(labels[seen], len(self.classes_)):
                step = self._last(self._solve(design, t, ROUGH, every_move=False), ", a fold")
                active, features = design.restrict(step.active)
                Phi, phi = (features(X[part]) / design.lengths[step.active] for part in (seen, unseen))
                log_odds.append(predictive_log_odds(find_mode(Phi, t, step.alpha, np.zeros(len(t)), ROUGH_MODE), phi))
                used.update(active)
            return _of_each_class(np.column_stack(log_odds)), labels[unseen], len(used)

        log_odds, truths, sizes = zip(*(predictions(rows[~out], rows[out]) for out in folds(labels[rows])), strict=True)
        return Trial(*sharpness(np.vstack(log_odds), np.concatenate(truths)), max(sizes))

    def _solve(self, design: Design, t: Vector, limits: Limits, every_move: bool) -> Iterator[Step]:
        if self.solver == "sequential":
            are_few = self.calibrate and len(design.candidates) <= len(t) / 2
            return sequential.classify(design, t, limits, every_move, "all" if are_few else "empty")
        scheme, prior = fixed_point.SCHEMES[self.solver], self._prior("alpha_prior", design.lengths**2)
        Phi, laplace = design.coordinates.T, fixed_point.warm_laplace(len(t))
        return fixed_point.iterate(Phi, t, design.broad_prior(), scheme, UNIT_NOISE, limits, prior, laplace)


def _targets(labels: Indices, K: int) -> list[Vector]:
    """Return the targets of the second of two classes, or of each of more against the rest."""
    return [(labels == k).astype(float) for k in range(K == 2, K)]


def _of_each_class(log_odds: np.ndarray) -> Matrix:
    return np.outer(log_odds, [-1, 1]) if log_odds.size == len(log_odds) else log_odds


def _states(problem: Problem, t: Vector, steps: Iterable[Step]) -> Iterator[ClassificationState]:
    """Yield the state at each step. Each search for the mode starts from the last, unless the state is final."""
    (X, design, _, _, columns, confidence), a = problem, np.zeros(len(t))
    for step in steps:
        active, features = design.restrict(step.active)
        Phi, alpha = features(X), step.alpha * design.lengths[step.active] ** 2
        p = find_mode(Phi, t, alpha, np.zeros(len(t)) if step.converged else a, EXACT_MODE)
        a, progress = Phi @ p.m, (laplace_log_evidence(p, Phi, t), step.n_iter, step.converged)
        yield ClassificationState(active, p, *progress, features, X.shape[1], confidence, columns=columns)
