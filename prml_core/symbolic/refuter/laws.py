"""Averages under a law: a weighted sum over its outcomes, or a polynomial with moments in place of its monomials."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, reduce
from random import Random

import numpy as np
from sympy import Expr

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import Family, Indexed, Law, LawWithMoments, Member, free_variables, parts
from prml_core.symbolic.refuter import dual
from prml_core.symbolic.refuter.assignment import Assignment
from prml_core.symbolic.refuter.dual import Number
from prml_core.symbolic.refuter.integrals import require_covariance
from prml_core.symbolic.refuter.polynomials import Monomial, NotPolynomial, as_polynomial

WEIGHTS = "weights"  # the key of the outcomes' probabilities, in a law's value; its other keys are the variables
MAX_OUTCOMES = 2_000

Outcome = tuple[Number, Mapping[Expr, np.ndarray]]  # a probability, and a value for each variable


def average(point: Assignment, law: Law, body: Expr) -> np.ndarray:
    if isinstance(law, LawWithMoments):
        return _from_moments(point, law, body)
    draws = point.arrays[law]
    if WEIGHTS not in draws:
        return _as_symbols(point, law, body)
    used = [x for x in law.variables if x in free_variables(body)]
    return _weighted(point, body, ((p, {x: draws[x][n] for x in used}) for n, p in enumerate(draws[WEIGHTS])))


def deviations(point: Assignment, law: LawWithMoments) -> list[tuple[Number, np.ndarray]]:
    """Return the probabilities and the offsets from the mean of a skewed law that has exactly the given covariance.

    Elimination writes the covariance as a sum of terms d·llᵀ. Each is supplied by two outcomes, at a·l and −b·l.
    """
    if point.skew is None:
        raise Unsupported(f"this depends on more than the mean and the covariance of {law.variables[0].name}")
    rest, random = point.value(law.covariance), Random(f"{law.name} {point.skew}")
    share = point.one / (len(rest) + 1)
    outcomes = [(share, 0 * rest[:, :1])]
    for j in range(len(rest)):
        d, a = rest[j, j], random.randint(2, 9) * point.one
        line, b = rest[:, [j]] * dual.reciprocal(d), d * dual.reciprocal(share * a)
        scale = share * dual.reciprocal(a + b)
        outcomes += [(scale * b, line * a), (scale * a, line * -b)]
        rest = rest - line @ line.T * d
    return outcomes


def _weighted(point: Assignment, body: Expr, outcomes: Iterable[Outcome]) -> np.ndarray:
    terms = (reduce(lambda at, move: at.moved(*move), values.items(), point).value(body) * p for p, values in outcomes)
    return reduce(np.add, terms)


def _from_moments(point: Assignment, law: LawWithMoments, body: Expr) -> np.ndarray:
    [x], mean = law.variables, point.value(law.mean)
    covariance, size = require_covariance(point.value(law.covariance)), len(mean)
    outcomes = cache(lambda: deviations(point, law))

    @cache
    def of_one_draw(entries: Monomial) -> Number:
        if len(entries) <= 2:
            return covariance[entries] if len(entries) == 2 else 0 * point.one
        return sum(p * math.prod(offset[i, 0] for i in entries) for p, offset in outcomes())

    def moment(monomial: Monomial) -> Number:
        draws = [tuple(n % size for n in group) for _, group in itertools.groupby(monomial, lambda n: n // size)]
        return 0 * point.one if 1 in map(len, draws) else math.prod(map(of_one_draw, draws), start=point.one)

    try:
        return _by_moments(point, {x: np.broadcast_to(mean, point.axes(x))}, body, moment)
    except NotPolynomial:
        return _weighted(point, body, _joint_outcomes(point, law, body, outcomes()))


def _joint_outcomes(
    point: Assignment, law: LawWithMoments, body: Expr, outcomes: Sequence[tuple[Number, np.ndarray]]
) -> Iterable[Outcome]:
    """Yield each joint outcome of the members that the body reads."""
    [x], mean = law.variables, point.value(law.mean)
    places = _places_read(point, x, body) if isinstance(x, Family) else [()]
    if len(outcomes) ** len(places) > MAX_OUTCOMES:
        raise Unsupported(f"the checker can average over all the members of {x.name} only if the body is a polynomial")
    for chosen in itertools.product(outcomes, repeat=len(places)):
        value = np.broadcast_to(mean, point.axes(x)).astype(object)
        for place, (_, offset) in zip(places, chosen, strict=True):
            value[place] = mean + offset
        yield math.prod((p for p, _ in chosen), start=point.one), {x: value}


def _places_read(point: Assignment, family: Family, body: Expr) -> list[tuple[int, ...]]:
    indices = {part.index for part in parts(body) if isinstance(part, Member) and part.family == family}
    if any(index.has(part.index) for part in parts(body) if isinstance(part, Indexed) for index in indices):
        return list(np.ndindex(point.integer(family.members)))
    return sorted({(point.place(index, family.members),) for index in indices})


def _as_symbols(point: Assignment, law: Law, body: Expr) -> np.ndarray:
    """Write each moment as a SymPy function of the symbols that stand for the variables' entries."""
    symbols = point.arrays[law]
    entries = [entry for x in law.variables for entry in symbols[x].flat]
    centres = {x: 0 * symbols[x] for x in law.variables}
    return _by_moments(point, centres, body, lambda m: symbols[law](math.prod(entries[n] for n in m)) if m else 1)


def _by_moments(
    point: Assignment, centres: Mapping[Expr, np.ndarray], body: Expr, moment: Callable[[Monomial], Number]
) -> np.ndarray:
    ring, value = as_polynomial(point, centres, body)
    if any(factor < 0 for entry in value.flat for monomial in ring.terms(entry) for factor in monomial):
        raise NotPolynomial
    return ring.averaged(value, cache(moment))
