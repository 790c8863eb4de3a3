"""The names that the sum prover gives to matrices, distributions and opaque scalars, and the way back from them."""

from collections import defaultdict
from functools import cache, reduce

import sympy
from sympy import Dummy, Expr, Symbol

from prml_core.symbolic.expressions import (
    Chain,
    Entry,
    Identity,
    Inverse,
    Log,
    Power,
    Probability,
    Sum,
    SumOver,
    Times,
    Variable,
    as_expression,
    free_indices,
    parts,
    substitute,
)
from prml_core.symbolic.provers.multilinear import added
from prml_core.symbolic.provers.signs import is_definite
from prml_core.symbolic.provers.terms import (
    BoundPath,
    BoundState,
    Marginal,
    Opaque,
    OverPaths,
    Path,
    PositiveOpaque,
    Same,
    State,
    TableEntry,
    Total,
)


class Names:
    def __init__(self) -> None:
        self.tags: dict[Expr, Dummy] = defaultdict(Dummy)
        self.meanings: dict[Expr, Expr] = {}

    def tag(self, meaning: Expr) -> Dummy:
        self.meanings[self.tags[meaning]] = meaning
        return self.tags[meaning]

    def opaque(self, scalar: Expr) -> Opaque:
        """Return a scalar as a function of its indices, which the sum prover may then rename."""
        known, free = free_indices(scalar), scalar.free_symbols
        indices = [x for x in parts(scalar) if x in free and (x in known or (x.is_Dummy and x.is_integer))]
        template = substitute(scalar, {index: _slot(place) for place, index in enumerate(indices)})
        return (PositiveOpaque if is_definite(template) else Opaque)(self.tag(template), *indices)

    def expression(self, value: Expr, chain: Chain) -> Expr:
        """Return what one of the sum prover's values means."""

        def read(x: Expr) -> Expr:
            return self.expression(x, chain)

        match value:
            case sympy.Atom():
                return as_expression(value)
            case sympy.Add():
                return added(map(read, value.args))
            case sympy.Mul():
                return reduce(Times, map(read, value.args))
            case sympy.Pow(base=base, exp=exponent) if exponent.is_Integer and exponent < 0:
                return Inverse(read(base**-exponent))
            case sympy.Pow() | sympy.exp():
                return Power(read(value.base), value.exp if value.exp.is_Integer else read(value.exp))
            case sympy.log():
                return Log(read(value.args[0]))
            case OverPaths(args=(body,)):
                return SumOver(chain.without(), read(body))
            case Total(args=(_, ranges, body)):
                loops = zip(value.bound_indices, ranges, strict=True)
                return reduce(lambda inner, loop: Sum(loop[0], *loop[1], inner), loops, read(body))
            case Path(args=(law,)) | BoundPath(args=(law,)):
                return self._probability(law, chain, chain.without())
            case Marginal(args=(law, *events)) if all(_is_state(state) and state.args == (n,) for n, state in events):
                return self._probability(law, chain, *(chain[n] for n, _ in events))
        return self._at_states(value, chain)

    def _at_states(self, value: Expr, chain: Chain) -> Expr:
        """Read a factor that has indices. Where one is a variable's state, f(state of zₙ) is ∑ₖ zₙₖ f(k)."""
        if state := next(filter(_is_state, sympy.preorder_traversal(value)), None):
            k = Dummy("k", integer=True)
            return Sum(k, 1, chain.states, chain[state.args[0], k] * self.expression(value.xreplace({state: k}), chain))
        match value:
            case Same(args=(a, b, size)):
                return Entry(Identity(size), a, b)
            case TableEntry(args=(tag, row, col)):
                return Entry(self.meanings[tag], row, col)
            case Marginal(args=(law, *events)):
                selectors = (chain[n, state] for n, state in events)
                return SumOver(chain.without(), reduce(Times, selectors, self._probability(law, chain, chain)))
        tag, *indices = value.args
        return substitute(self.meanings[tag], {_slot(place): index for place, index in enumerate(indices)})

    def _probability(self, law: Expr, chain: Chain, *blocks: Chain | Variable) -> Probability:
        if not isinstance(law, Opaque):
            return self.meanings[law](*blocks)
        seen = self.expression(law, chain)
        return seen.distribution(*seen.of, *blocks)


def _is_state(value: Expr) -> bool:
    return isinstance(value, State | BoundState)


@cache
def _slot(place: int) -> Symbol:
    return Dummy(f"i_{place + 1}", integer=True)
