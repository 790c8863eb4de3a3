"""The chain prover's normal form: products of a model's factors, summed or maximised over some of their variables.

Each factor, and each sum or maximum that cannot be split, is one symbol. SymPy then cancels what it can.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal

import sympy
from sympy import Add, Dummy, Expr, Mul

from prml_core.symbolic.errors import Unsupported

Variables = frozenset[Hashable]
Operation = Literal["sum", "max"]


@dataclass(frozen=True)
class Conditional:
    """p(child | parents), of which we know only that it is positive and sums to one over the child."""

    child: Hashable
    variables: Variables


@dataclass(frozen=True)
class Selector:
    """Whether a variable is in a state, of which we know only that it is not negative."""

    state: Hashable
    variables: Variables


@dataclass(frozen=True)
class Reduction:
    """The sum or maximum of a product over the `bound` variables. It depends on the other `variables`."""

    operation: Operation
    bound: Variables
    product: Expr
    variables: Variables


Meaning = Conditional | Selector | Reduction


class Factors:
    def __init__(self) -> None:
        self.symbols: dict[Meaning, Dummy] = {}
        self.meanings: dict[Dummy, Meaning] = {}

    def conditional(self, child: Hashable, *parents: Hashable) -> Expr:
        return self._symbol(Conditional(child, frozenset([child, *parents])))

    def indicator(self, state: Hashable, variables: Variables) -> Expr:
        return self._symbol(Selector(state, variables), positive=False)

    def may_divide_by(self, value: Expr) -> bool:
        return bool(value.is_positive) or (value != 0 and self.meanings.keys().isdisjoint(value.free_symbols))

    def total(self, bound: Variables, body: Expr) -> Expr:
        return Add(*(self._reduce("sum", bound, term) for term in Add.make_args(_expanded(body)) if term != 0))

    def maximum(self, bound: Variables, body: Expr) -> Expr:
        terms = Add.make_args(_expanded(body))
        offset = Add(*(term for term in terms if not self._variables(term) & bound))
        varying = Add(*terms) - offset
        if varying.has(sympy.log):  # the logarithm is increasing
            return offset + logarithm(self._reduce("max", bound, sympy.exp(varying)))
        return offset + (self._reduce("max", bound, varying) if varying != 0 else 0)

    def _reduce(self, operation: Operation, bound: Variables, product: Expr) -> Expr:
        constant = Mul(*(factor for factor in Mul.make_args(product) if not self._variables(factor) & bound))
        factors = [factor for factor in Mul.make_args(product) if self._variables(factor) & bound]
        if not all(base in self.meanings and power.is_Integer for base, power in (x.as_base_exp() for x in factors)):
            raise Unsupported("the chain prover can sum or maximise only a product of probabilities")
        if operation == "max" and not constant.is_positive:
            raise Unsupported("only a positive factor may leave a maximum")
        bound, factors = self._flatten(operation, bound, factors)
        if operation == "sum":
            bound, factors = self._drop_leaves(bound, factors)
        return constant * Mul(*self._components(operation, bound, factors))

    def _flatten(self, operation: Operation, bound: Variables, factors: list[Expr]) -> tuple[Variables, list[Expr]]:
        """Join inner sums to the outer one, or maxima to a maximum, unless a variable would be captured."""
        taken = bound | self._variables(*factors)
        for factor in factors:
            inner = self.meanings.get(factor)
            if isinstance(inner, Reduction) and inner.operation == operation and not inner.bound & taken:
                others = [other for other in factors if other != factor]
                return self._flatten(operation, bound | inner.bound, [*others, *Mul.make_args(inner.product)])
        return bound, factors

    def _drop_leaves(self, bound: Variables, factors: list[Expr]) -> tuple[Variables, list[Expr]]:
        """Sum out each variable that appears only in its own conditional, and there to the first power."""
        for factor in factors:
            leaf, others = self.meanings.get(factor), [other for other in factors if other != factor]
            if isinstance(leaf, Conditional) and leaf.child in bound - self._variables(*others):
                return self._drop_leaves(bound - {leaf.child}, others)
        if not bound <= self._variables(*factors):
            raise Unsupported("a sum counts the states of a variable, which the chain prover never does")
        return bound, factors

    def _components(self, operation: Operation, bound: Variables, factors: list[Expr]) -> Iterator[Expr]:
        """Yield a separate sum or maximum for each group of factors that bound variables link."""
        groups: dict[Variables, Expr] = {}
        for factor in factors:
            links = self._variables(factor) & bound
            linked = [others for others in groups if others & links]
            product = Mul(factor, *map(groups.pop, linked))
            if links:
                groups[links.union(*linked)] = product
            else:
                yield product
        for links, product in groups.items():
            reduction = Reduction(operation, links, product, self._variables(product) - links)
            yield self._symbol(reduction, positive=bool(product.is_positive))

    def _variables(self, *exprs: Expr) -> Variables:
        symbols = (symbol for expr in exprs for symbol in expr.free_symbols if symbol in self.meanings)
        return frozenset(x for symbol in symbols for x in self.meanings[symbol].variables)

    def _symbol(self, meaning: Meaning, *, positive: bool = True) -> Dummy:
        if meaning not in self.symbols:
            self.symbols[meaning] = symbol = Dummy(nonnegative=True, positive=positive or None)
            self.meanings[symbol] = meaning
        return self.symbols[meaning]


def logarithm(operand: Expr) -> Expr:
    if not operand.is_positive:
        raise Unsupported("the chain prover takes the logarithm only of what is surely positive")
    return sympy.expand_log(sympy.log(operand))


def _expanded(expr: Expr) -> Expr:
    return sympy.expand(expr) if expr.has(Add) else expr
