"""Sums and products over an index: term by term, between standard limits, and nested in a standard order."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce

import sympy
from sympy import Expr, S

from prml_core.symbolic.expressions import Diagonal, Indexed, Product, Sum, Times, free_variables, substitute
from prml_core.symbolic.provers import limits, reading_back, words
from prml_core.symbolic.provers.algebra import Algebra
from prml_core.symbolic.provers.contraction import Contraction
from prml_core.symbolic.provers.scalars import Powers, factorise, is_plainly_positive, product_of
from prml_core.symbolic.provers.tables import Limits, Loop
from prml_core.symbolic.provers.words import Polynomial, Word, constant
from prml_core.symbolic.rules import Rule

OfTerm = Callable[[Loop, Powers, Word], Polynomial]  # sums a word times some factors that depend on the index
MAX_NESTED = 4  # sums, of which every order is tried


class Sums:
    def __init__(self, algebra: Algebra, form: Callable[[Expr], Polynomial]) -> None:
        self.algebra, self.scalars, self.form = algebra, algebra.scalars, form
        self.ranges = limits.Ranges()
        self.products: dict[Limits, None] = {}

    def form_of(self, expr: Indexed) -> Polynomial:
        self.algebra.used.add(Rule.LINEARITY)
        if expr.first == expr.last:
            return self.form(expr.opened(expr.first))
        if expr.first == expr.last + 1:
            return {} if isinstance(expr, Sum) else constant(S.One)
        if isinstance(expr, Product) and (narrowed := self._narrowed(expr)) != expr:
            return self.form(narrowed)
        loop = self.algebra.indices.loop((expr.first, expr.last), free_variables(expr), expr.index.name)
        body = expr.opened(loop.index)
        of_term = self._between_any_limits
        if expr.first == 1 and limits.natural_limits(body, loop) == loop.limits:
            self.ranges.note(body, loop)
            of_term = self._in_any_order
        if isinstance(expr, Sum):
            return self._sum(loop, self.form(body), of_term)
        return constant(self._product(loop, self.form(body).get((), S.Zero), of_term))

    def _sum(self, loop: Loop, body: Polynomial, of_term: OfTerm) -> Polynomial:
        terms = []
        for word, coefficient in body.items():
            for term in words.partial_terms(coefficient):
                fixed, varying = self._split(loop, term)
                terms += [(new, fixed * c) for new, c in of_term(loop, varying, word).items()]
        return words.collect(terms)

    def _over(self, loop: Loop) -> Contraction:
        return Contraction(self.algebra, self.form, loop)

    def _split(self, loop: Loop, term: Expr) -> tuple[Expr, Powers]:
        """Return the part of a product that does not depend on the index, and the factors that do."""
        fixed, varies = S.One, self._over(loop).varies
        varying: Powers = {}
        for base, exponent in factorise(term).items():
            moving = sympy.Add(*(x for x in sympy.Add.make_args(exponent) if varies(base, x)))
            moving = exponent if moving != 0 and not is_plainly_positive(base) else moving
            fixed *= base ** (exponent - moving)
            varying |= {base: moving} if moving != 0 else {}
        return fixed, varying

    def _between_any_limits(self, loop: Loop, powers: Powers, word: Word) -> Polynomial:
        if (contraction := self._over(loop)).is_power_of_index(powers) and not contraction.holds_index(word):
            return self._contracted(loop, powers, word)
        term = reading_back.node(self.algebra, {word: product_of(powers)})
        if (start := limits.earlier_start(term, loop)) is not None:
            self.algebra.used.add(Rule.LIMITS)
            return self.form(Sum(loop.index, start, loop.last, term) - Sum(loop.index, start, loop.first - 1, term))
        new, body, ends = self._standard(loop, term)
        total = self._sum(new, self.form(body), self._in_any_order)
        for end, count in ends:
            total = words.add(total, self.form(end), count)
        return total

    def _standard(self, loop: Loop, term: Expr) -> tuple[Loop, Expr, list[tuple[Expr, int]]]:
        """Return the loop with standard limits, its term, and the terms that are left over, each with its count."""
        shift = limits.offset(term, loop)
        term = substitute(term, {loop.index: limits.ANY - shift})
        shifted = Loop(limits.ANY, loop.first + shift, loop.last + shift)
        taken = free_variables(term).union(*(limit.free_symbols for limit in loop.limits))
        new = self.algebra.indices.loop(self.ranges.standard(term, shifted), taken, loop.index.name)
        self.algebra.used.update([Rule.LIMITS] if new.limits != loop.limits else [])
        ends = [(substitute(term, {limits.ANY: at}), count) for at, count in limits.ends(shifted.limits, new.limits)]
        return new, substitute(term, {limits.ANY: new.index}), ends

    def _contracted(self, loop: Loop, powers: Powers, word: Word) -> Polynomial:
        contraction = self._over(loop)
        if (value := loop.first if loop.size == 1 else contraction.selected(powers)) is not None:
            return contraction.at({word: product_of(powers)}, value)
        return contraction.sum(powers, word)

    def _in_any_order(self, loop: Loop, powers: Powers, word: Word) -> Polynomial:
        """Sum a term. If it holds sums that depend on the index, try each outermost, and keep the simplest result."""
        loops, body = [loop], {word: product_of(powers)}
        if self._over(loop).selected(powers) is None:
            while len(loops) <= MAX_NESTED and (inner := self._inner_sum(loops, body)):
                loops, body = [*loops, inner[0]], inner[1]
        if not 1 < len(loops) <= MAX_NESTED:
            return self._contracted(loop, powers, word)
        results = []
        for outer in sorted(loops, key=lambda x: sympy.default_sort_key(x.limits)):
            inside = body
            for other in reversed([x for x in loops if x != outer]):
                inside = self._sum(other, inside, self._in_any_order)
            results.append((self._sum(outer, inside, self._contracted), sympy.default_sort_key(outer.limits)))
        best = min(results, key=lambda x: (self._sums_left(x[0]), x[1], words.polynomial_order(x[0])))[0]
        if (turned := words.transpose(best)) != best and any(turned == result for result, _ in results):
            self.algebra.rewriting.pending.append(words.add(best, turned, S.NegativeOne))  # as for a Gram matrix
        return best

    def _sums_left(self, P: Polynomial) -> tuple[int, int]:
        expr = reading_back.node(self.algebra, P)
        return _count(Sum, expr), _count(Diagonal, expr)

    def _inner_sum(self, loops: Sequence[Loop], body: Polynomial) -> tuple[Loop, Polynomial] | None:
        """Write a lone term as a sum over one more index, if it has a factor that is a sum and depends on the loops."""
        if len(body) != 1:
            return None
        [(word, c)] = body.items()
        running = {loop.index for loop in loops}
        taken = running | self.algebra.symbols(body)
        for place in self._places(word, running):
            loop, term = reading_back.opened(self.algebra, word, place, taken)
            return loop, words.add({}, term, c)
        for atom, exponent in c.as_powers_dict().items():
            closed = self.algebra.closed_words.get(atom, ()) if exponent.is_Integer and exponent > 0 else ()
            for place in self._places(closed, running):
                loop, term = reading_back.opened(self.algebra, closed, place, taken)
                return loop, words.collect([(word, c / atom * self.algebra.trace(term, closed[0].rows))])
        return None

    def _places(self, word: Word, running: set[Expr]) -> Iterator[int]:
        """Yield the places of the tables and diagonals that depend on an index, though their limits do not."""
        for place, letter in enumerate(word):
            table = self.algebra.tables.get(letter) or self.algebra.tables.get(letter.T)
            sizes = table.limits if table else (letter.rows,)
            is_sum = table is not None or letter in self.algebra.diagonal_of
            if is_sum and running & letter.symbols and not any(running & size.free_symbols for size in sizes):
                yield place

    def _product(self, loop: Loop, body: Expr, of_term: OfTerm) -> Expr:
        def summed(value: Expr) -> Expr:
            return self._sum(loop, constant(value), of_term).get((), S.Zero)

        contraction = self._over(loop)
        fixed, varying = self._split(loop, body) if body != 0 else (body, {})
        total = fixed**loop.size
        for base, exponent in varying.items():
            if not contraction.varies(base) and not is_plainly_positive(base):
                total *= base ** summed(exponent)
            elif is_plainly_positive(base) and not (exponent.is_Integer and contraction.is_of_diagonals(base)):
                self.algebra.used.add(Rule.LOG_OF_PRODUCT)
                total *= self.scalars.exp(summed(exponent * self.scalars.log(base)))
            else:
                total *= contraction.product(base, exponent)
        return total

    def _narrowed(self, product: Product) -> Expr:
        """Split off the factors that another product of the claim lacks. None is put in, since it may be zero."""
        own = product.first, product.last
        self.products[own] = None
        for other in self.products:
            if limits.are_near(own, other) and {count for _, count in limits.ends(own, other)} == {1}:
                self.algebra.used.add(Rule.LIMITS)
                outside = (product.opened(at) for at, _ in limits.ends(own, other))
                return reduce(Times, outside, Product(product.index, *other, product.body))
        return product


@lru_cache(maxsize=20_000)
def _count(kind: type, expr: Expr) -> int:
    return isinstance(expr, kind) + sum(_count(kind, argument) for argument in expr.args)
