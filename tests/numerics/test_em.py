"""EM's loop on a model that is not an HMM: the weight of one of two known densities."""

from typing import NamedTuple

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import norm

from prml_core.numerics.em import ROUNDS, Problem, Run, race
from prml_core.numerics.fit import report


class Responsibilities(NamedTuple):
    log_likelihood: float
    gamma: np.ndarray


class Weight(Problem):
    n_observations = 200
    densities = norm.pdf(np.random.default_rng(0).normal(0.1, 1, 200), [[0], [0.3]])

    def e_step(self, weight):
        joint = np.c_[[weight, 1 - weight]] * self.densities
        return Responsibilities(np.log(joint.sum(axis=0)).sum(), joint[0] / joint.sum(axis=0))

    def m_step(self, weight, posterior):
        return posterior.gamma.mean()


def test_a_slow_climb_is_followed_to_within_its_tolerance():
    best = minimize_scalar(lambda weight: -Weight().log_likelihood(weight), bounds=(0, 1))
    *_, winner = race(Run(Weight(), start, 5000, 1e-7) for start in (0.01, 0.99))
    result = report(winner, n_parameters=1)
    assert result.converged
    assert result.log_likelihood == pytest.approx(-best.fun, abs=2 * 200 * 1e-7)
    assert result.bic == pytest.approx(2 * best.fun + np.log(200))


def test_the_race_halves_the_field_after_each_round():
    runs = [Run(Weight(), start, 200, None) for start in (1e-9, 0.5, 1e-6, 1e-12)]
    *_, winner = race(runs)
    assert winner is runs[1]
    assert [len(run.log_likelihoods) for run in runs] == [ROUNDS[0], 201, ROUNDS[0] + ROUNDS[1], ROUNDS[0]]
