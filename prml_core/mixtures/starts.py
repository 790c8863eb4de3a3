"""Starting points for EM. Each is the mixture implied by K-means on some view of the data. PRML section 9.2.2."""

from collections.abc import Iterator
from itertools import cycle, islice

import numpy as np

from prml_core.distributions import Distribution
from prml_core.distributions.rows import Rows
from prml_core.distributions.starts import as_they_are, clumped_columns, clusters, implied_by, weighted_ranks
from prml_core.mixtures.model import Mixture

VIEWS = as_they_are, as_they_are, weighted_ranks, clumped_columns


def starts(data: Rows, member: Distribution, n_starts: int, rng: np.random.Generator) -> Iterator[Mixture]:
    """Yield up to `n_starts` different mixtures with components of the given kind."""
    K, seen = member.n_states, set()
    data.densities(member)  # Refuse data that do not belong to the family, before any clustering.
    features = member.features(data.unpacked(), rng)
    for view in islice(cycle(VIEWS), n_starts):
        guess = clusters(view(features, K, rng), K, rng)
        if (key := hash(guess.tobytes())) not in seen:
            seen.add(key)
            counts = np.bincount(guess, minlength=K) + 1.0
            yield Mixture(counts / counts.sum(), implied_by(guess, member, data), columns=data.columns)
