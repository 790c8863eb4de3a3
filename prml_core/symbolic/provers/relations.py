"""Equations between scalars, used as rewriting rules. Each replaces a value by an equal one."""

from collections.abc import Callable
from typing import Any

import sympy
from sympy import Expr, S, default_sort_key

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.provers import words
from prml_core.symbolic.provers.scalars import Scalars, factorise

COST = 10  # of factorising, in rewriting steps for each operation in a sum


class Relations:
    def __init__(self, scalars: Scalars, budget: Budget) -> None:
        self.scalars, self.budget = scalars, budget
        self.values: dict[Expr, Expr] = {}  # for each atom or symbol that an equation could be solved for
        self.products: dict[Expr, Expr] = {}  # for the greatest product of each other equation

    def add(self, gap: Expr, merit: Callable[[Expr], Any]) -> None:
        """Take a value to be zero. If it can be solved for several things, the one of most merit is removed."""
        if (numerator := sympy.numer(words.cancel(self.reduced(gap)))) == 0:
            return
        self.budget.spend(COST * sympy.count_ops(numerator))
        zero = sympy.Mul(*(base for base in factorise(numerator) if not self.scalars.is_nonzero(base))).expand()
        if zero.is_number:
            raise Unsupported("the hypotheses contradict each other, or the claim's conditions")
        for x in sorted(zero.free_symbols, key=lambda x: (merit(x), default_sort_key(x)), reverse=True):
            rest, term = zero.as_independent(x, as_Add=True)
            slope = (term / x).expand()
            if not x.is_integer and not slope.has(x) and self.scalars.is_nonzero(slope):
                solution = {x: -rest / slope}
                self.values = {old: value.xreplace(solution) for old, value in self.values.items()} | solution
                earlier, self.products = self.products, {}
                for head, value in earlier.items():
                    self.add(head - value, merit)
                return
        terms = (term.as_independent(*zero.free_symbols, as_Add=False) for term in sympy.Add.make_args(zero))
        c, head = max(terms, key=lambda term: _order(term[1]))
        self.products[head] = head - zero / c

    def reduced(self, value: Expr) -> Expr:
        while True:
            before, value = value, value.xreplace(self.values)
            if value.has(S.NaN, S.ComplexInfinity):
                raise Unsupported("under the hypotheses, the claim divides by zero")
            if any(head.free_symbols <= value.free_symbols for head in self.products):
                above, below = map(self._rewritten, sympy.fraction(words.cancel(value)))
                value = words.tidy(above / below)
            if value == before:
                return value
            self.budget.spend(20)

    def _rewritten(self, polynomial: Expr) -> Expr:
        return sympy.Add(*map(self._rewritten_term, sympy.Add.make_args(polynomial)))

    def _rewritten_term(self, term: Expr) -> Expr:
        powers = term.as_powers_dict()
        for head, value in self.products.items():
            if all((powers.get(base, S.Zero) - n).is_nonnegative for base, n in head.as_powers_dict().items()):
                return term / head * value
        return term


def _order(product: Expr) -> tuple:
    """Order products by their degree and then by their factors, so that rewriting ends."""
    powers = product.as_powers_dict().items() if product != 1 else ()
    factors = [x for base, n in powers for x in ([base] * n if n.is_Integer else [base**n])]
    return len(factors), sorted(((sympy.count_ops(x), default_sort_key(x)) for x in factors), reverse=True)
