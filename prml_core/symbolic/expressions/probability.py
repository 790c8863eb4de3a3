"""A chain of discrete latent variables, distributions over its paths, and sums over its variables."""

from __future__ import annotations

from typing import Any

from sympy import Expr

from prml_core.symbolic.expressions.binding import Binder, Unknown
from prml_core.symbolic.expressions.node import Index, Node, Shape, scalar_shape


class Chain(Unknown, Node):
    """The variables z₁ … z_N, each in one of K states. `Z[n]` is one of them, and `Z[n, k]` is z_nk."""

    name: str
    length: Index
    states: Index

    def __getitem__(self, index: Any) -> Node:
        return Indicator(self, *index) if isinstance(index, tuple) else Variable(self, index)

    def without(self, *positions: Index) -> Rest:
        return Rest(self, positions)

    def span(self, first: Index, last: Index) -> Span:
        return Span(self, first, last)

    @property
    def next(self) -> Next:
        return Next(self)


class Variable(Node):
    chain: Chain
    position: Index


class Next(Variable):
    """The variable that would follow a chain's last, such as z_{N+1}."""

    chain: Chain

    @property  # type: ignore[misc]
    def position(self) -> Index:
        return self.chain.length + 1


class Span(Node):
    """The variables from `first` to `last`, both included. There are none if `last` is `first` − 1."""

    chain: Chain
    first: Index
    last: Index


class Rest(Node):
    """All the variables of a chain but those at some positions."""

    chain: Chain
    positions: tuple[Index, ...]


class Indicator(Node):
    """z_nk of the 1-of-K coding: one if variable n is in state k, and zero otherwise."""

    chain: Chain
    position: Index
    state: Index


Block = Chain | Variable | Span | Rest


def as_blocks(blocks: Block | tuple[Block, ...]) -> tuple[Block, ...]:
    """Return one block or several as a tuple, with a whole chain as the rest that leaves nothing out."""
    listed: tuple[Any, ...] = blocks if isinstance(blocks, tuple) else (blocks,)
    for block in listed:
        if not isinstance(block, Block):
            raise TypeError(f"expected a chain's variables, such as Z, Z[n], Z.span(1, n) or Z.without(n), not {block}")
    return tuple(block.without() if isinstance(block, Chain) else block for block in listed)


class Distribution(Node):
    """Any distribution over a chain's paths. `context` is the LaTeX for what it is conditioned on."""

    chain: Chain
    context: str

    letter = "p"

    def __call__(self, *of: Block, given: Block | tuple[Block, ...] = ()) -> Probability:
        return Probability(self, as_blocks(of), as_blocks(given))

    def covers(self, block: Variable | Span | Rest) -> bool:
        return block.chain == self.chain and not isinstance(block, Next)


class Variational(Distribution):
    """Any distribution over a chain's paths, written q."""

    letter = "q"


class Probability(Node):
    """A marginal or a conditional of a distribution, at the states that its variables are in."""

    distribution: Distribution
    of: tuple[Variable | Span | Rest, ...]
    given: tuple[Variable | Span | Rest, ...]

    def checked_shape(self) -> Shape:
        for block in self.of + self.given:
            if not self.distribution.covers(block):
                raise ValueError(f"{block} is no part of the chain {self.distribution.chain}")
        return super().checked_shape()


class OverStates(Binder, Node):
    """A scalar body in which some variables are bound."""

    block: Variable | Span | Rest
    body: Expr

    places, closes = (0, 1), False

    @property
    def bound(self) -> Chain:
        return self.block.chain

    def checked_shape(self) -> Shape:
        return scalar_shape("the body of a sum or a maximum over variables", self.body)


class SumOver(OverStates):
    """The sum over every setting of the variables."""


class MaxOver(OverStates):
    """The largest value over every setting of the variables."""
