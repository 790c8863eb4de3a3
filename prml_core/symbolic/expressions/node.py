"""The base of every expression, and the arithmetic that Python's operators build.

SymPy reorders and simplifies as it builds. These nodes never do, so a line prints as it was written.
Their leaves are ordinary SymPy symbols and integers. A 1×1 matrix and a scalar are the same thing.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache, reduce, singledispatch
from numbers import Integral, Real
from threading import RLock
from types import UnionType
from typing import Annotated, Any, ClassVar, cast, dataclass_transform, get_args
from weakref import WeakValueDictionary

from sympy import Atom, Basic, Dummy, Expr, Pow, S, Symbol, Tuple, sympify
from sympy.core.symbol import Str

from prml_core.symbolic.errors import ShapeError, Unsupported
from prml_core.symbolic.expressions.binding import free_variables, substitute

Index = Annotated[Expr, "a size or an index, which stays a plain SymPy expression"]
Shape = tuple[Index, Index]
SCALAR: Shape = (S.One, S.One)
MAX_INDEX_POWER = 32
WANTED = {
    str: ((str, Str), "a string"),
    Symbol: (Symbol, "a SymPy symbol"),
    Basic: ((Basic, Real), "an expression"),
    Index: ((Expr, Integral), "a whole number or a SymPy symbol for a size or an index"),
}
PRINTERS: dict[str, Callable[[Expr], str]] = {}  # `printing` enters "text" and "latex"
_IN_USE: WeakValueDictionary[tuple, Node] = WeakValueDictionary()
_BUILDING = RLock()


@singledispatch
def as_expression(value: Any) -> Expr:
    """Return a number or an ordinary SymPy expression as a tree of nodes. `conversion` holds the cases."""
    raise TypeError(f"expected a number or a SymPy expression, not {type(value).__name__}")


def shape(expr: Expr) -> Shape:
    return expr.shape if isinstance(expr, Node) else SCALAR


def describe_shape(expr: Expr) -> str:
    rows, cols = shape(expr)
    return f"{expr} is " + ("a scalar" if shape(expr) == SCALAR else f"{rows}×{cols}")


def common_shape(action: str, left: Expr, right: Expr) -> Shape:
    if shape(left) != shape(right):
        raise mismatch(action, left, right)
    return shape(left)


def mismatch(action: str, left: Expr, right: Expr) -> ShapeError:
    sizes = {symbol for size in shape(left) + shape(right) for symbol in size.free_symbols}
    message = f"cannot {action}: {describe_shape(left)}, but {describe_shape(right)}"
    if len(set(map(str, sizes))) < len(sizes):
        message += "; two sizes share a name, but were declared with different assumptions"
    elif S.Zero in (left, right):
        message += "; a matrix of zeros is written zeros(rows, cols)"
    return ShapeError(message)


def square_shape(role: str, expr: Expr) -> Shape:
    rows, cols = shape(expr)
    if rows != cols:
        raise ShapeError(f"{role} must be square, but {describe_shape(expr)}")
    return rows, cols


def scalar_shape(role: str, expr: Expr) -> Shape:
    if shape(expr) != SCALAR:
        raise ShapeError(f"{role} must be a scalar, but {describe_shape(expr)}")
    return SCALAR


def _as_argument(field: Any, annotation: Any = None) -> Basic:
    if annotation is Expr:
        return field if isinstance(field, Node) else (_as_leaf if isinstance(field, Atom) else as_expression)(field)
    if annotation is Index and isinstance(field, Expr):
        return _as_index(field)
    if annotation in WANTED and not isinstance(field, WANTED[annotation][0]):
        raise TypeError(f"expected {WANTED[annotation][1]}, not {field!r}")
    kinds = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    if isinstance(kinds[0], type) and issubclass(kinds[0], Node) and not isinstance(field, kinds):
        raise TypeError(f"expected {' or '.join(kind.__name__ for kind in kinds)}, not {field!r}")
    if annotation == Index:
        return _as_index(sympify(field, strict=True))
    if isinstance(field, str):
        return Str(field)
    if isinstance(field, tuple | Tuple):
        return Tuple(*(_as_argument(x, next(iter(get_args(annotation)), None)) for x in field))
    return sympify(field, strict=True)


_as_leaf = lru_cache(maxsize=1_000)(as_expression)


@lru_cache(maxsize=1_000)
def _as_index(index: Expr) -> Expr:
    if index.is_infinite:
        raise Unsupported("the checker has no rule for infinite sums or sizes; use a symbol for the limit")
    if any(power.exp.is_Number and power.exp > MAX_INDEX_POWER for power in index.atoms(Pow)):
        raise Unsupported(f"a size or an index holds a power above {MAX_INDEX_POWER}")
    wholes = {x: Dummy(integer=True) for x in index.free_symbols if x.is_integer is None}
    if index.has(Node) or not index.xreplace(wholes).is_integer:
        raise Unsupported(f"a size or an index must be a whole number for all values of its symbols, unlike {index}")
    return index


def _as_field(argument: Basic) -> Any:
    if isinstance(argument, Str):
        return argument.name
    return tuple(map(_as_field, argument)) if isinstance(argument, Tuple) else argument


@lru_cache(maxsize=50_000)
def _built(kind: Any, *arguments: Basic) -> Node:
    """Equal nodes are one object, so that they are hashed and compared by their address."""
    node = Basic.__new__(kind, *arguments)
    vars(node).update(zip(kind._fields, map(_as_field, arguments), strict=True))
    node.shape = node.checked_shape()
    with _BUILDING:
        return _IN_USE.setdefault((kind, arguments), node)


@dataclass_transform(eq_default=False)
class Node(Expr):
    """An inert, shape-checked SymPy expression.

    A subclass lists its fields as a dataclass does. Those annotated `Expr` are converted to nodes.
    """

    _fields: ClassVar[dict[str, Any]]
    _op_priority = 100.0  # in `symbol * node`, the node builds the product
    is_commutative = False
    is_number = False
    __iter__ = None  # indexing gives an entry; a node is no sequence

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if fields := inspect.get_annotations(cls, eval_str=True):
            cls._fields, cls.__match_args__ = fields, tuple(fields)  # type: ignore[misc]

    def __new__(cls, *fields: Any) -> Any:
        if len(fields) != len(cls._fields):
            raise TypeError(f"{cls.__name__} takes ({', '.join(cls._fields)}), but got {fields}")
        return _built(cast(Hashable, cls), *map(_as_argument, fields, cls._fields.values()))

    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__

    def checked_shape(self) -> Shape:
        """Return the shape, or raise a ShapeError if the fields do not fit together."""
        return SCALAR

    @property
    def free_symbols(self) -> set[Symbol]:
        return {variable for variable in free_variables(self) if variable.is_Symbol}

    def subs(self, old: Any, new: Any = None, *, simultaneous: bool = False) -> Expr:
        """Substitute as SymPy does: one pair, or a mapping or a list of pairs. No bound variable is captured."""
        pairs = [(old, new)] if new is not None else old.items() if hasattr(old, "items") else old
        rounds = [dict(pairs)] if simultaneous else [{old: new} for old, new in pairs]
        return reduce(substitute, rounds, self)

    def _eval_subs(self, old: Expr, new: Expr) -> Expr:
        return substitute(self, {old: new})

    def as_coefficient(self, expr: Expr) -> None:
        """Tell `sympy.log` that nothing factors out."""

    def __add__(self, other: Any) -> Node:
        return Plus(self, other)

    def __radd__(self, other: Any) -> Node:
        return Plus(other, self)

    def __sub__(self, other: Any) -> Node:
        return Minus(self, other)

    def __rsub__(self, other: Any) -> Node:
        return Minus(other, self)

    def __mul__(self, other: Any) -> Node:
        return Times(self, other)

    def __rmul__(self, other: Any) -> Node:
        return Times(other, self)

    __matmul__, __rmatmul__ = __mul__, __rmul__

    def __truediv__(self, other: Any) -> Node:
        return Quotient(self, other)

    def __rtruediv__(self, other: Any) -> Node:
        return Quotient(other, self)

    def __pow__(self, other: Any) -> Node:
        if other == -1:
            return Inverse(self)
        if self.shape != SCALAR and isinstance(other, Integral) and int(other) < 0:
            return Inverse(Power(self, -other))
        return Power(self, other)

    def __rpow__(self, other: Any) -> Node:
        return Power(other, self)

    def __neg__(self) -> Node:
        return Negative(self)

    def __getitem__(self, index: Any) -> Node:
        if isinstance(index, tuple):
            return Entry(self, *index)
        if 1 not in self.shape:
            raise ShapeError(f"an entry needs two indices: {describe_shape(self)}")
        return Entry(self, index, 1) if self.shape[1] == 1 else Entry(self, 1, index)

    @property
    def T(self) -> Node:
        return Transpose(self)

    @property
    def I(self) -> Node:
        return Inverse(self)

    def _sympystr(self, printer: Any) -> str:
        return PRINTERS["text"](self)

    def _latex(self, printer: Any) -> str:
        return PRINTERS["latex"](self)


class Plus(Node):
    left: Expr
    right: Expr

    def checked_shape(self) -> Shape:
        return common_shape("add", self.left, self.right)


class Minus(Node):
    left: Expr
    right: Expr

    def checked_shape(self) -> Shape:
        return common_shape("subtract", self.left, self.right)


class Negative(Node):
    operand: Expr

    def checked_shape(self) -> Shape:
        return shape(self.operand)


class Times(Node):
    """A matrix product, or a multiple if either side is a scalar."""

    left: Expr
    right: Expr

    def checked_shape(self) -> Shape:
        left, right = shape(self.left), shape(self.right)
        if SCALAR in (left, right):
            return right if left == SCALAR else left
        if left[1] != right[0]:
            raise mismatch("multiply", self.left, self.right)
        return left[0], right[1]


class Quotient(Node):
    numerator: Expr
    denominator: Expr

    def checked_shape(self) -> Shape:
        scalar_shape("a denominator", self.denominator)
        return shape(self.numerator)


class Power(Node):
    """Any power of a scalar, or a natural power of a matrix."""

    base: Expr
    exponent: Expr

    def checked_shape(self) -> Shape:
        scalar_shape("an exponent", self.exponent)
        if self.exponent.is_Integer:
            return square_shape("the base of a power", self.base)
        if shape(self.base) == SCALAR:
            return SCALAR
        raise ShapeError(f"the base of the power {self.exponent} must be a scalar, but {describe_shape(self.base)}")


class Inverse(Node):
    operand: Expr

    def checked_shape(self) -> Shape:
        return square_shape("a matrix to invert", self.operand)


class Transpose(Node):
    operand: Expr

    def checked_shape(self) -> Shape:
        rows, cols = shape(self.operand)
        return cols, rows


class Entry(Node):
    """One entry of a matrix. Indices count from 1, as in PRML."""

    matrix: Expr
    row: Index
    col: Index


def factors(expr: Expr) -> Iterator[Expr]:
    """Yield the factors of a product written from left to right. One that was bracketed stays whole."""
    if isinstance(expr, Times):
        yield from factors(expr.left)
        yield expr.right
    else:
        yield expr
