"""Meanings for the symbols that nobody declared. A bold capital is a matrix, and what is transposed is no number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from sympy import Expr, S, Symbol

from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import SCALAR, Matrix, Notation, Varying, shape
from prml_core.symbolic.printing.names import NAME, name_latex
from prml_core.symbolic.reading.sizes import Sizes
from prml_core.symbolic.reading.syntax import (
    BOLD,
    DOT,
    Call,
    Name,
    Raised,
    Slot,
    Tree,
    grafted,
    index_letters,
    is_a_probability,
    written,
)

Kind = Literal["number", "column", "column or number", "matrix", "matrix or number"]
USUAL_SIZES, USUAL_INDICES = {"N", "M", "K"}, set("ijklmn")


@dataclass
class Hints:
    """What one reading of some lines has learnt, so that the next can know it from the start."""

    kinds: dict[Tree, Kind] = field(default_factory=dict)
    families: set[Tree] = field(default_factory=set)  # names that are summed over, with slots for indices
    varying: dict[Tree, Symbol] = field(default_factory=dict)
    definite: set[Tree] = field(default_factory=set)  # matrices that serve as covariances
    met: set[Tree] = field(default_factory=set)
    wholes: set[str] = field(default_factory=set)  # letters that serve as sizes or indices


class Guesses:
    def __init__(self, hints: Hints) -> None:
        self.hints = hints
        self.leaves: dict[Tree, Expr] = {}
        self.keys: dict[Tree, Tree] = {}  # for each name that was guessed, its key among the leaves
        self.values: dict[Tree, Expr] = {}  # and what was made of it
        self._spelt: dict[tuple[type, str], Tree] = {}  # the key of each thing that was made

    def kind(self, tree: Tree) -> Kind:
        head = tree.head if isinstance(tree, Call) else tree
        name = head.base if isinstance(head, Raised) else head
        assert isinstance(name, Name)
        is_capital = name.stem.lstrip("\\")[0].isupper()
        if name.font == BOLD:
            return "matrix" if is_capital else "column"
        is_number = not is_capital or name.font or name.stem in USUAL_SIZES or isinstance(tree, Call)
        return self.hints.kinds.get(tree, "number" if is_number else "matrix or number")

    def guess(self, tree: Tree, indices: dict[Tree, Expr], summed: bool) -> Expr:
        """Return a symbol for a name or a call, or a member of a family if some line sums over its indices."""
        family = with_slots(tree, list(indices))
        if summed:
            self.hints.families.add(family)
        if family in self.hints.families:
            return self._noted(tree, family, self._member(family, list(indices.values())))
        if isinstance(tree, Name) and self.kind(tree) != "number" and replace(tree, font=BOLD) in self.hints.met:
            return self._noted(tree, key := replace(tree, font=BOLD), self._leaf(key))  # the bold was left off
        return self._noted(tree, tree, self._leaf(tree))

    def applied(self, call: Call, arguments: Sequence[Expr], index: Callable[[Tree], Expr]) -> Expr:
        """Return any function at these arguments. An index on its name, as in ψⱼ(x), is one argument more."""
        letters = [x for x in index_letters(call.head) if x.stem in USUAL_INDICES]
        slots = iter(map(Slot, range(len(letters) + 1, len(letters) + len(arguments) + 1)))
        items, given = (tuple(next(slots) for _ in x) for x in (call.arguments.items, call.arguments.given))
        key = Call(with_slots(call.head, letters), replace(call.arguments, items=items, given=given))
        is_plain = not (letters or given or is_a_probability(call)) and call.arguments.opening == "("
        if key not in self.leaves:
            is_positive = is_a_probability(call) or call.head == Name(r"\Gamma")
            name, structure = name_of(key.head if is_plain else _dotted(key)), "positive" if is_positive else "general"
            self.leaves[key] = nodes.Function(name, *self._shape(key), structure, "ordered")
        value = self.leaves[key](*map(index, letters), *arguments)
        return self._noted(call, key, value if is_plain else Notation(written(key), value, "", value.arguments, ()))

    def is_column(self, expr: Expr, kind: Kind) -> None:
        """Note that an expression is used as a column, and so is the last factor of each of its terms."""
        match expr:
            case nodes.Plus(left, right) | nodes.Minus(left, right):
                self.is_column(left, kind)
                self.is_column(right, kind)
            case nodes.Negative(last) | nodes.Times(_, last) | nodes.Quotient(last) | nodes.Average(_, last):
                self.is_column(last, kind)
            case _ if (key := self._spelt.get(_label(expr))) and self.kind(key) in ("number", "column or number"):
                self.hints.kinds[key] = kind

    def is_a_covariance(self, expr: Expr) -> None:
        """Note that a matrix is positive definite, since it, its inverse or a multiple is a Gaussian's covariance."""
        match expr:
            case nodes.Inverse(operand) | nodes.Quotient(operand):
                self.is_a_covariance(operand)
            case nodes.Times(factor, operand) if shape(factor) == SCALAR:
                self.is_a_covariance(operand)
            case Matrix() | nodes.Member() if key := self._spelt.get(_label(expr)):
                self.hints.definite.add(key)

    def _noted(self, tree: Tree, key: Tree, value: Expr) -> Expr:
        self.keys[tree] = self._spelt[_label(value)] = key
        self.values[tree] = value
        return value

    def _shape(self, tree: Tree) -> tuple[Expr, Expr]:
        kind = self.kind(tree)
        rows, cols = (Sizes.new(may_be_one=kind.endswith("number")) for _ in range(2))
        if tree in self.hints.definite:
            return rows, rows
        return SCALAR if kind == "number" else (rows, S.One) if kind.startswith("column") else (rows, cols)

    def _structure(self, tree: Tree) -> str:
        return "positive definite" if tree in self.hints.definite else "general"

    def _matrix(self, tree: Tree, rows: Expr, cols: Expr) -> Expr:
        if tree in self.hints.varying:
            return Varying(name_of(_dotted(tree)), rows, cols, self.hints.varying[tree])
        if (rows, cols) == SCALAR:
            return Symbol(name_of(tree), real=True)
        return Matrix(name_of(_dotted(tree)), rows, cols, self._structure(tree) if rows == cols else "general")

    def _leaf(self, tree: Tree) -> Expr:
        if tree not in self.leaves:
            self.leaves[tree] = self._matrix(tree, *self._shape(tree))
        return self.leaves[tree]

    def _member(self, family: Tree, indices: list[Expr]) -> Expr:
        """A family of numbers is a table. One of columns that vary is the columns of a matrix that does."""
        kind = self.kind(family)
        is_number = kind in ("number", "matrix or number")
        is_table = is_number or (family in self.hints.varying and kind != "matrix")
        if len(indices) > 1 + is_number or (family in self.hints.varying and not is_table):
            raise Unsupported("the checker has no family with so many indices, and none of matrices that vary")
        is_plain = isinstance(family, Name) and family.subscripts == (Slot(1),)
        if family not in self.leaves and is_table:
            rows = Sizes.new() if is_number else self._shape(family)[0]
            self.leaves[family] = self._matrix(family, rows, S.One if is_number and len(indices) == 1 else Sizes.new())
        elif family not in self.leaves:
            name = name_of(family.base if isinstance(family, Name) and is_plain else _dotted(family))
            self.leaves[family] = nodes.Family(name, Sizes.new(), *self._shape(family), self._structure(family))
        whole = self.leaves[family]
        if is_table:
            body = nodes.Entry(whole, *[*indices, 1][:2]) if is_number else whole * nodes.Unit(indices[0], whole.cols)
        else:
            body = whole[indices[0]]
        return body if is_plain and not is_table else Notation(written(family), body, "", tuple(indices), ())


def with_slots(name: Tree, replaced: Sequence[Tree]) -> Tree:
    slots = {tree: Slot(number) for number, tree in enumerate(replaced, 1)}
    return grafted(name, lambda branch: None if branch is name else slots.get(branch))


def name_of(tree: Tree) -> str:
    """Return the checker's name for what a writer typed: a plain one if that prints the same, or else its LaTeX."""
    if isinstance(tree, Name):
        typed = written(replace(tree, font=""))
        plain = typed.translate(str.maketrans("", "", "\\{}"))
        if tree.font in ("", BOLD) and NAME.fullmatch(plain) and name_latex(plain) == typed:
            return plain
    return f"${written(tree)}$"


def _dotted(tree: Tree) -> Tree:
    return grafted(tree, lambda branch: DOT if isinstance(branch, Slot) else None)


def _label(expr: Expr) -> tuple[type, str]:
    """Return what identifies a guess even after its sizes are settled."""
    owner = expr.args[0] if isinstance(expr, nodes.Member | nodes.Applied) else expr
    return type(expr), getattr(owner, "name", "")
