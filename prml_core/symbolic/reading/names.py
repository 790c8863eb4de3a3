"""What a name stands for: what the context says, an entry of something known, or else a guess."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import sympy
from sympy import Expr, Integer, Symbol, Tuple

from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import SCALAR, shape, substitute
from prml_core.symbolic.reading.context import Context, Sense
from prml_core.symbolic.reading.guesses import Guesses, Hints
from prml_core.symbolic.reading.probabilities import Probabilities
from prml_core.symbolic.reading.sizes import Sizes
from prml_core.symbolic.reading.syntax import (
    BOLD,
    UPRIGHT,
    Brackets,
    Factors,
    Infix,
    Name,
    Number,
    Prefix,
    Tree,
    branches,
    described,
)


class Names(ABC):
    def __init__(self, context: Context, hints: Hints) -> None:
        self.context, self.hints = context, hints
        self.sizes, self.guesses, self.probabilities = Sizes(), Guesses(hints), Probabilities(context, self.index)
        self.bound: list[str] = []  # the indices of the enclosing sums
        self.ranges: dict[str, Expr] = {}  # for each index of a sum without limits
        self.used: list[tuple[Tree, Sense | None]] = []  # each name that was met, with its sense if it has one

    @abstractmethod
    def value(self, tree: Tree) -> Expr: ...

    def known(self, tree: Tree) -> Expr | None:
        """Return what the context says that a tree means."""
        if isinstance(tree, Number | Infix | Factors) or (
            isinstance(tree, Name) and tree.is_letter and tree.stem in self.bound
        ):
            return None
        fits = []
        for sense, slots in self.context.candidates(tree):
            values: dict[Expr, Expr] = {}
            if all(self.fills(sense.meaning.shown[number - 1], filling, values) for number, filling in slots.items()):
                fits.append((sense, {old: new for old, new in values.items() if old != new}))
                if not any(isinstance(old, nodes.Matrix) for old in fits[-1][1]):  # E(m_N) beats E(w) at w = m_N
                    break
        for sense, values in sorted(fits, key=lambda fit: any(isinstance(old, nodes.Matrix) for old in fit[1]))[:1]:
            self.used.append((tree, sense))
            return self.sizes.settled(substitute(sense.meaning, values))
        return None

    def fills(self, shown: Expr, tree: Tree, values: dict[Expr, Expr]) -> bool:
        """Say whether a tree can stand where a notation shows an expression, and note the values that make it so."""
        used = len(self.used)
        with suppress(ValueError, TypeError):
            value = self.index(tree) if is_index(shown) else self.probabilities.variable(tree) or self.value(tree)
            if isinstance(shown, nodes.Matrix | Symbol) and not is_index(shown):
                value = self.sizes.fitted(value, shape(shown))
                if shape(value) == shape(shown) and values.setdefault(shown, value) == value:
                    return True
            elif _unified(shown, value, values):
                return True
        del self.used[used:]
        return False

    def index(self, tree: Tree) -> Expr:
        """Return a size or an index, which is plain SymPy."""
        match tree:
            case Number(digits) if digits.isdigit():
                return Integer(digits)
            case Name(stem) if tree.is_letter:
                self.hints.wholes.add(stem)
                senses = (sense.meaning for sense, _ in self.context.candidates(tree))
                if (known := next(filter(is_index, senses), None)) is not None:
                    return known
                if stem.islower():
                    return Symbol(stem.lstrip("\\"), integer=True)
                self.used.append((tree, None))
                return Symbol(stem.lstrip("\\"), integer=True, positive=True)
            case Infix("+" | "-" as sign, left, right):
                return self.index(left) + (1 if sign == "+" else -1) * self.index(right)
            case Prefix("-", operand):
                return -self.index(operand)
            case Factors(factors):
                return sympy.Mul(*map(self.index, factors))
            case Brackets("(", [inside], ()):
                return self.index(inside)
        raise Unsupported(f"the checker cannot yet take {described(tree)} for an index or a limit")

    def name(self, name: Name) -> Expr:
        if name.is_letter and name.stem in self.hints.wholes:
            self.used += [] if name.stem in self.bound else [(name, None)]
            return self.index(name)
        if name.stem in self.bound:
            raise Unsupported(f"the checker cannot yet sum over the values of {name.stem}")
        if isinstance(z := self.probabilities.variable(name), nodes.Indicator):
            return z
        if name.font == UPRIGHT and len(name.stem) > 3 and name.stem[0] != "\\":
            raise Unsupported("words stand where a symbol should")
        if name.subscripts and (entry := self.entry_of_name(name)) is not None:
            return entry
        match replace(name, font="") if name.font in (BOLD, UPRIGHT, r"\mathbb") else name:
            case Name(r"\pi" | "e" as stem, "", "", "", (), ()) if name.font != BOLD:
                return sympy.E if stem == "e" else sympy.pi
            case Name("I", "", "", "", (), [] | [_] as size):
                return nodes.Identity(self.index(size[0]) if size else Sizes.new())
            case Name("e", "", "", "", (), [index]) if name.font == BOLD:
                return nodes.Unit(self.index(index), self.range_of(index))
            case Name(r"\delta" | "I", "", "", "", (), [row, col]):
                return nodes.Identity(self.range_of(row))[self.index(row), self.index(col)]
        return self.guess(name)

    def range_of(self, index: Tree) -> Expr:
        return self.ranges.setdefault(index.stem, Sizes.new()) if isinstance(index, Name) else Sizes.new()

    def entry_of_name(self, name: Name) -> Expr | None:
        """A plain mᵢ is an entry of m. A bold one may be something else, and m₀ and m_N are."""
        used = len(self.used)
        with suppress(ValueError):
            whole = self.whole(name) if Number("0") not in name.subscripts else None
            entry = self.entry(whole, name.subscripts) if whole is not None and shape(whole) != SCALAR else None
            if entry is not None and all(map(_picks, entry.args[1:], shape(whole))):
                self.used += [(name, None)] if name.font == BOLD else []
                return entry
        del self.used[used:]
        return None

    def whole(self, name: Name) -> Expr | None:
        """Return the vector or matrix with a name's letter, if the context or these lines have one."""
        bold = replace(name.base, font=BOLD)
        if (known := self.known(bold)) is not None or name.font == BOLD:
            return known
        met = (x for x in (bold, name.base) if x in self.hints.met and self.guesses.kind(x) != "number")
        return next(map(self.guess, met), None)

    def entry(self, matrix: Expr, subscripts: Sequence[Tree]) -> Expr | None:
        match subscripts:
            case [Number(digits)] if len(digits) == 2 and 1 not in shape(matrix):
                subscripts = [Number(digit) for digit in digits]
        indices = tuple(map(self.index, subscripts))
        if len(indices) == 1 and 1 in shape(matrix):
            return nodes.Entry(matrix, *((indices[0], 1) if shape(matrix)[1] == 1 else (1, indices[0])))
        return nodes.Entry(matrix, *indices) if len(indices) == 2 and 1 not in shape(matrix) else None

    def guess(self, tree: Tree, *, varies: bool = False) -> Expr:
        lowered = {y for x in branches(tree) if isinstance(x, Name) for y in branches(x.subscripts + x.label)}
        letters = [x for x in branches(tree) if isinstance(x, Name) and x.is_letter and x is not tree]
        indices = [
            x for x in letters if x.stem in self.bound or (x in lowered and len(x.stem) == 1 and x.stem.islower())
        ]
        summed = any(x.stem in self.bound for x in indices) or (varies and bool(indices))
        self.used.append((tree, None))
        self.hints.met.add(tree)
        symbols: dict[Tree, Expr] = {x: Symbol(x.stem.lstrip("\\"), integer=True) for x in indices}
        return self.sizes.settled(self.guesses.guess(tree, symbols, summed))


def is_index(expr: Expr) -> bool:
    return not isinstance(expr, nodes.Node) and bool(expr.is_integer)


def _picks(index: Expr, size: Expr) -> bool:
    return index == size or not any(symbol.name.isupper() for symbol in index.free_symbols)


def _unified(shown: Expr, value: Expr, values: dict[Expr, Expr]) -> bool:
    """Say whether two expressions differ only in their indices, and note what each index must be."""
    if is_index(shown) and is_index(value):
        match [x for x in shown.free_symbols if not x.name.isupper()]:
            case [index] if (shown - index).is_Integer:
                return values.setdefault(index, value - (shown - index)) == value - (shown - index)
    if isinstance(shown, nodes.Notation) and isinstance(value, nodes.Notation) and shown.name == value.name:
        return _unified(Tuple(*shown.shown), Tuple(*value.shown), values)
    if type(shown) is not type(value) or not shown.args or isinstance(shown, nodes.Unknown | nodes.Named):
        return shown == value
    return len(shown.args) == len(value.args) and all(map(_unified, shown.args, value.args, [values] * len(shown.args)))
