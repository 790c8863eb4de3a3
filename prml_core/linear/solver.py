"""What the solvers are told and what they yield, all in standard units."""

from typing import NamedTuple

from prml_core.linear.hyperpriors import GammaPrior
from prml_core.linear.model import Posterior
from prml_core.numerics.arrays import Indices, Vector
from prml_core.numerics.checks import is_positive, require, require_count

MAX_BETA = 1e12
"""The noise is taken to be at least a millionth of the targets, since ΦᵀΦ resolves no less."""
MIN_RATIO = 1e-13
"""The least α/β of a unit column. Below it, rounding could leave A + βΦᵀΦ indefinite."""


class Noise(NamedTuple):
    """What is known about β: its bounds, which are equal if it is fixed, and its prior."""

    low: float = 0.0
    high: float = MAX_BETA
    prior: GammaPrior | None = None


UNIT_NOISE = Noise(1.0, 1.0)
"""The noise of a linearised classification, once its rows are weighted by √B."""


class Limits(NamedTuple):
    """When to stop."""

    max_iter: int
    tol: float


class Step(NamedTuple):
    """The hyperparameters after n_iter updates."""

    active: Indices
    """The columns of Φ that are not pruned, in order."""
    alpha: Vector
    beta: float
    n_iter: int
    converged: bool
    posterior: Posterior | None = None
    """The posterior at these values, if the solver has had to compute it."""


def make_noise(t: Vector, unit: float, beta: float | None, prior: GammaPrior | None = None) -> Noise:
    """Return the noise for standard targets. A precision of 1 there is `unit` in the user's units, as beta is."""
    constant = not t.any()
    if beta is None:
        return Noise(low=MAX_BETA) if constant and not prior else Noise(prior=prior)
    require(is_positive(beta), "beta", "None or positive", beta)
    require(constant or beta <= MAX_BETA * unit, "beta", f"at most {MAX_BETA * unit:.3g} for these targets", beta)
    return Noise(float(beta) / unit, float(beta) / unit)


def make_limits(max_iter: int, tol: float) -> Limits:
    """Return limits that have been checked."""
    require_count(max_iter, "max_iter")
    require(is_positive(tol), "tol", "positive", tol)
    return Limits(int(max_iter), float(tol))
