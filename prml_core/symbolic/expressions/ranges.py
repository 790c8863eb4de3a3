"""Which symbols are sizes and indices, and the ranges in which they make sense."""

from collections.abc import Iterator
from functools import lru_cache

from sympy import Basic, Dummy, Expr, S, Symbol, default_sort_key

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions.binding import free_variables
from prml_core.symbolic.expressions.calculus import Indexed
from prml_core.symbolic.expressions.families import Family, Member
from prml_core.symbolic.expressions.matrices import Identity, Ones, Structured, Unit, Varying, Zero
from prml_core.symbolic.expressions.node import Entry, Node, shape
from prml_core.symbolic.expressions.probability import Chain, Indicator, Next, Rest, Span, Variable
from prml_core.symbolic.expressions.traversal import parts


@lru_cache(maxsize=10_000)
def dimensions(expr: Expr) -> frozenset[Expr]:
    """Return the rows and columns of every part, the length and states of a chain, and a family's size."""
    nodes = [part for part in parts(expr) if isinstance(part, Node)]
    return frozenset(n for node in nodes for n in _own_dimensions(node))


def _own_dimensions(node: Expr) -> tuple[Expr, ...]:
    if isinstance(node, Chain):
        return node.length, node.states
    return (node.members, *node.shape) if isinstance(node, Family) else node.shape


@lru_cache(maxsize=10_000)
def size_symbols(expr: Expr) -> tuple[Symbol, ...]:
    symbols = {symbol for dimension in dimensions(expr) for symbol in dimension.free_symbols}
    return tuple(sorted(symbols & free_variables(expr), key=default_sort_key))


@lru_cache(maxsize=10_000)
def counters(expr: Expr) -> frozenset[Symbol]:
    """Return the symbols, free or bound, that give a size, pick an entry or limit a sum."""
    wholes = {*dimensions(expr), *(margin for part in parts(expr) for margin in _own_margins(part))}
    wholes |= {part.first for part in parts(expr) if isinstance(part, Indexed)}  # N − 2, …, N has a fixed size
    return frozenset(symbol for whole in wholes for symbol in whole.free_symbols)


@lru_cache(maxsize=10_000)
def free_indices(expr: Expr) -> tuple[Symbol, ...]:
    """Return the free symbols, other than sizes, that pick an entry or limit a sum."""
    return tuple(sorted(counters(expr) & free_variables(expr) - set(size_symbols(expr)), key=default_sort_key))


def margins(expr: Basic) -> frozenset[Expr]:
    """Return the quantities that must not be negative if every index is to stay in its range."""
    return frozenset(margin for margin in _margins(expr) if not _always_holds(margin))


@lru_cache(maxsize=10_000)
def margins_of(index: Symbol, expr: Basic, stand_in: Symbol) -> frozenset[Expr]:
    """Return the margins that hold an index, in terms of a stand-in of which nothing was declared."""
    own = (margin.xreplace({index: stand_in}) for margin in _margins(expr) if index in margin.free_symbols)
    return frozenset(margin for margin in own if not _always_holds(margin))


@lru_cache(maxsize=10_000)
def slope_of(margin: Expr, index: Symbol) -> Expr:
    terms = margin.as_coefficients_dict()
    is_linear = all(term == index or index not in term.free_symbols for term in terms)
    return terms.get(index, S.Zero) if is_linear else margin.diff(index)


@lru_cache(maxsize=10_000)
def _always_holds(margin: Expr) -> bool:
    """SymPy sees that M + N − 1 is not negative only once each size is written as one more than a natural number."""
    sizes = (x for x in margin.free_symbols if x.is_integer and x.is_positive)
    shifted = {x: Dummy("n", dummy_index=place, integer=True, nonnegative=True) + 1 for place, x in enumerate(sizes)}
    return bool(margin.xreplace(shifted).is_nonnegative)


@lru_cache(maxsize=10_000)
def _margins(expr: Basic) -> frozenset[Expr]:
    """What was declared of a bound index says nothing of its range, so none is dropped until all are free."""
    if isinstance(expr, Indexed):
        inner = {_least(margin, expr.index, expr.first, expr.last) for margin in _margins(expr.body)}
    else:
        inner = {margin for argument in expr.args for margin in _margins(argument)}
    return frozenset({*inner, *_own_margins(expr)})


def _own_margins(expr: Basic) -> Iterator[Expr]:
    match expr:
        case Structured(structure="orthonormal columns"):
            yield from (*(size - 1 for size in _own_dimensions(expr)), expr.rows - expr.cols)
        case Structured() | Varying() | Zero() | Ones():
            yield from (size - 1 for size in _own_dimensions(expr))
        case Member(family, index):
            yield from _between(index, family.members)
        case Identity(size):
            yield size - 1
        case Chain(_, length):
            yield from (length - 1, expr.states - 1)
        case Indexed(_, first, last):
            yield last - first + 1  # a range may be empty, but may not run backwards
        case Entry(matrix, row, col):
            yield from _between(row, shape(matrix)[0])
            yield from _between(col, shape(matrix)[1])
        case Unit(index, size):
            yield from _between(index, size)
        case Next():
            pass
        case Span(chain, first, last):
            yield from (_between(first, chain.length)[0], last - first + 1, _between(last, chain.length)[1])
        case Variable(chain, position):
            yield from _between(position, chain.length)
        case Indicator(chain, position, state):
            yield from _between(position, chain.length)
            yield from _between(state, chain.states)
        case Rest(chain, positions):
            for position in positions:
                yield from _between(position, chain.length)


@lru_cache(maxsize=10_000)
def _between(index: Expr, size: Expr) -> tuple[Expr, Expr]:
    return index - 1, size - index


@lru_cache(maxsize=10_000)
def _least(margin: Expr, index: Symbol, first: Expr, last: Expr) -> Expr:
    """Return the least value of a margin while an index runs."""
    slope = slope_of(margin, index)
    if not slope.is_Integer:
        raise Unsupported(f"an index must be linear in {index}, with an integer slope")
    return margin.xreplace({index: first if slope > 0 else last})
