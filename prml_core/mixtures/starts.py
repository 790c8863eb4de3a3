"""Starting points for EM. Each is the mixture implied by K-means on some view of the data. PRML section 9.2.2."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np

from prml_core.distributions import Distribution
from prml_core.distributions.rows import Rows
from prml_core.distributions.starts import clumpiness, clusters, implied_by, ranks, weighted_at_random
from prml_core.mixtures.learning import Learning
from prml_core.mixtures.model import Mixture
from prml_core.numerics.arrays import Floats
from prml_core.numerics.em import TOL, em_steps

TRIAL_ROWS, TRIAL_UPDATES, FINALISTS = 3000, 25, 2


def starts(data: Rows, member: Distribution, n_starts: int, rng: np.random.Generator) -> Iterator[Mixture]:
    """Yield up to `n_starts` different mixtures with components of the given kind."""
    K, seen = member.n_states, set()
    data.densities(member)  # Refuse data that do not belong to the family, before any clustering.
    for view in islice(_views(member.features(data.unpacked(), rng), K, rng), n_starts):
        guess = clusters(view, K, rng)
        if (key := hash(guess.tobytes())) not in seen:
            seen.add(key)
            counts = np.bincount(guess, minlength=K) + 1.0
            yield Mixture(counts / counts.sum(), implied_by(guess, member, data), columns=data.columns)


def shortlist(models: list[Mixture], data: Rows, rng: np.random.Generator) -> list[Mixture]:
    """Return the starts worth running on large data: those that climb highest on a sample of the rows.

    A sample may miss a small cluster, so the start that already suits all the rows best is kept too.
    """
    size = max(TRIAL_ROWS, 2 * Learning(models[0], data).n_parameters(models[0]))
    if len(data.values) < 3 * size:
        return models
    rows = rng.choice(data.row[data.row < len(data.values)], size, replace=False)
    trial = Learning(models[0], Rows(data.values[rows], np.arange(size)))

    def height(model: Mixture) -> float:
        return trial.merit(deque(em_steps(trial, model, TRIAL_UPDATES, TOL), maxlen=1).pop())

    favourite = max(models, key=Learning(models[0], data).log_likelihood)
    finalists = sorted(models, key=height, reverse=True)[:FINALISTS]
    return finalists if favourite in finalists else [*finalists, favourite]


def _views(features: Floats, K: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Yield the points to cluster: as they are, by rank, and with the columns that fall into clumps stressed."""
    stress, ranked = clumpiness(features, K), ranks(features)
    while True:
        yield from (features, features)
        yield weighted_at_random(ranked, rng)
        yield features * stress
