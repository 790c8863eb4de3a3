"""The scikit-learn estimator for classification."""

from collections.abc import Iterable, Iterator
from copy import copy, deepcopy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from prml_core.kernels.functions import Kernel
from prml_core.linear import fixed_point
from prml_core.linear.coupling import couple
from prml_core.linear.laplace import laplace_log_evidence, laplace_posterior
from prml_core.linear.solver import UNIT_NOISE, Step, make_limits
from prml_core.numerics.arrays import Matrix, Vector
from prml_core.numerics.blas_threads import each_on_one_thread, one_blas_thread
from prml_core.numerics.checks import require
from prml_core.numerics.estimator_data import check_new_inputs, find_classes, training_data
from prml_core.numerics.reading import Columns
from prml_core.rvm import sequential
from prml_core.rvm.design import Design
from prml_core.rvm.estimator import RelevanceVectorMachine
from prml_core.rvm.states import ClassificationState


class RVMClassifier(ClassifierMixin, RelevanceVectorMachine):
    """Relevance vector classification, by the Laplace approximation. PRML 7.2.3.

    More than two classes are fitted one against the rest. The parameters are those of `RVMRegressor`, less the noise.

    Attributes
    ----------
    classes_ : the labels, sorted
    relevance_ : the indices of the basis functions that remain for any class
    alpha_, coef_ : the prior precision and the posterior mode of each one's weight
        With more than two classes there is a row for each, where a function that it does not use has α = ∞.
    intercept_, log_evidence_, n_iter_ : one number, or one for each of more than two classes
    converged_
    states_ : the last state of each two-class problem, which holds the whole posterior
    """

    _kernel_tolerance = 1e-8  # Labels are never as precise as the targets of a regression can be.

    def __init__(
        self,
        kernel: str | Kernel | None = "rbf",
        *,
        gamma: float | str = "scale",
        degree: float = 3,
        coef0: float = 1.0,
        solver: str = "sequential",
        fit_intercept: bool = True,
        alpha_prior: tuple[float, float] | None = None,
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
        self.max_iter = max_iter
        self.tol = tol
        self.max_memory = max_memory
        self.progress = progress

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Maximise the approximate evidence of the labels y at the inputs X."""
        X, columns, design, problems = self._start(X, y)
        ends = self._finish(*(self._attentive(design, self._solve(design, t, every_move=False)) for t in problems))
        self.states_ = states = [
            next(_states(X, columns, design, t, [step])) for t, step in zip(problems, ends, strict=True)
        ]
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
        return self

    @one_blas_thread()
    def steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[ClassificationState]:
        """Yield the start, and then the model after each step that `fit` would take. The estimator is not changed."""
        X, columns, design, (t, *others) = copy(self)._start(deepcopy(X), y)
        require(not others, "the number of classes in y", "2 for stepping (try y == label)", len(others) + 1)
        steps = self._solve(design, t, every_move=True)
        return each_on_one_thread(_states(X, columns, design, t, steps))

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
        log_odds = self.decision_function(X)
        return np.outer(log_odds, [-1, 1]) if log_odds.ndim == 1 else log_odds

    def _start(self, inputs: ArrayLike, labels: ArrayLike) -> tuple[Matrix, Columns, Design, list[Vector]]:
        """Return the inputs, their design, and the targets of each two-class problem."""
        X, y, columns = training_data(self, inputs, labels)
        self.classes_ = classes = find_classes(y)
        positives = classes[1:] if len(classes) == 2 else classes
        return X, columns, self._design(X), [(y == label).astype(float) for label in positives]

    def _solve(self, design: Design, t: Vector, every_move: bool) -> Iterator[Step]:
        limits = make_limits(self.max_iter, self.tol)
        if self.solver == "sequential":
            return sequential.classify(design, t, limits, every_move)
        scheme, prior = fixed_point.SCHEMES[self.solver], self._prior("alpha_prior", design.lengths**2)
        Phi, laplace = design.coordinates.T, fixed_point.warm_laplace()
        return fixed_point.iterate(Phi, t, design.broad_prior(), scheme, UNIT_NOISE, limits, prior, laplace)


def _states(
    X: Matrix, columns: Columns, design: Design, t: Vector, steps: Iterable[Step]
) -> Iterator[ClassificationState]:
    """Yield the state at each step. Each search for the mode starts from the last, unless the state is final."""
    activations = None
    for step in steps:
        active, features = design.restrict(step.active)
        Phi, alpha = features(X), step.alpha * design.lengths[step.active] ** 2
        p = laplace_posterior(Phi, t, alpha, guess=None if step.converged else activations)
        activations, evidence = Phi @ p.m, laplace_log_evidence(p, Phi, t)
        yield ClassificationState(
            active, p, evidence, step.n_iter, step.converged, features, X.shape[1], columns=columns
        )
