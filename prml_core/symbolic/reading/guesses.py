"""Meanings for the symbols that nobody declared. A bold capital is a matrix, and what is transposed is no number."""

from dataclasses import dataclass, field
from typing import Literal

from sympy import Expr, S, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Entry,
    Matrix,
    Minus,
    Negative,
    Notation,
    Plus,
    Quotient,
    Times,
    Unit,
    Varying,
)
from prml_core.symbolic.printing.names import NAME, name_latex
from prml_core.symbolic.reading.sizes import Sizes
from prml_core.symbolic.reading.syntax import BOLD, Call, Mark, Name, Raised, Slot, Tree, grafted, written

Kind = Literal["number", "column", "column or number", "matrix", "matrix or number"]
USUAL_SIZES = {"N", "M", "K"}


@dataclass
class Hints:
    """What one reading of some lines has learnt, so that the next can know it from the start."""

    kinds: dict[Tree, Kind] = field(default_factory=dict)
    families: set[Tree] = field(default_factory=set)  # names and calls that are summed over, with slots for indices
    varying: dict[Tree, Symbol] = field(default_factory=dict)
    met: set[Tree] = field(default_factory=set)
    wholes: set[str] = field(default_factory=set)  # letters that serve as sizes or indices


class Guesses:
    def __init__(self, hints: Hints) -> None:
        self.hints = hints
        self.leaves: dict[Tree, Expr] = {}
        self.spelt: dict[str, Tree] = {}  # for the name of each thing that was guessed, its tree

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
        slots = {letter: Slot(number) for number, letter in enumerate(indices, 1)}
        family = grafted(tree, lambda branch: None if branch is tree else slots.get(branch))
        if summed:
            self.hints.families.add(family)
        guessed = self._member(family, list(indices.values())) if family in self.hints.families else self._leaf(tree)
        self.spelt[guessed.name] = family if family in self.hints.families else tree
        return guessed

    def is_column(self, expr: Expr, kind: Kind) -> None:
        """Note that an expression is used as a column, and so is the last factor of each of its terms."""
        match expr:
            case Plus(left, right) | Minus(left, right):
                self.is_column(left, kind)
                self.is_column(right, kind)
            case Negative(last) | Times(_, last) | Quotient(last):
                self.is_column(last, kind)
            case Symbol() | Matrix() | Notation() if expr.name in self.spelt:
                if self.kind(tree := self.spelt[expr.name]) in ("number", "column or number"):
                    self.hints.kinds[tree] = kind

    def _shape(self, tree: Tree) -> tuple[Expr, Expr]:
        kind = self.kind(tree)
        rows, cols = (Sizes.new(may_be_one=kind.endswith("number")) for _ in range(2))
        return SCALAR if kind == "number" else (rows, S.One) if kind.startswith("column") else (rows, cols)

    def _leaf(self, tree: Tree) -> Expr:
        if tree not in self.leaves:
            rows, cols = self._shape(tree)
            self.leaves[tree] = leaf(tree, rows, cols)
            if tree in self.hints.varying:
                self.leaves[tree] = Varying(name_of(tree), rows, cols, self.hints.varying[tree])
        return self.leaves[tree]

    def _member(self, family: Tree, indices: list[Expr]) -> Expr:
        """A family of numbers is a table, and one of columns is the columns of a matrix."""
        is_number = self.kind(family) in ("number", "matrix or number")
        if self.kind(family) == "matrix" or len(indices) > 1 + is_number:
            raise Unsupported("the checker cannot yet sum over a family of matrices, or one with so many indices")
        if family not in self.leaves:
            rows = Sizes.new() if is_number else self._shape(family)[0]
            cols = S.One if is_number and len(indices) == 1 else Sizes.new()
            whole = grafted(family, lambda branch: Mark(r"\cdot") if isinstance(branch, Slot) else None)
            self.leaves[family] = Matrix(name_of(whole), rows, cols, "general")
        table = self.leaves[family]
        body = Entry(table, *[*indices, 1][:2]) if is_number else table * Unit(indices[0], table.cols)
        return Notation(written(family), body, "", tuple(indices), ())


def name_of(tree: Tree) -> str:
    """Return the checker's name for what a writer typed: a plain one if that prints the same, or else its LaTeX."""
    if isinstance(tree, Name):
        typed = written(Name(tree.stem, "", tree.accent, tree.primes, tree.label, tree.subscripts))
        plain = typed.translate(str.maketrans("", "", "\\{}"))
        if tree.font in ("", BOLD) and NAME.fullmatch(plain) and name_latex(plain) == typed:
            return plain
    return f"${written(tree)}$"


def leaf(tree: Tree, rows: Expr, cols: Expr) -> Expr:
    return Symbol(name_of(tree), real=True) if (rows, cols) == SCALAR else Matrix(name_of(tree), rows, cols, "general")
