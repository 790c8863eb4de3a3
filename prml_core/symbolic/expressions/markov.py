"""A hidden Markov model: a chain of latent variables, each of which emits one observation."""

from __future__ import annotations

from functools import lru_cache

from sympy import Basic, Integer

from prml_core.symbolic.expressions.node import Index, Shape
from prml_core.symbolic.expressions.probability import Chain, Distribution, Next, Probability
from prml_core.symbolic.expressions.traversal import parts


class Observations(Chain):
    """The variables x₁ … x_N, of any kind. If they are continuous, a sum over one stands for an integral."""

    name: str
    length: Index

    states = Integer(2)  # only when they are evaluated: no proof counts their values


class HiddenMarkov(Distribution):
    """Any law p(z₁) ∏ p(z_n | z_{n−1}) ∏ p(x_n | z_n) whose factors are positive. They may change with n."""

    chain: Chain
    observations: Observations
    context: str

    def checked_shape(self) -> Shape:
        if isinstance(self.chain, Observations) or not isinstance(self.observations, Observations):
            raise TypeError("a hidden Markov model takes a Chain, and then its Observations")
        if self.chain.length != self.observations.length:
            raise ValueError(f"{self.chain} and {self.observations} must have the same length")
        return super().checked_shape()

    def covers(self, block: Basic) -> bool:
        return block.chain in (self.chain, self.observations)


@lru_cache(maxsize=1_000)
def model_factors(model: HiddenMarkov, steps: int) -> list[tuple[Probability, Probability]]:
    """Return for each step the law of its state and the law of its observation."""
    Z, X = model.chain, model.observations
    return [(model(Z[n], given=Z[n - 1] if n > 1 else ()), model(X[n], given=Z[n])) for n in range(1, steps + 1)]


def steps_ahead(expr: Basic) -> int:
    """Return how far an expression looks beyond the end of its chains."""
    return int(any(isinstance(part, Next) for part in parts(expr)))
