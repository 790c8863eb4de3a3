"""Numbers that depend on a variable which is about to be integrated out: polynomials in it, times exponentials."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from sympy import Expr

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.refuter import dual
from prml_core.symbolic.refuter.assignment import Assignment
from prml_core.symbolic.refuter.dual import Layered, Number, level_of

Monomial = tuple[int, ...]  # its factors in order: from 0 up an entry of the variable, and from −1 down an exponential
PRODUCTS_A_STEP = 2


class NotPolynomial(Unsupported):
    def __init__(self) -> None:
        super().__init__("the checker can integrate or average only a polynomial, or one times a Gaussian")


@dataclass(frozen=True)
class Ring:
    """What the polynomials of one integral share."""

    level: int
    one: Number
    budget: Budget
    exponents: list[Polynomial] = field(default_factory=list)

    def variable(self, shape: tuple[int, ...], start: int = 0) -> np.ndarray:
        numbers = range(start, start + int(np.prod(shape)))
        return np.array([Polynomial({(n,): self.one}, self.level, self) for n in numbers]).reshape(shape)

    def terms(self, x: Number) -> dict[Monomial, Number]:
        return x.terms if level_of(x) == self.level else {(): x}

    def collected(self, terms: dict[Monomial, Number]) -> Number:
        """Return the sum of the terms, as a plain number if the variable has dropped out."""
        terms = {monomial: c for monomial, c in terms.items() if not c == 0}  # noqa: SIM201 (an interval may be neither)
        return Polynomial(terms, self.level, self) if any(terms) else terms.get((), 0 * self.one)

    def exponent(self, monomial: Monomial) -> Number:
        return sum((self.exponents[~factor] for factor in monomial if factor < 0), 0 * self.one)

    def averaged(self, value: np.ndarray, moment: Callable[[Monomial], Number]) -> np.ndarray:
        """Put a number in place of each monomial."""
        return np.array([[sum(c * moment(m) for m, c in self.terms(x).items()) for x in row] for row in value])


@dataclass(slots=True, eq=False)
class Polynomial(Layered):
    terms: dict[Monomial, Number]
    level: int
    ring: Ring

    def __add__(self, other: Number) -> Number:
        if level_of(other) > self.level:
            return other + self
        terms = dict(self.terms)
        for monomial, c in self.ring.terms(other).items():
            terms[monomial] = terms[monomial] + c if monomial in terms else c
        return self.ring.collected(terms)

    def __mul__(self, other: Number) -> Number:
        if level_of(other) > self.level:
            return other * self
        others, terms = self.ring.terms(other).items(), dict[Monomial, Number]()
        self.ring.budget.spend(len(self.terms) * len(others) // PRODUCTS_A_STEP)
        for left, a in self.terms.items():
            for right, b in others:
                monomial = tuple(sorted(left + right))
                terms[monomial] = terms[monomial] + a * b if monomial in terms else a * b
        return self.ring.collected(terms)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Polynomial:
        return Polynomial({monomial: -c for monomial, c in self.terms.items()}, self.level, self.ring)

    def standard_part(self) -> Number:
        raise NotPolynomial

    def exp(self) -> Polynomial:
        self.ring.exponents.append(self)
        return Polynomial({(-len(self.ring.exponents),): self.ring.one}, self.level, self.ring)

    def log(self) -> Number:
        factor, exponent = self._as_exponential()
        return dual.log(factor) + exponent

    def reciprocal(self) -> Number:
        factor, exponent = self._as_exponential()
        return dual.reciprocal(factor) * dual.exp(-exponent)

    def _as_exponential(self) -> tuple[Number, Number]:
        (monomial, factor), *others = self.terms.items()
        if others or max(monomial) >= 0:
            raise NotPolynomial
        return factor, self.ring.exponent(monomial)


def as_polynomial(point: Assignment, centres: Mapping[Expr, np.ndarray], body: Expr) -> tuple[Ring, np.ndarray]:
    """Return the body as a polynomial in the offsets of some variables from their centres."""
    ring, start = Ring(point.level + 1, point.one, point.budget), 0
    inside = point.but(level=ring.level)
    for variable, centre in centres.items():
        inside, start = inside.moved(variable, ring.variable(centre.shape, start) + centre), start + centre.size
    return ring, inside.value(body)
