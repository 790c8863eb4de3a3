"""The scikit-learn estimator for regression."""

import warnings
from collections.abc import Callable, Iterator
from copy import copy, deepcopy
from functools import lru_cache, partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from prml_core.kernels.functions import Kernel
from prml_core.linear import fixed_point
from prml_core.linear.evidence import log_evidence_at
from prml_core.linear.model import posterior
from prml_core.linear.solver import Limits, Noise, Step, make_limits, make_noise
from prml_core.linear.units import in_user_units, standard_targets
from prml_core.numerics.arrays import Indices, Mask, Matrix, Vector
from prml_core.numerics.blas_threads import each_on_one_thread, one_blas_thread
from prml_core.numerics.checks import require
from prml_core.numerics.estimator_data import check_new_inputs, training_data
from prml_core.rvm import held_out, sequential
from prml_core.rvm.design import Design
from prml_core.rvm.estimator import RelevanceVectorMachine
from prml_core.rvm.features import Features
from prml_core.rvm.states import RegressionState
from prml_core.rvm.subsets import sparse_refit


class RVMRegressor(RegressorMixin, RelevanceVectorMachine):
    """Relevance vector regression: a sparse kernel model with error bars. PRML 7.2.1.

    Parameters
    ----------
    kernel : str, callable or None
        A scikit-learn kernel's name, a function of two arrays of points, or "precomputed". With None, the columns
        of X are the basis functions.
    gamma, degree, coef0
        Parameters of a named kernel. `gamma="scale"` follows the spread of X.
    solver : {"sequential", "reestimate", "em"}
        One basis function at a time (7.2.2), all at once by (7.87) and (7.88), or by EM, (9.67) and (9.68).
    fit_intercept : bool
        Whether to add a bias with a flat prior.
    beta : float or None
        The precision of the noise, if it is known.
    alpha_prior, beta_prior : (shape, rate) or None
        Gamma hyperpriors.
    noise_check : bool
        Whether β is limited by held-out errors, should the evidence lead to more parameters than half the points.
    max_iter, tol
        The most steps to take, and the gain in log evidence that counts as none.
    max_memory : float
        Larger problems, in bytes, are refused.
    progress : bool
        Whether a fit that lasts more than a few seconds shows a bar.

    Attributes
    ----------
    relevance_ : the indices of the basis functions that remain
    alpha_, coef_ : the prior precision and the posterior mean of each one's weight
    intercept_, beta_, log_evidence_, converged_, n_iter_
    beta_is_held_out_ : whether the noise check has limited β
    state_ : the last of `steps`, which holds the whole posterior
    """

    _kernel_tolerance = 1e-12

    def __init__(
        self,
        kernel: str | Kernel | None = "rbf",
        *,
        gamma: float | str = "scale",
        degree: float = 3,
        coef0: float = 1.0,
        solver: str = "sequential",
        fit_intercept: bool = True,
        beta: float | None = None,
        alpha_prior: tuple[float, float] | None = None,
        beta_prior: tuple[float, float] | None = None,
        noise_check: bool = True,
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
        self.beta = beta
        self.alpha_prior = alpha_prior
        self.beta_prior = beta_prior
        self.noise_check = noise_check
        self.max_iter = max_iter
        self.tol = tol
        self.max_memory = max_memory
        self.progress = progress

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Maximise the evidence of the targets y at the inputs X."""
        design, steps, to_state = self._start(X, y, every_move=False)
        (last,) = self._finish(steps)
        self.state_ = state = to_state(last)
        self.beta_is_held_out_ = last.beta_is_held_out
        self.relevance_, self.alpha_, self.beta_ = state.active, state.alpha, state.beta
        self.coef_, self.intercept_ = state.m, state.bias
        self.log_evidence_, self.converged_, self.n_iter_ = state.log_evidence, state.converged, state.n_iter
        if self.beta is None and not self._checks_noise():
            _warn_if_interpolating(state, design.n_rows)
        return self

    @one_blas_thread()
    def steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[RegressionState]:
        """Yield the start, and then the model after each step that `fit` would take. The estimator is not changed."""
        _, steps, to_state = copy(self)._start(deepcopy(X), y, every_move=True)
        return each_on_one_thread(map(to_state, steps))

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """Return the predictive mean, and if asked the standard deviation, noise included. PRML (7.90), (7.91)."""
        check_new_inputs(self, X, "state_")
        return self.state_.predict(X, return_std)

    def _start(
        self, inputs: ArrayLike, targets: ArrayLike, every_move: bool
    ) -> tuple[Design, Iterator[Step], Callable[[Step], RegressionState]]:
        """Return the design, the solver's steps in standard units, and the function that makes a state of one."""
        X, y, columns = training_data(self, inputs, targets)
        design, limits = self._design(X), make_limits(self.max_iter, self.tol)
        t, offset, unit = standard_targets(y, design.features.has_bias, "y")
        require(self.beta is None or self.beta_prior is None, "beta_prior", "None when beta is fixed", self.beta_prior)
        noise = make_noise(t, unit, self.beta, self._prior("beta_prior", unit))
        require(self.noise_check in (True, False), "noise_check", "True or False", self.noise_check)
        prior = self._prior("alpha_prior", unit * design.lengths**2)

        def solve(noise: Noise, limits: Limits) -> Iterator[Step]:
            if self.solver == "sequential":
                steps = sequential.regress(design, t, noise, limits, every_move)
            else:
                Phi, scheme = design.coordinates.T, fixed_point.SCHEMES[self.solver]
                steps = fixed_point.iterate(Phi, t, design.broad_prior(), scheme, noise, limits, prior)
            return self._attentive(design, steps)

        points = held_out.number_points(X, t) if self._checks_noise() and t.any() else None
        # The check needs a few points, and enough basis functions to pass through nearly all of them.
        if points is not None and held_out.MIN_POINTS <= points.max() + 1 <= 1.25 * len(design.lengths):
            # A close fit by narrow kernels says nothing of the gaps between them.
            rescue = partial(sparse_refit, design, t) if self.kernel is None else lambda *_: None
            steps = held_out.with_noise_check(solve, partial(self._held_out_errors, X, t), rescue, points, limits)
        else:
            steps = solve(noise, limits)
        centred = t / unit**0.5

        @lru_cache(maxsize=1)  # Most steps keep the active set of the step before.
        def exact_columns(which: tuple[int, ...]) -> tuple[Indices, Features, Matrix]:
            active, features = design.restrict(np.array(which, dtype=np.intp))
            return active, features, features(X)

        def to_state(step: Step) -> RegressionState:
            active, features, Phi = exact_columns(tuple(step.active.tolist()))
            lengths = design.lengths[step.active]
            standard = step.posterior or posterior.unchecked(Phi / lengths, t, step.alpha, step.beta)
            p = in_user_units(standard, lengths, unit)
            evidence = log_evidence_at(p, Phi, centred)
            return RegressionState(
                active, p, evidence, step.n_iter, step.converged, features, X.shape[1], offset, columns=columns
            )

        return design, steps, to_state

    def _checks_noise(self) -> bool:
        """Return whether the check is wanted, and β rests on the evidence alone."""
        return self.noise_check and self.beta is None and self.beta_prior is None and self.alpha_prior is None

    def _held_out_errors(self, X: Matrix, t: Vector, unseen: Mask, beta: float) -> Vector:
        """Fit the other rows roughly, and return the errors at the unseen ones."""
        X = X[:, ~unseen] if self.kernel == "precomputed" else X
        rough = copy(self).set_params(beta=beta, solver="sequential", tol=1e-3, max_iter=2 * len(t) + 100)
        _, steps, to_state = rough._start(X[~unseen], t[~unseen], every_move=False)
        *_, last = steps
        return t[unseen] - to_state(last).predict(X[unseen])


def _warn_if_interpolating(state: RegressionState, N: int) -> None:
    """The evidence can truly peak at a model that passes through every point, which leaves (7.88) nothing to go on."""
    if N >= 20 and (used := state.posterior.gamma.sum()) > 0.8 * N:
        warnings.warn(
            f"The fit spends {used:.0f} effective parameters on {N} points, so beta_ and the error bars are "
            "unreliable. Use a smaller gamma or fewer features, or give beta.",
            stacklevel=4,
        )
