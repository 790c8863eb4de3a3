"""What a name stands for: what the context says, an entry of something known, or else a guess."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import sympy
from sympy import Expr, Integer, Symbol, Tuple

from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import SCALAR, margins, shape, substitute
from prml_core.symbolic.printing import latex_to_text
from prml_core.symbolic.reading.context import Context, Formula, Sense, font, slots_of
from prml_core.symbolic.reading.definitions import defined, parameters
from prml_core.symbolic.reading.guesses import USUAL_INDICES, Guesses, Hints, with_slots
from prml_core.symbolic.reading.probabilities import Probabilities
from prml_core.symbolic.reading.sizes import Sizes
from prml_core.symbolic.reading.syntax import (
    BOLD,
    UPRIGHT,
    Brackets,
    Call,
    Factors,
    Infix,
    Name,
    Number,
    Prefix,
    Slot,
    Tree,
    branches,
    described,
    index_letters,
    written,
)


class Names(ABC):
    def __init__(self, context: Context, hints: Hints) -> None:
        self.context, self.hints = context, hints
        self.sizes, self.guesses, self.probabilities = Sizes(), Guesses(hints), Probabilities(context, self.index)
        self.bound: list[str] = []  # the indices of the enclosing sums
        self.ranges: dict[str, Expr] = {}  # for each index of a sum without limits
        self.used: list[tuple[Tree, Sense | None]] = []  # each name that was met, with its sense if it has one
        self.expansions: dict[Formula, tuple[Sense, list] | None] = {}  # each with the names in its body

    @abstractmethod
    def value(self, tree: Tree) -> Expr: ...

    def alike(self, left: Expr, right: Expr) -> list[Expr]:
        """Give two terms one shape if they can have it. A bare 0 takes that of the other."""
        left, right = self.sizes.matched(left, right)
        for term, other in ((left, right), (right, left)):
            if shape(term) == SCALAR and shape(other) != SCALAR and shape(other)[1] == 1:
                self.guesses.is_column(term, "column or number")
        return [
            nodes.Zero(*shape(y)) if x == 0 and shape(y) != SCALAR else x for x, y in ((left, right), (right, left))
        ]

    def scalar(self, tree: Tree) -> Expr:
        return self.sizes.fitted(self.value(tree), SCALAR)

    def candidates(self, tree: Tree) -> Iterator[tuple[Sense, dict[int, Tree]]]:
        """Yield each sense that fits, with what fills its slots: first those of formulas, then the context's."""
        for formula in self.context.formulas:
            if not _may_be(formula.name, tree):
                continue
            if (expansion := self.expansion(formula)) is None:
                return  # the writer does not mean the context's
            if (slots := slots_of(expansion[0].pattern, tree)) is not None:
                yield expansion[0], slots
        yield from self.context.candidates(tree)

    def expansion(self, formula: Formula) -> tuple[Sense, list] | None:
        """Read a formula's body, once. While that goes on, and if it fails, its name has no sense."""
        if formula not in self.expansions:
            self.expansions[formula] = None
            outer, self.used = (self.used, self.bound), []
            self.bound = [x.stem for x in index_letters(formula.name) if x.stem in USUAL_INDICES]
            with suppress(ValueError, TypeError):
                arguments = {x: self.value(x) for x in parameters(formula.name)}
                body = self.sizes.settled(self.value(formula.body))
                # Another w cannot be put in for w if the body speaks of it in a way that was not understood.
                unclear = {x.stem for x, sense in self.used if not sense and isinstance(x, Name) and x not in arguments}
                free = {x: self.sizes.settled(value) for x, value in arguments.items() if x.stem not in unclear}
                self.expansions[formula] = defined(formula.name, body, formula.doubt, free), self.used
            self.used, self.bound = outer
        return self.expansions[formula]

    def known(self, tree: Tree) -> Expr | None:
        """Return what the context says that a tree means."""
        if isinstance(tree, Number | Infix | Factors) or (
            isinstance(tree, Name) and tree.is_letter and tree.stem in self.bound
        ):
            return None
        fits = []
        for sense, slots in self.candidates(tree):
            values: dict[Expr, Expr] = {}
            shown = self.sizes.all_settled(*sense.shown)
            if all(self.fills(shown[n - 1], x, values) for n, x in slots.items()) and self.admits(sense, tree, values):
                fits.append((sense, {old: new for old, new in values.items() if old != new}))
                if not any(isinstance(old, nodes.Matrix) for old in fits[-1][1]):  # E(m_N) beats E(w) at w = m_N
                    break
        for sense, values in sorted(fits, key=lambda fit: any(isinstance(old, nodes.Matrix) for old in fit[1]))[:1]:
            self.used.append((tree, sense))
            self.used += [name for x in self.expansions.values() if x and x[0] is sense for name in x[1]]
            if isinstance(sense.meaning, nodes.Function) and isinstance(tree, Call):
                arguments = [self.value(x) for x in (*tree.arguments.items, *tree.arguments.given)]
                if sense.meaning.order == "exchangeable":
                    arguments = [self.sizes.fitted(x, shape(y)) for x in arguments for y in arguments[:1]]
                return sense.meaning(*self.sizes.all_settled(*arguments))
            settled = dict(zip(self.sizes.all_settled(*values), self.sizes.all_settled(*values.values()), strict=True))
            return self.sizes.settled(substitute(self.sizes.settled(sense.meaning), settled))
        return None

    def admits(self, sense: Sense, tree: Tree, values: dict[Expr, Expr]) -> bool:
        """x₀ and x_{N+1} are no members of x₁ … x_N, and a plain xᵢ is rather an entry of x, if there is an x."""
        if isinstance(sense.meaning, nodes.Function) and isinstance(tree, Call):
            return font(tree) == font(sense.pattern) or not any(self.candidates(tree.head))
        replaced = (old for old, new in values.items() if old != new)
        if not all(_is_an_argument(old, self.sizes.settled(sense.meaning)) for old in replaced):
            return False
        if not sense.indices:
            return tree != Name(r"\pi") or font(sense.pattern) != BOLD  # beside the weights π, a plain π is the number
        if font(tree) != font(sense.pattern) and isinstance(tree, Name) and self.whole(tree) is not None:
            return False
        capitals = {x for value in values.values() for x in value.free_symbols if x.name.isupper()}
        is_outside = any(margin.is_negative for margin in margins(substitute(sense.meaning, values)))
        return capitals <= sense.meaning.free_symbols and not is_outside

    def fills(self, shown: Expr, tree: Tree, values: dict[Expr, Expr]) -> bool:
        """Say whether a tree can stand where a notation shows an expression, and note the values that make it so."""
        used = len(self.used)
        with suppress(ValueError, TypeError):
            value = self.index(tree) if is_index(shown) else self.probabilities.variable(tree) or self.value(tree)
            if isinstance(shown, nodes.Matrix | Symbol) and not is_index(shown):
                if shape(value) == SCALAR and shape(shown) != SCALAR:
                    self.guesses.is_column(value, "column or number")
                value, shown = self.sizes.matched(value, shown)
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
                is_known = any(is_index(sense.meaning) for sense, _ in self.context.candidates(tree))
                self.used += [] if is_known or stem.islower() else [(tree, None)]
                return self.counter(tree)
            case Infix("+" | "-" as sign, left, right):
                return self.index(left) + (1 if sign == "+" else -1) * self.index(right)
            case Prefix("-", operand):
                return -self.index(operand)
            case Factors(factors):
                return sympy.Mul(*map(self.index, factors))
            case Brackets("(", [inside], ()):
                return self.index(inside)
        raise Unsupported(f"the checker cannot yet take {described(tree)} for an index or a limit")

    def counter(self, letter: Name) -> Expr:
        """Return the context's symbol for a size or an index, or else a new one."""
        senses = (sense.meaning for sense, _ in self.context.candidates(letter))
        facts = {} if letter.stem.islower() else {"positive": True}
        return next(filter(is_index, senses), Symbol(letter.stem.lstrip("\\"), integer=True, **facts))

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
        if (row := self.row_of_a_capital(name)) is not None:
            return row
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
            for whole, subscripts in self.wholes(name) if Number("0") not in name.subscripts else ():
                entry = self.entry(whole, subscripts) if whole is not None and shape(whole) != SCALAR else None
                if entry is not None and all(map(_picks, entry.args[1:], shape(whole))):
                    self.used += [(name, None)] if name.font == BOLD else []
                    return entry
                del self.used[used:]
        del self.used[used:]
        return None

    def wholes(self, name: Name) -> Iterator[tuple[Expr | None, Sequence[Tree]]]:
        """Yield each thing of which x_ni may be an entry, with the indices that are left: x, xₙ, and as a guess X."""
        yield self.whole(name), name.subscripts
        if len(name.subscripts) in (2, 3) and name.font != BOLD:
            member = replace(name, font=BOLD, subscripts=name.subscripts[:1])
            yield self.guess(member) if member in self.hints.met else self.known(member), name.subscripts[1:]
            if len(name.subscripts) == 2 and (capital := self.capital(name)) is not None:
                self.is_assumed(name, capital, f"was taken to hold the entries {_plain(name)}")
                yield capital, name.subscripts

    def capital(self, name: Name) -> Expr | None:
        """Return the matrix whose letter is the capital of a name's, if the context or these lines have one."""
        stem = name.stem.title()
        whole = self.whole(replace(name, stem=stem, font="")) if stem != name.stem else None
        return whole if whole is not None and 1 not in shape(whole) else None

    def row_of_a_capital(self, tree: Tree) -> Expr | None:
        """PRML stacks the data points in rows: xₙ is a row of X, and φ(xₙ) one of Φ."""
        match tree:
            case Name(subscripts=[Name("n" | "m") as index]) as name if index.is_letter:
                key = with_slots(tree, [index])
            case Call(Name(subscripts=()) as name, Brackets("(", [Name(subscripts=[Name() as index])], ())):
                key = Call(name, Brackets("(", (Slot(1),)))
            case _:
                return None
        used = len(self.used)
        is_column = self.guesses.kind(key).startswith("column") and index in index_letters(tree)
        if is_column and (capital := self.capital(name)) is not None:
            self.is_assumed(tree, capital, f"was taken to have the rows {_plain(tree)}")
            row = capital.T * nodes.Unit(self.index(index), shape(capital)[0])
            return nodes.Notation(written(with_slots(tree, [index])), row, "", (self.index(index),), ())
        del self.used[used:]
        return None

    def is_assumed(self, tree: Tree, meaning: Expr, doubt: str) -> None:
        """Note a guess that ties a name to something else, of which the writer should be told."""
        self.used += [(tree, None), (tree, Sense(tree, meaning, doubt))]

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
        letters = [x for x in branches(tree) if isinstance(x, Name) and x.is_letter and x is not tree]
        indices = [x for x in letters if x.stem in self.bound or x in index_letters(tree)]
        summed = any(x.stem in self.bound for x in indices) or (varies and bool(indices))
        self.used.append((tree, None))
        self.hints.met.add(tree)
        symbols: dict[Tree, Expr] = {x: self.counter(x) for x in indices}
        return self.sizes.settled(self.guesses.guess(tree, symbols, summed))


def is_index(expr: Expr) -> bool:
    return not isinstance(expr, nodes.Node) and bool(expr.is_integer)


def _is_an_argument(shown: Expr, meaning: Expr) -> bool:
    """Others may stand for the w of E(w). The zₙ of γ(zₙ) says which γ it is, and that of E[zₙ] is integrated out."""
    if not isinstance(shown, nodes.Matrix) or not isinstance(meaning, nodes.Notation):
        return True
    return "_" not in shown.name and shown in nodes.free_variables(meaning.body)


def _plain(tree: Tree) -> str:
    return latex_to_text(written(tree))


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


@lru_cache(maxsize=20_000)
def _may_be(name: Tree, tree: Tree) -> bool:
    """Say whether a tree is a name with any indices and arguments. A plain xᵢ is no bold xₙ."""
    letters = index_letters(name)
    is_alike = font(tree) == font(name) or not letters
    return is_alike and slots_of(with_slots(name, [*letters, *parameters(name)]), tree) is not None
