"""The two steps of EM for linear dynamical systems. PRML section 13.3.2."""

from collections.abc import Collection

import numpy as np

from prml_core.distributions.covariance import lift
from prml_core.distributions.floor import FLOOR
from prml_core.lds.gaps import Gaps
from prml_core.lds.model import LDS, PARAMETERS
from prml_core.lds.posterior import Smoothed
from prml_core.lds.regression import regress
from prml_core.lds.roots import root
from prml_core.numerics.arrays import Floats, Integers, Matrix, Vector, none_zero
from prml_core.numerics.compiled import kernel
from prml_core.numerics.em import Problem, fixed_names
from prml_core.numerics.sequences import Stack

NEAR_FLOOR = 10


class Learning(Problem[LDS, Smoothed]):
    """The fitting of models like a given one to some data."""

    def __init__(self, like: LDS, data: Stack, fixed: Collection[str] = ()) -> None:
        self.data, self.fixed = data, fixed_names(fixed, PARAMETERS)
        self.columns = data.columns if data.columns.names or data.columns.times else like.columns
        (N, D), self.firsts, self.lasts = data.X.shape, data.bounds[:-1], data.bounds[1:] - 1
        self.shares = np.full(len(self.firsts), 1 / len(self.firsts))
        n_missing = np.isnan(data.X) @ np.ones(D)
        self.observed, self.follows = n_missing < D, np.ones(N, bool)
        self.follows[self.firsts] = False
        self.unobserved, partial = np.flatnonzero(~self.observed), np.flatnonzero(self.observed & (n_missing > 0))
        self.n_observations = N - len(self.unobserved)
        self.gaps = Gaps(data.X, partial, len(like.A)) if len(partial) else None
        # EM cannot give noise to what has none, but rounding could.
        self.noisy = {name: getattr(like, name).diagonal() > 0 for name in ("Gamma", "Sigma", "P0")}
        self.silent = [name for name, noisy in self.noisy.items() if not none_zero(noisy)]
        self.strides = strides(data.X)
        self.floor = np.minimum(FLOOR * self.strides**2, like.Sigma.diagonal())

    def e_step(self, model: LDS) -> Smoothed:
        return model.engine.smooth(self.data, with_pairs=True)

    def log_likelihood(self, model: LDS) -> float:
        return model.engine.log_likelihood(self.data)

    def m_step(self, model: LDS, posterior: Smoothed) -> LDS:
        counts, new = np.bincount(posterior.slots).astype(float), {}
        if not self.fixed >= {"mu0", "P0"}:
            new["mu0"], new["P0"] = self._start(model, posterior)
        if not self.fixed >= {"A", "Gamma"} and len(self.firsts) < len(self.follows):
            new["A"], new["Gamma"] = self._transitions(model, posterior, counts)
        if not self.fixed >= {"C", "Sigma"} and self.n_observations:
            new["C"], new["Sigma"] = self._emissions(model, posterior, counts)
        for name in new.keys() & self.silent:
            new[name] = new[name] * np.outer(self.noisy[name], self.noisy[name])
        return model.with_valid(**{name: new[name] for name in new.keys() - self.fixed}, columns=self.columns)

    def _start(self, model: LDS, posterior: Smoothed) -> tuple[Vector, Matrix]:
        """PRML (13.110), (13.111), averaged over the sequences."""
        means, shares = posterior.means.take(self.firsts, axis=0), self.shares
        mu0 = model.mu0 if "mu0" in self.fixed else shares.dot(means)
        errors, covariances = means - mu0, posterior.table.take(posterior.slots[self.firsts], axis=0)
        return mu0, _weighted_sum(shares, covariances) + errors.T.dot(errors) / len(means)

    def _transitions(self, model: LDS, posterior: Smoothed, counts: Vector) -> tuple[Matrix, Matrix]:
        """PRML (13.113), (13.114)."""
        L, Z = len(model.A), posterior.means
        covariance = np.empty((2 * L, 2 * L))
        covariance[:L, :L] = _sum_without(self.lasts, posterior, counts)
        covariance[L:, L:] = _sum_without(self.firsts, posterior, counts)
        covariance[:L, L:] = _weighted_sum(counts, posterior.cross_table)
        covariance[L:, :L] = covariance[:L, L:].T
        return regress(Z[:-1], Z[1:], self.follows[1:], covariance, model.A, hold_weights="A" in self.fixed)

    def _emissions(self, model: LDS, posterior: Smoothed, counts: Vector) -> tuple[Matrix, Matrix]:
        """PRML (13.115), (13.116), over the steps at which anything was seen."""
        D, L = model.C.shape
        covariance = np.zeros((L + D, L + D))
        covariance[:L, :L] = _sum_without(self.unobserved, posterior, counts)
        X = self.gaps.fill(model.C, model.Sigma, posterior, covariance) if self.gaps else self.data.X
        C, Sigma = regress(posterior.means, X, self.observed, covariance, model.C, hold_weights="C" in self.fixed)
        if not _exceeds(Sigma, self.floor):
            floors = np.where(self.noisy["Sigma"], self.floor, FLOOR * self.strides**2)
            addition = lift(Sigma[None], floors[None])[0]
            Sigma += (addition + addition.T) / 2
        return C, Sigma

    def n_parameters(self) -> int:
        """Return the number of free parameters, less the L² of a change of basis if nothing held rules it out."""
        L, D = len(self.noisy["Gamma"]), len(self.noisy["Sigma"])
        sizes = {name: np.count_nonzero(noisy) for name, noisy in self.noisy.items()}
        free = {"A": L * L, "C": D * L, "mu0": L} | {name: size * (size + 1) // 2 for name, size in sizes.items()}
        is_basis_free = self.fixed <= {"Sigma"} and set(self.silent) <= {"Sigma"}
        return int(sum(free[name] for name in free.keys() - self.fixed)) - is_basis_free * L * L

    def has_collapsed(self, model: LDS) -> bool:
        """Return whether an observation is predicted so exactly that the floor sets ln p(X)."""
        return "Sigma" not in self.fixed and not _exceeds(_fresh_noise(model), NEAR_FLOOR * self.floor)

    def is_exact(self, model: LDS) -> bool:
        """Return whether every column is predicted so exactly that nothing is left to learn."""
        return bool((_fresh_noise(model).diagonal() <= NEAR_FLOOR * self.floor).all())


def _fresh_noise(model: LDS) -> Matrix:
    """Return the covariance of x_n given z_{n−1}."""
    return model.C @ model.Gamma @ model.C.T + model.Sigma


def strides(X: Matrix) -> Vector:
    """Return each column's median change between values. A constant column has its own size, or else 1."""
    return np.array([_stride(column[~np.isnan(column)]) for column in X.T])


def _stride(values: Vector) -> float:
    changes = abs(values[1:] - values[:-1])
    changes = changes[changes > 0]
    if len(changes):
        return np.partition(changes, len(changes) // 2)[len(changes) // 2]
    return abs(values).max(initial=0) or 1.0


def _exceeds(covariance: Matrix, floor: Vector) -> bool:
    excess = covariance.copy()
    excess.ravel()[:: len(floor) + 1] -= floor
    return none_zero(root(excess).diagonal() ** 2 > floor)


def _sum_without(steps: Integers, posterior: Smoothed, counts: Vector) -> Matrix:
    """Return Σ V̂_n over all steps but these."""
    _uncount(counts := counts.copy(), posterior.slots, steps)
    return _weighted_sum(counts, posterior.table)


@kernel
def _uncount(counts: Vector, slots: Integers, steps: Integers) -> None:
    for i in range(len(steps)):
        counts[slots[steps[i]]] -= 1


def _weighted_sum(weights: Vector, matrices: Floats) -> Matrix:
    return weights.dot(matrices.reshape(len(weights), -1)).reshape(matrices.shape[1:])
