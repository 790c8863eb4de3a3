"""The scikit-learn estimator for regression."""

import warnings
from collections.abc import Callable, Iterator
from copy import copy, deepcopy
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from prml_core.kernels.functions import Kernel, diagonal
from prml_core.kernels.rbf import Gamma
from prml_core.kernels.spacing import distinct_rows
from prml_core.linear import fixed_point
from prml_core.linear.evidence import log_evidence_at, misfit
from prml_core.linear.model import Posterior, posterior, predictive_mean, predictive_variance
from prml_core.linear.solver import MAX_BETA, Limits, Noise, Step, make_limits, make_noise
from prml_core.linear.units import in_user_units, standard_targets
from prml_core.numerics.arrays import Indices, Matrix, Vector
from prml_core.numerics.blas_threads import each_on_one_thread, one_blas_thread
from prml_core.numerics.checks import require
from prml_core.numerics.errors import TooLargeError
from prml_core.numerics.estimator_data import check_new_inputs, training_data
from prml_core.numerics.folds import CROWDED_FOLDS, FOLDS, folds
from prml_core.rvm import sequential
from prml_core.rvm.calibration import ErrorBars, inflation
from prml_core.rvm.design import Design
from prml_core.rvm.estimator import ROUGH, RelevanceVectorMachine, take
from prml_core.rvm.features import Features
from prml_core.rvm.process import Process
from prml_core.rvm.states import RegressionState
from prml_core.rvm.subsets import best_subset

CROWDED = 0.8
"""With more basis functions than this for each row, a free β can make the noise seem to vanish."""
QUIET = 1e6
"""Beyond this ratio of amplitude to noise, rounding can stall the fit to all the rows though the folds do well."""
LAG, NARROWING = 2.0, 4
"""If held-out errors have LAG times the process's variance, γ is multiplied by NARROWING for as long as they fall."""
CLEARLY_WORSE = 1.15
"""A ratio of held-out losses that is not put down to chance."""
PINNED_DOWN = 16
"""If held-out errors have this many times a subset's misfit, it is the folds that have too few rows to find it."""


class HeldOut(NamedTuple):
    """The errors at held-out points, their predicted variances, and the size of the largest model."""

    errors: Vector
    variances: Vector
    n_vectors: int
    misfit: float = 0.0
    """The mean square error of a fit to all the rows, if one was made."""

    @property
    def loss(self) -> float:
        """The greater of the two mean square errors."""
        return max(float(np.mean(self.errors**2)), self.misfit)


class Setup(NamedTuple):
    """What is settled before the solver starts, in standard units."""

    rows: Indices
    """Those that are fitted."""
    noise: Noise
    process: Process | None = None
    is_checked: bool = False
    is_crowded: bool = False
    n_folds: int = FOLDS

    @property
    def start(self) -> sequential.Start:
        """How the solver starts. Unchecked and at a known β, it is PRML's algorithm alone."""
        if self.noise.low < self.noise.high:
            return "all" if self.is_checked else "warm"
        return "warm" if self.is_checked else "empty"

    def thinned(self, design: Design, t: Vector) -> Design:
        """Return the design, or if it is crowded, its best subset."""
        return design.only(best_subset(design, t)) if self.is_crowded else design


class RVMRegressor(RegressorMixin, RelevanceVectorMachine):
    """Relevance vector regression: a sparse kernel model with error bars. PRML 7.2.1.

    Parameters
    ----------
    kernel : str, callable or None
        A scikit-learn kernel's name, a function of two arrays of points, or "precomputed". With None, the columns
        of X are the basis functions.
    gamma, degree, coef0
        Parameters of a named kernel. By default `gamma` is learned; "scale" follows the spread of X.
    solver : {"sequential", "reestimate", "em"}
        One basis function at a time (7.2.2), all at once by (7.87) and (7.88), or by EM, (9.67) and (9.68).
    fit_intercept : bool
        Whether to add a bias with a flat prior.
    beta : float or None
        The precision of the noise, if it is known.
    alpha_prior, beta_prior : (shape, rate) or None
        Gamma hyperpriors.
    noise_check : bool
        Whether to guard the noise and the error bars against overfitting. With False, the model is PRML's alone.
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
    intercept_, beta_, gamma_, log_evidence_, converged_, n_iter_
    beta_is_held_out_ : whether the noise check has set β, in place of (7.88)
    state_ : the last of `steps`, which holds the whole posterior
    """

    _kernel_tolerance = 1e-12

    def __init__(
        self,
        kernel: str | Kernel | None = "rbf",
        *,
        gamma: float | str | None = None,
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
        steps, to_state = self._start(X, y, every_move=False)
        self.state_ = state = to_state(self._last(steps))
        self.relevance_, self.alpha_, self.beta_ = state.active, state.alpha, state.beta
        self.coef_, self.intercept_ = state.m, state.bias
        self.log_evidence_, self.converged_, self.n_iter_ = state.log_evidence, state.converged, state.n_iter
        self._warn_unless(state.converged)
        if self.beta is None and not state.calibration:
            _warn_if_interpolating(state, len(np.asarray(y)))
        return self

    @one_blas_thread()
    def steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[RegressionState]:
        """Yield the start, and then the model after each step that `fit` would take. The estimator is not changed."""
        steps, to_state = copy(self)._start(deepcopy(X), y, every_move=True)
        return each_on_one_thread(map(to_state, steps))

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """Return the predictive mean, and if asked the standard deviation, noise included. PRML (7.90), (7.91)."""
        check_new_inputs(self, X, "state_")
        return self.state_.predict(X, return_std)

    def _start(
        self, inputs: ArrayLike, targets: ArrayLike, every_move: bool
    ) -> tuple[Iterator[Step], Callable[[Step], RegressionState]]:
        """Return the solver's steps in standard units, and the function that makes a state of one."""
        X, y, columns = training_data(self, inputs, targets)
        self._check_parameters(X)
        limits = make_limits(self.max_iter, self.tol)
        t, offset, unit = standard_targets(y, bool(self.fit_intercept), "y")
        setup = self._set_up(X, t, unit)
        make_design, error_bars = self._plan(X, setup.rows, self.gamma_), None  # Any refusal comes before the folds.
        if setup.is_checked:
            gamma, held_out = self._narrowed(X, t, setup, unit)
            if setup.is_crowded:
                setup, held_out = self._subset_or_all(X, t, setup, held_out, unit)
            error_bars = self._error_bars(X, setup, held_out, unit)
            if gamma is not self.gamma_:
                self.gamma_, make_design = gamma, self._plan(X, setup.rows, gamma)
        self.beta_is_held_out_ = setup.is_checked and self.beta is None and setup.noise.low == setup.noise.high
        X, t = take(X, setup.rows), t[setup.rows]
        design = setup.thinned(make_design(), t)

        @lru_cache(maxsize=1)  # Most steps keep the active set of the step before.
        def exact_columns(which: tuple[int, ...]) -> tuple[Indices, Features, Matrix]:
            active, features = design.restrict(np.array(which, dtype=np.intp))
            return active, features, features(X)

        def to_state(step: Step) -> RegressionState:
            active, features, Phi = exact_columns(tuple(step.active.tolist()))
            p = _posterior(step, Phi, t, design.lengths[step.active], unit)
            progress = log_evidence_at(p, Phi, t / unit**0.5), step.n_iter, step.converged
            bars = error_bars and error_bars.at_least(misfit(p, Phi, t / unit**0.5) / len(t), p.beta)
            return RegressionState(active, p, *progress, features, X.shape[1], offset, bars, columns=columns)

        return self._solve(design, t, setup, limits, unit, every_move), to_state

    def _set_up(self, X: Matrix, t: Vector, unit: float) -> Setup:
        """Choose the rows, the width and the noise."""
        require(self.noise_check in (True, False), "noise_check", "True or False", self.noise_check)
        require(self.beta is None or self.beta_prior is None, "beta_prior", "None when beta is fixed", self.beta_prior)
        noise = make_noise(t, unit, self.beta, self._prior("beta_prior", unit))
        has_prior = self.beta_prior is not None or self.alpha_prior is not None
        is_checked = bool(self.noise_check and not has_prior and len(t) >= FOLDS and t.any())
        rows = distinct_rows(X, t) if is_checked else np.arange(len(t))
        process = self._process(X, rows, t[rows]) if is_checked or self._learns_gamma else None
        self.gamma_ = process.gamma if process else self._given_gamma(X)
        if not is_checked or self.beta is not None:
            return Setup(rows, noise, process, is_checked)
        if process:
            return Setup(rows, Noise(process.beta, process.beta), process, is_checked)
        if self.kernel is None and X.shape[1] <= CROWDED * len(rows):
            return Setup(rows, noise, is_checked=True)
        return Setup(rows, noise, is_checked=True, is_crowded=True, n_folds=CROWDED_FOLDS)

    def _solve(
        self, design: Design, t: Vector, setup: Setup, limits: Limits, unit: float, every_move: bool
    ) -> Iterator[Step]:
        if self.solver == "sequential":
            return sequential.regress(design, t, setup.noise, limits, every_move, setup.start)
        scheme, prior = fixed_point.SCHEMES[self.solver], self._prior("alpha_prior", unit * design.lengths**2)
        alpha = np.where(design.is_bias, 0, sequential.FLAT) if setup.start == "all" else design.broad_prior()
        return fixed_point.iterate(design.coordinates.T, t, alpha, scheme, setup.noise, limits, prior)

    def _narrowed(self, X: Matrix, t: Vector, setup: Setup, unit: float) -> tuple[Gamma, HeldOut]:
        """Return γ and its held-out errors. On quiet data, the process's kernel can be too wide for a sparse model."""
        gamma, kept = self.gamma_, self._held_out(X, t, setup, self.gamma_, unit)
        while self._learns_gamma and setup.process and kept.loss > LAG * setup.process.left_out:
            try:
                narrower = self._held_out(X, t, setup, gamma * NARROWING, unit)
                self._plan(X, setup.rows, gamma * NARROWING)
            except TooLargeError:
                break
            if narrower.loss >= kept.loss:
                break
            gamma, kept = gamma * NARROWING, narrower
        return gamma, kept

    def _subset_or_all(self, X: Matrix, t: Vector, setup: Setup, kept: HeldOut, unit: float) -> tuple[Setup, HeldOut]:
        """Return the subset, unless all the functions at a known β predict better, as when many of them are weak."""
        if kept.loss > PINNED_DOWN * kept.misfit:
            return setup, kept
        beta = 1 / kept.loss
        while beta < MAX_BETA:
            whole = setup._replace(noise=Noise(beta, beta), is_crowded=False)
            held_out = self._held_out(X, t, whole, self.gamma_, unit)
            if held_out.loss > CLEARLY_WORSE * kept.loss:
                break
            if held_out.loss < kept.loss:
                setup, kept = whole, held_out
            beta *= 2
        return setup, kept

    def _held_out(self, X: Matrix, t: Vector, setup: Setup, gamma: Gamma, unit: float) -> HeldOut:
        """Fit all but a fold of the rows, roughly, and predict that fold."""

        def predictions(seen: Indices, unseen: Indices) -> tuple[Vector, Vector, int]:
            design = setup.thinned(self._plan(X, seen, gamma)(), t[seen])
            step = self._last(self._solve(design, t[seen], setup, ROUGH, unit, every_move=False), ", a fold")
            phi = design.restrict(step.active)[1](X)
            p = _posterior(step, phi[seen], t[seen], design.lengths[step.active], 1.0)
            return t[unseen] - predictive_mean(p, phi[unseen]), predictive_variance(p, phi[unseen]), len(step.active)

        rows = setup.rows
        outs = folds(t[rows], setup.n_folds)
        errors, variances, sizes = zip(*(predictions(rows[~out], rows[out]) for out in outs), strict=True)
        is_quiet = setup.process and setup.process.beta * setup.process.amplitude > QUIET
        overall = float(np.mean(predictions(rows, rows)[0] ** 2)) if is_quiet or setup.is_crowded else 0.0
        return HeldOut(np.concatenate(errors), np.concatenate(variances), max(sizes), overall)

    def _error_bars(self, X: Matrix, setup: Setup, held_out: HeldOut, unit: float) -> ErrorBars:
        (errors, variances, n_vectors, _), process, X = held_out, setup.process, take(X, setup.rows)
        bars = ErrorBars(inflation(errors / variances**0.5), float(abs(errors).max() / unit**0.5))
        if not (process and process.amplitude):
            return bars
        landmarks = self._landmarks(X, process.gamma, 1 / (process.beta * process.amplitude), n_vectors)
        prior = diagonal(landmarks.kernel, X).mean() if landmarks else 1
        return replace(bars, landmarks=landmarks, amplitude=float(process.amplitude / unit / prior))


def _posterior(step: Step, Phi: Matrix, t: Vector, lengths: Vector, unit: float) -> Posterior:
    """Return the posterior at a step for unscaled columns, which unlike a thin factor's are exact."""
    standard = step.posterior or posterior.unchecked(Phi / lengths, t, step.alpha, step.beta)
    return in_user_units(standard, lengths, unit)


def _warn_if_interpolating(state: RegressionState, N: int) -> None:
    """The evidence can truly peak at a model that passes through every point, which leaves (7.88) nothing to go on."""
    if N >= 20 and (used := state.posterior.gamma.sum()) > CROWDED * N:
        warnings.warn(
            f"The fit spends {used:.0f} effective parameters on {N} points, so beta_ and the error bars are "
            "unreliable. Use a smaller gamma or fewer features, give beta, or set noise_check=True.",
            stacklevel=4,
        )
