"""Where a hypothesis may be used: under which binders, and at which values of its index."""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import lru_cache

from sympy import Basic, Expr, S, default_sort_key

from prml_core.symbolic.expressions import (
    Binder,
    Entry,
    ForAll,
    Indexed,
    JointBinder,
    Member,
    Statement,
    Unit,
    free_variables,
    margins,
    parts,
    shape,
)


def bound_by(expr: Basic) -> frozenset[Expr]:
    if isinstance(expr, JointBinder):
        return expr.binds
    return frozenset([expr.bound] if isinstance(expr, Binder) else [])


def bound_in(claim: Basic) -> frozenset[Expr]:
    return frozenset(x for part in parts(claim) for x in bound_by(part))


def varying_in(claim: Basic) -> frozenset[Expr]:
    """Return the variables, other than indices, that are integrated, averaged or summed over, or differentiated by."""
    return frozenset(x for part in parts(claim) if not isinstance(part, Indexed) for x in bound_by(part))


def inside(binder: Expr, given: Sequence[Statement]) -> tuple[Statement, ...]:
    """Return what holds in a binder's scope. What was said of its variable outside is about another thing."""
    kept = [hypothesis for hypothesis in given if bound_by(binder).isdisjoint(free_variables(hypothesis))]
    if not isinstance(binder, Indexed):
        return tuple(kept)
    return tuple(instances(kept, [binder.index], room(binder.index, binder.first, binder.last)))


def room(index: Expr, first: Expr, last: Expr) -> set[Expr]:
    """Return the quantities that are not negative while an index lies in a range."""
    return {index - first, last - index}


def lies_within(index: Expr, loop: Indexed, known: Set[Expr]) -> bool:
    """Say whether an index is in a loop's range, given some quantities that are not negative."""
    needed = room(index, loop.first, loop.last) - set(known)
    return all(any(_is_at_least(margin, other) for other in (S.Zero, *known)) for margin in needed)


@lru_cache(maxsize=10_000)
def _is_at_least(margin: Expr, other: Expr) -> bool:
    return bool((margin - other).is_nonnegative)


def instances(given: Iterable[Statement], indices: Sequence[Expr], known: Set[Expr]) -> Iterator[Statement]:
    """Yield the hypotheses, and what each `for_all` says at those of the indices that lie in its range."""
    for hypothesis in given:
        yield hypothesis
        if isinstance(hypothesis, ForAll):
            cases = (hypothesis.opened(index) for index in indices if lies_within(index, hypothesis, known))
            yield from instances(cases, indices, known)


def picks(expr: Basic) -> list[Expr]:
    """Return the indices that pick an entry or a member, and hold no running index."""
    found: set[Expr] = set()
    for part in parts(expr):
        match part:
            case Entry(matrix, row, col):
                found |= {index for index, size in zip((row, col), shape(matrix), strict=True) if size != 1}
            case Member(_, index) | Unit(index):
                found.add(index)
    return sorted((index for index in found if index.free_symbols <= free_variables(expr)), key=default_sort_key)


def at_fixed_indices(given: Sequence[Statement], claim: Basic) -> tuple[Statement, ...]:
    """Return the hypotheses, with their instances at a claim's own indices, whose ranges are its conditions."""
    return tuple(dict.fromkeys(instances(given, picks(claim), margins(claim)))) if given else ()
