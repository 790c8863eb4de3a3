"""Models of a chain that are products of conditionals: a hidden Markov model, a mixture, a Markov chain, or any."""

from __future__ import annotations

from functools import lru_cache

from sympy import Basic, Integer

from prml_core.symbolic.expressions.node import Index, Shape
from prml_core.symbolic.expressions.probability import Chain, Distribution, Next, Probability, Variable
from prml_core.symbolic.expressions.traversal import parts


class Observations(Chain):
    """The variables x₁ … x_N, of any kind. If they are continuous, a sum over one stands for an integral."""

    name: str
    length: Index

    states = Integer(2)  # only when they are evaluated: no proof counts their values


class Factorised(Distribution):
    """Any law that is a product of positive conditionals, one for each variable. They may change from step to step.

    A kind of model only says what each variable is conditioned on. When neighbouring steps merge into one, the result
    must be a model of the same kind, for the chain prover relies on that.
    """

    @property
    def chains(self) -> tuple[Chain, ...]:
        """Those that the law covers, in the order in which each step draws from them."""
        return (self.chain,)

    def parents(self, chain: Chain, n: int) -> list[Variable]:
        """Return what variable n of a chain is conditioned on, in the order in which they are drawn."""
        raise NotImplementedError

    def covers(self, block: Basic) -> bool:
        return block.chain in self.chains


class MarkovChain(Factorised):
    """p(z₁) ∏ p(zₙ | zₙ₋₁), over a chain of states or of observations. At order 2, zₙ depends on zₙ₋₂ as well."""

    chain: Chain
    context: str
    order: Index

    def checked_shape(self) -> Shape:
        if not (self.order.is_Integer and self.order >= 0):
            raise ValueError(f"the order of a Markov chain must be a number such as 1 or 2, not {self.order}")
        return super().checked_shape()

    def parents(self, chain: Chain, n: int) -> list[Variable]:
        return [chain[step] for step in range(max(1, n - self.order), n)]


class LatentModel(Factorised):
    """A law of latent variables and of observations, one of each a step."""

    chain: Chain
    observations: Observations
    context: str

    def checked_shape(self) -> Shape:
        if isinstance(self.chain, Observations):
            raise TypeError("a model with latent variables takes a Chain, and then its Observations")
        if self.chain.length != self.observations.length:
            raise ValueError(f"{self.chain} and {self.observations} must have the same length")
        return super().checked_shape()

    @property
    def chains(self) -> tuple[Chain, ...]:
        return self.chain, self.observations


class HiddenMarkov(LatentModel):
    """p(z₁) ∏ p(zₙ | zₙ₋₁) ∏ p(xₙ | zₙ)."""

    def parents(self, chain: Chain, n: int) -> list[Variable]:
        if chain == self.observations:
            return [self.chain[n]]
        return [chain[n - 1]] if n > 1 else []


class Mixture(LatentModel):
    """∏ p(zₙ) p(xₙ | zₙ)."""

    def parents(self, chain: Chain, n: int) -> list[Variable]:
        return [self.chain[n]] if chain == self.observations else []


class AnyJoint(LatentModel):
    """Any positive p(X, Z): each variable is conditioned on all those before it."""

    def parents(self, chain: Chain, n: int) -> list[Variable]:
        drawn = [own[step] for step in range(1, n + 1) for own in self.chains]
        return drawn[: drawn.index(chain[n])]


@lru_cache(maxsize=1_000)
def model_factors(model: Factorised, steps: int) -> list[tuple[Probability, ...]]:
    """Return for each step the law of each of its variables, given that variable's parents."""
    return [
        tuple(model(chain[n], given=tuple(model.parents(chain, n))) for chain in model.chains)
        for n in range(1, steps + 1)
    ]


def steps_ahead(expr: Basic) -> int:
    """Return how far an expression looks beyond the end of its chains."""
    return int(any(isinstance(part, Next) for part in parts(expr)))
