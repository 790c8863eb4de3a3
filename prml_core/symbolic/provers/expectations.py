"""Expectations, reduced by linearity to moments. Those that the distribution settles are then put in."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from sympy import Dummy, Expr, S, default_sort_key

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Average,
    Covariance,
    Entry,
    Expectation,
    Identity,
    Law,
    LawWithMoments,
    Member,
    Times,
    Transpose,
    UnderLaw,
    Unit,
    factors,
    free_variables,
    shape,
)
from prml_core.symbolic.provers.multilinear import Expansion, Multilinear, added, over_units
from prml_core.symbolic.rules import Rule

MAX_DEGREE = 6
Linear = Callable[..., Expr]  # in each of its arguments


def averaged(expr: Expr, used: set[Rule]) -> Expr:
    """Return an expectation or a covariance in terms of moments that no rule reduces. Anything else stays as it is."""
    inner = partial(averaged, used=used)
    match expr:
        case Covariance(law, first, second):
            used.add(Rule.EXPECTATION)
            return inner(law(Times(first, Transpose(second)))) - inner(law(first)) * Transpose(inner(law(second)))
        case Average(law, body):
            used.add(Rule.EXPECTATION)
            terms = Expansion(law.binds, used, inner).terms(body)
            if _is_moment(law, body, terms[0].factors):
                return expr
            return added(term.summed(_of_factors(law, term.value, term.factors, used)) for term in terms)
        case Expectation(w, body, mean, covariance):
            terms = Expansion({w}, used, inner).terms(body)
            if any(factor != w for term in terms for factor in term.factors):
                raise Unsupported(f"the expectation over {w} is not that of a polynomial in it")
            means = (gaussian_mean(term.value, len(term.factors), mean, covariance, used) for term in terms)
            return added(map(Multilinear.summed, terms, means))
    return expr


def differentiated(expr: Expr, leaf: Expr, d: Callable[[Expr], Expr], used: set[Rule]) -> Expr:
    """Return the derivative `d` of an integral, an expectation or a covariance, by a leaf on which it depends."""
    if (reduced := averaged(expr, used)) != expr:
        return d(reduced)
    if isinstance(expr, UnderLaw) and (leaf.family if isinstance(leaf, Member) else leaf) in free_variables(expr.law):
        raise Unsupported(f"the prover cannot tell how {expr} changes with its distribution")
    used.add(Rule.DERIVATIVE_INSIDE)
    return expr.law(d(expr.body)) if isinstance(expr, Average) else expr.with_scope(d(expr.scope))


def gaussian_mean(f: Linear, degree: int, mean: Expr, covariance: Expr, used: set[Rule]) -> Expr:
    """Return E f(w, …, w) for a Gaussian w. Its first argument is the mean, or is paired with one of the others."""
    _require_low(degree)
    used.add(Rule.GAUSSIAN_EXPECTATION if degree <= 2 else Rule.GAUSSIAN_PAIRS)
    if degree == 0:
        return f()

    def paired(place: int) -> Linear:
        return lambda *others: _of_pair(lambda a, b: f(a, *others[:place], b, *others[place:]), covariance)

    rests: list[tuple[Linear, int]] = [(partial(f, mean), degree - 1)]
    rests += [(paired(place), degree - 2) for place in range(degree - 1)]
    return added(gaussian_mean(rest, lower, mean, covariance, used) for rest, lower in rests)


def _is_moment(law: Law, body: Expr, random: Sequence[Expr]) -> bool:
    """Say whether a body is a product of its random factors as `_of_factors` would leave it."""
    if _are_two_columns(random):
        return body == Times(random[0], Transpose(random[1])) and not all(_is_draw(law, x) for x in random)
    entries = tuple(x.matrix if isinstance(x, Entry) else x for x in factors(body) if shape(x) == SCALAR)
    return len(random) > 1 and entries == random and len(entries) == len(list(factors(body)))


def _of_factors(law: Law, f: Linear, random: Sequence[Expr], used: set[Rule]) -> Expr:
    """Return E f(random), in terms of E[a], of E[abᵀ] for two columns, or else of the mean of a product of entries."""
    _require_low(len(random))
    if len(random) < 2:
        return f(*(_first_moment(law, a, used) for a in random))
    if _are_two_columns(random):
        return _of_pair(f, _second_moment(law, random[0], random[1], used))
    loops, entries, units = [], [], []
    for whole in random:
        i, j = (Dummy("i", integer=True) if size != 1 else S.One for size in shape(whole))
        loops += [(index, S.One, size) for index, size in zip((i, j), shape(whole), strict=True) if size != 1]
        entries.append(whole if shape(whole) == SCALAR else Entry(whole, i, j))
        units.append(Unit(i, shape(whole)[0]) * Unit(j, shape(whole)[1]).T)
    return Multilinear((), f, tuple(loops)).summed(Times(law(reduce(Times, entries)), f(*units)))


def _are_two_columns(random: Sequence[Expr]) -> bool:
    return [shape(x)[1] for x in random] == [1, 1]


def _of_pair(f: Linear, moment: Expr) -> Expr:
    """Return E f(a, b) from the moment E[abᵀ] of two columns, since b = ∑ᵢ bᵢ eᵢ."""
    return over_units(shape(moment)[1], lambda unit: f(Times(moment, unit), unit))


def _first_moment(law: Law, a: Expr, used: set[Rule]) -> Expr:
    if _is_draw(law, a):
        used.add(Rule.MOMENTS)
        return law.mean
    if isinstance(a, Average) and _are_independent(law, a.law) and default_sort_key(a.law) < default_sort_key(law):
        return a.law(law(a.body))
    return law(a)


def _second_moment(law: Law, a: Expr, b: Expr, used: set[Rule]) -> Expr:
    if not (_is_draw(law, a) and _is_draw(law, b)):
        return law(Times(a, Transpose(b)))
    used.add(Rule.MOMENTS)
    spread = law.covariance if a == b else Identity(a.family.members)[a.index, b.index] * law.covariance
    return Times(law.mean, Transpose(law.mean)) + spread


def _is_draw(law: Law, factor: Expr) -> bool:
    return isinstance(law, LawWithMoments) and (factor.family if isinstance(factor, Member) else factor) in law.binds


def _are_independent(first: Law, second: Law) -> bool:
    """Say whether neither law mentions the other's variables, so that their expectations may change places."""
    return first.binds.isdisjoint(second.binds | free_variables(second)) and second.binds.isdisjoint(
        free_variables(first)
    )


def _require_low(degree: int) -> None:
    if degree > MAX_DEGREE:
        raise Unsupported(f"the prover takes the expectation of at most {MAX_DEGREE} random factors")
