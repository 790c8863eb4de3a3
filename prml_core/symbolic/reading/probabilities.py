"""Reading the variables of a chain, and their probabilities."""

from collections.abc import Callable, Sequence

from sympy import Expr

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Chain,
    Distribution,
    Factorised,
    Span,
    Variable,
    free_variables,
    shape,
)
from prml_core.symbolic.expressions.probability import Block, Variational
from prml_core.symbolic.reading.context import Context, pattern, same
from prml_core.symbolic.reading.syntax import Brackets, Factors, Infix, Mark, Name, Prefix, Tree

DOTS = Mark(r"\ldots")


class Probabilities:
    def __init__(self, context: Context, index: Callable[[Tree], Expr]) -> None:
        self.chains = [law for law in context.laws if isinstance(law, Chain)]
        self.distributions = [law for law in context.laws if isinstance(law, Distribution)]
        self.index = index
        self.parameters: Sequence[Tree] = ()  # those on which these lines condition a factorised model

    def variable(self, tree: Tree) -> Expr | None:
        """Return zₙ, zₙₖ, z₁:ₙ, Z or Z without some steps, or None if the tree is none of them."""
        if not isinstance(tree, Name) or tree.accent or tree.primes or tree.label:
            return None
        chain = next((chain for chain in self.chains if chain.name.lower() == tree.stem.lower()), None)
        if chain is None:
            return None
        match tree.subscripts:
            case []:
                return chain.without() if tree.stem.isupper() else None
            case [Prefix("/" | "-", first), *others]:
                return chain.without(*map(self.index, (first, *others)))
            case [Infix(":", first, last)]:
                return chain.span(self.index(first), self.index(last))
            case [position]:
                return chain.next if self.index(position) == chain.length + 1 else chain[self.index(position)]
            case [position, state]:
                return chain[self.index(position), self.index(state)]
        return None

    def blocks(self, trees: Sequence[Tree]) -> tuple[list[Expr], list[Tree]]:
        """Return the variables in a list, in which dots join their neighbours, and whatever else is in it."""
        flat = _flat(trees)
        blocks: list[Expr] = []
        others = []
        for before, tree in zip([None, *flat], flat, strict=False):
            block = self.variable(tree)
            if before == DOTS:
                if not (blocks and isinstance(blocks[-1], Variable) and isinstance(block, Variable)):
                    raise Unsupported("dots can stand only between two steps of a chain")
                if blocks[-1].chain != block.chain:
                    raise Unsupported("dots can stand only between two steps of one chain")
                blocks[-1] = Span(block.chain, blocks[-1].position, block.position)
            elif block is not None:
                blocks.append(block)
            elif tree != DOTS:
                others.append(tree)
        return blocks, others

    def probability(self, letter: str, arguments: Brackets) -> Expr | None:
        """Return the probability under the first distribution with this letter, these variables and this context.

        Failing that, a model's context may be left out, or θ written for a model that has none.
        """
        if not (distributions := [law for law in self.distributions if law.letter == letter.lower()]):
            return None
        of, strangers = self.blocks(arguments.items)
        near = []
        for law in distributions if not strangers else ():
            context = self.context_of(law)
            given, parameters = self.blocks([x for x in _flat(arguments.given) if not any(same(x, y) for y in context)])
            has_context = all(any(same(x, y) for x in _flat(arguments.given)) for y in context)
            if all(isinstance(x, Block) and law.covers(x) for x in of + given):
                if has_context and not parameters:
                    return law(*of, given=tuple(given))
                if isinstance(law, Factorised) and (has_context or not parameters):
                    near.append((law(*of, given=tuple(given)), parameters))
        return next((found for found, parameters in near if self._are_the_parameters(parameters)), None)

    def weights(self, subscripts: Sequence[Tree], body: Expr) -> Expr | None:
        """Return what averages a number that depends on a chain: q(Z) for E_q, and else the chain's one posterior."""
        by_q = same(tuple(subscripts), (Name("q"),))
        laws = {x for x in self.distributions if type(x) is (Variational if by_q else Distribution)}
        match [law for law in laws if law.chain in free_variables(body) and shape(body) == SCALAR]:
            case [law] if by_q or [self.variable(x) for x in subscripts] in ([], [law.chain.without()]):
                return law(law.chain)
        return None

    @staticmethod
    def context_of(law: Distribution) -> tuple[Tree, ...]:
        listed = pattern(f"({law.context})") if law.context else Brackets("(", ())
        assert isinstance(listed, Brackets)
        return listed.items

    def _are_the_parameters(self, parameters: Sequence[Tree]) -> bool:
        """A model's parameters may be written or left out, so long as they are the same throughout."""
        self.parameters = self.parameters or parameters
        is_plain = all(isinstance(x, Name) and x.stem == r"\theta" and not x.subscripts for x in parameters)
        return not parameters or (is_plain and same(tuple(parameters), tuple(self.parameters)))


def _flat(trees: Sequence[Tree]) -> list[Tree]:
    """Variables side by side are a list that has lost a comma."""
    return [x for tree in trees for x in (tree.factors if isinstance(tree, Factors) else [tree])]
