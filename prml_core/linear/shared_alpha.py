"""The evidence approximation, in which all the weights share one α. PRML 3.5, 9.3.4."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from prml_core.linear.arguments import as_regression
from prml_core.linear.evidence import log_evidence_at
from prml_core.linear.fixed_point import EM, REESTIMATION, iterate
from prml_core.linear.model import Posterior
from prml_core.linear.solver import Step, make_limits, make_noise
from prml_core.linear.units import check_scale, in_user_units, standard_targets
from prml_core.linear.updates import em_shared_alpha, reestimate_shared_alpha
from prml_core.numerics.blas_threads import each_on_one_thread
from prml_core.numerics.checks import is_one_of, require
from prml_core.numerics.shapes import are_independent

SHARED_REESTIMATION = replace(REESTIMATION, alpha=reestimate_shared_alpha, negligible=0)
SCHEMES = {
    "reestimate": SHARED_REESTIMATION,
    "em": replace(EM, alpha=em_shared_alpha, negligible=0, yardstick=SHARED_REESTIMATION),
}


@dataclass(frozen=True, eq=False)
class SharedAlphaState:
    """The linear model after n_iter updates of its two hyperparameters."""

    posterior: Posterior
    log_evidence: float
    """PRML (3.86)."""
    n_iter: int
    converged: bool

    @property
    def alpha(self) -> float:
        """The prior precision of every weight."""
        return float(self.posterior.alpha[0])

    @property
    def beta(self) -> float:
        """The precision of the noise."""
        return self.posterior.beta

    @property
    def gamma(self) -> float:
        """The effective number of parameters. PRML (3.91)."""
        return float(self.posterior.gamma.sum())


def evidence_approximation(
    Phi: ArrayLike,
    t: ArrayLike,
    *,
    solver: str = "reestimate",
    beta: float | None = None,
    max_iter: int = 10_000,
    tol: float = 1e-8,
) -> Iterator[SharedAlphaState]:
    """Yield the start and then each update of α, and of β unless it is given. PRML (3.92), (3.95), (9.63)."""
    require(is_one_of(solver, SCHEMES), "solver", f"one of {list(SCHEMES)}", solver)
    design, targets = as_regression(Phi, t)
    lengths = np.linalg.norm(design, axis=0)
    if not lengths.any():
        raise ValueError("Phi must have a column that is not zero")
    check_scale(lengths.max(), "Phi")
    standard_t, _, unit = standard_targets(targets, centre=False, name="t")
    noise, longest = make_noise(standard_t, unit, beta), np.full_like(lengths, lengths.max())
    # Start where even the shortest column could explain t. Only dependent columns need a floor under α.
    alpha = (lengths[lengths > 0].min() / longest) ** 2 / len(targets)
    scheme = replace(SCHEMES[solver], min_ratio=0) if are_independent(design, 1e-6) else SCHEMES[solver]

    def to_state(step: Step) -> SharedAlphaState:
        p = in_user_units(cast(Posterior, step.posterior), longest, unit)
        return SharedAlphaState(p, log_evidence_at(p, design, targets), step.n_iter, step.converged)

    steps = iterate(design / longest, standard_t, alpha, scheme, noise, make_limits(max_iter, tol))
    return each_on_one_thread(map(to_state, steps))
