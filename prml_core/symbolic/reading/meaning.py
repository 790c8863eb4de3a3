"""From a tree of what was typed to an expression of the checker."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

import sympy
from sympy import Expr, Integer, Rational, S, Symbol

from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.errors import ShapeError, Unsupported
from prml_core.symbolic.expressions import SCALAR, as_expression, free_variables, margins, parts, shape, substitute
from prml_core.symbolic.expressions.conversion import DEFINED
from prml_core.symbolic.printing.notations import FUNCTIONS
from prml_core.symbolic.reading.context import Context, Sense
from prml_core.symbolic.reading.guesses import Guesses, Hints, Sizes
from prml_core.symbolic.reading.probabilities import Probabilities
from prml_core.symbolic.reading.syntax import (
    BOLD,
    UPRIGHT,
    Brackets,
    Call,
    Factors,
    Function,
    Grid,
    Infix,
    Loop,
    Lowered,
    Mark,
    Name,
    Number,
    Prefix,
    Raised,
    Slope,
    Tree,
    branches,
)
from prml_core.symbolic.vocabulary import max_over, normal, sum_over

EVERYWHERE = ((), ()), ((Prefix("-", Mark(r"\infty")),), (Mark(r"\infty"),))


class Reader:
    """Reads lines that belong together, so that a symbol has one meaning in all of them."""

    def __init__(self, context: Context, hints: Hints) -> None:
        self.context, self.hints = context, hints
        self.sizes, self.guesses, self.probabilities = Sizes(), Guesses(hints), Probabilities(context, self.index)
        self.bound: list[str] = []  # the indices of the enclosing sums
        self.ranges: dict[str, Expr] = {}  # for each index of a sum without limits
        self.used: list[tuple[Tree, Sense | None]] = []  # each name that was met, with its sense if it has one

    def value(self, tree: Tree) -> Expr:
        if (known := self.known(tree)) is not None:
            return known
        match tree:
            case Number("0", font) if font == BOLD:
                return nodes.Zero(Sizes.new(may_be_one=True), Sizes.new(may_be_one=True))
            case Number(digits, "" | r"\mathrm"):
                return as_expression(Rational(digits))
            case Name():
                return self.name(tree)
            case Infix("+" | "-" | "=" as sign, left, right):
                kind = {"+": nodes.Plus, "-": nodes.Minus, "=": nodes.Equation}[sign]
                return kind(*self.alike(self.value(left), self.value(right)))
            case Infix("/", above, below):
                return nodes.Quotient(*self.settled(self.value(above), self.scalar(below)))
            case Prefix("-", operand):
                return nodes.Negative(self.value(operand))
            case Factors(factors):
                return self.product([x for factor in factors for x in self.apart(factor)])
            case Call() | Raised() | Lowered() if len(factors := self.apart(tree)) > 1:
                return self.product(factors)
            case Call():
                return self.call(tree)
            case Raised(base, exponent):
                return self.raised(base, exponent)
            case Lowered(base, [Infix("=", variable, value)]):
                return nodes.At(*self.settled(self.value(base), self.value(variable), self.scalar(value)))
            case Lowered(base, subscripts) if (entry := self.entry(self.value(base), subscripts)) is not None:
                return entry
            case Brackets("|" | r"\|" as opening, [inside]):
                return self.size_of(self.value(inside), is_norm=opening != "|")
            case Brackets("(" | "[" | r"\{", [inside], ()):
                return self.value(inside)
            case Function(name, operand):
                return self.function(name, operand)
            case Loop(r"\int", lower, upper, body, variables) if (lower, upper) in EVERYWHERE:
                return reduce(self.integral, map(self.value, variables), self.scalar(body))
            case Loop(r"\sum" | r"\prod" | r"\max"):
                return self.loop(tree)
            case Slope(operand, variable, nabla) if variable:
                return self.slope(self.value(operand), variable, nodes.Gradient if nabla else nodes.Derivative)
            case Grid(rows) if len(set(map(len, rows))) == 1:
                return nodes.Explicit([[self.number(entry) for entry in row] for row in rows])
        raise Unsupported(f"the checker cannot yet express {_described(tree)}")

    # Shapes

    def settled(self, *exprs: Expr) -> list[Expr]:
        return [self.sizes.settled(expr) for expr in exprs]

    def fitted(self, expr: Expr, wanted: Sequence[Expr]) -> Expr:
        for size, other in zip(shape(expr), wanted, strict=True):
            self.sizes.fit(size, other)
        return self.sizes.settled(expr)

    def scalar(self, tree: Tree) -> Expr:
        return self.fitted(self.value(tree), SCALAR)

    def number(self, tree: Tree) -> Expr:
        if shape(entry := self.scalar(tree)) != SCALAR:
            raise Unsupported("the checker cannot yet express a block matrix")
        return entry

    def square(self, expr: Expr) -> Expr:
        return self.fitted(expr, shape(expr)[::-1])

    def alike(self, left: Expr, right: Expr) -> list[Expr]:
        """Give two terms one shape if they can have it. A bare 0 takes that of the other."""
        left, right = self.settled(self.fitted(left, shape(right)), right)
        for term, other in ((left, right), (right, left)):
            if shape(term) == SCALAR and shape(other) != SCALAR and shape(other)[1] == 1:
                self.guesses.is_column(term, "column or number")
        return [nodes.Zero(*shape(y)) if x == 0 and shape(y) != SCALAR else x for x, y in ((left, right), (right, left))]

    def product(self, factors: list[Tree]) -> Expr:
        """Multiply from the left. A row that follows a matrix begins a scalar, as in A xᵀy."""
        pending: list[Expr] = []
        for tree in factors:
            *pending, factor = self.settled(*pending, self.value(tree))
            if tree is factors[-1] and pending and shape(pending[-1])[1] != 1 and shape(factor) == SCALAR:
                self.guesses.is_column(factor, "column or number")
            begins_scalar = bool(pending) and shape(factor)[0] == 1 and 1 not in (shape(factor)[1], shape(pending[-1])[1])
            pending.append(factor if begins_scalar or not pending else self.times(pending.pop(), factor))
            if len(pending) > 1 and shape(pending[-1]) == SCALAR:
                pending[-2:] = [self.times(*pending[-2:])]
        return reduce(self.times, pending)

    def times(self, left: Expr, right: Expr) -> Expr:
        if SCALAR not in (shape(left), shape(right)):
            self.sizes.fit(shape(left)[1], shape(right)[0])
        return nodes.Times(*self.settled(left, right))

    # Names

    def known(self, tree: Tree) -> Expr | None:
        """Return what the context says that a tree means."""
        if isinstance(tree, Number | Infix | Factors) or (isinstance(tree, Name) and tree.is_letter and tree.stem in self.bound):
            return None
        for sense, slots in self.context.candidates(tree):
            values: dict[Expr, Expr] = {}
            if all(self.fills(sense.meaning.shown[number - 1], filling, values) for number, filling in slots.items()):
                self.used.append((tree, sense))
                return self.sizes.settled(substitute(sense.meaning, {old: x for old, x in values.items() if old != x}))
        return None

    def fills(self, shown: Expr, tree: Tree, values: dict[Expr, Expr]) -> bool:
        """Say whether a tree can stand where a notation shows an expression, and note the values that make it so."""
        used = len(self.used)
        with suppress(ValueError, TypeError):
            value = self.index(tree) if _is_index(shown) else self.probabilities.variable(tree) or self.value(tree)
            if isinstance(shown, nodes.Matrix | Symbol) and not _is_index(shown):
                value = self.fitted(value, shape(shown))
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
                facts = {"positive": True} if stem.isupper() else {}
                return next(filter(_is_index, senses), Symbol(stem.lstrip("\\"), integer=True, **facts))
            case Infix("+" | "-" as sign, left, right):
                return self.index(left) + (1 if sign == "+" else -1) * self.index(right)
            case Prefix("-", operand):
                return -self.index(operand)
            case Factors(factors):
                return sympy.Mul(*map(self.index, factors))
            case Brackets("(", [inside], ()):
                return self.index(inside)
        raise Unsupported(f"the checker cannot yet take {_described(tree)} for an index or a limit")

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
        """A plain mᵢ is an entry of m. A bold one, or one with a capital or a 0 beneath it, may be another thing."""
        if any(isinstance(x, Number) and x.digits == "0" for x in name.subscripts):
            return None
        used, bold = len(self.used), replace(name.base, font=BOLD)
        whole = self.known(bold)
        if whole is None and name.font != BOLD and not any(isinstance(x, Name) and x.stem.isupper() for x in name.subscripts):
            for tree in (bold, name.base):
                is_whole = tree in self.hints.kinds or (tree in self.hints.met and self.guesses.kind(tree) != "number")
                whole = self.guess(tree) if is_whole and whole is None else whole
        with suppress(ValueError):
            if whole is not None and shape(whole) != SCALAR and (entry := self.entry(whole, name.subscripts)) is not None:
                if all(size == index or index.is_Integer or str(index)[0].islower() for index, size in zip(entry.args[1:], shape(whole), strict=True)):
                    self.used += [(name, None)] if name.font == BOLD else []
                    return entry
        del self.used[used:]
        return None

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
        indices = [x for x in letters if x.stem in self.bound or (x in lowered and len(x.stem) == 1 and x.stem.islower())]
        summed = any(x.stem in self.bound for x in indices) or (varies and bool(indices))
        self.used.append((tree, None))
        self.hints.met.add(tree)
        symbols = {x: Symbol(x.stem.lstrip("\\"), integer=True) for x in indices}
        return self.sizes.settled(self.guesses.guess(tree, symbols, summed))

    # Functions and operators

    def apart(self, tree: Tree) -> list[Tree]:
        """Return a factor, or the two that it is if it begins with a name and a bracket that are no call."""
        match tree:
            case Call(head, arguments) if not self.is_call(tree):
                return [head, arguments]
            case Raised(base) | Lowered(base) if len(pieces := self.apart(base)) > 1:
                return [pieces[0], replace(tree, base=pieces[1])]
        return [tree]

    def is_call(self, call: Call) -> bool:
        """f(…) is a call if f is known as one, or else if the bracket holds a list, or one symbol and f is unknown."""
        if call.arguments.is_list or any(self.context.candidates(call)):
            return True
        head = call.head.base if isinstance(call.head, Raised) else call.head
        assert isinstance(head, Name)
        if head.font == r"\mathbb" or (head.font == UPRIGHT and (len(head.stem) > 1 or head.stem == "E")):
            return True
        if any(self.context.candidates(head)) or head.stem in self.bound:
            return False
        if isinstance(call.head, Raised) and call.head.exponent != Number("2"):
            return False
        if call.head in (Name(r"\sigma"), Name(r"\Gamma"), Name("p")) or (head, call.arguments.opening) == (Name("E"), "["):
            return True
        return call.arguments.opening == "(" and isinstance(call.arguments.items[0], Name | Number | Call)

    def call(self, call: Call) -> Expr:
        match call.head, call.arguments:
            case Name("N", r"\mathcal" | "" | r"\mathrm", subscripts=()), Brackets(_, [x], [mean, covariance]):
                return normal(*self.gaussian(self.value(x), mean, covariance))
            case Name(r"\sigma", "" | r"\mathrm", "", "", (), ()), Brackets(_, [operand], ()):
                return nodes.Sigmoid(self.fitted(column := self.value(operand), (shape(column)[0], S.One)))
            case Name("E", subscripts=[Infix(r"\sim", w, Call(Name("N"), Brackets(_, items, given)))]), Brackets(_, [body], ()):
                if len(parameters := given or items) == 2:
                    variable, mean, covariance = self.gaussian(self.value(w), *parameters)
                    body, variable = _over_a_column(self.scalar(body), variable)
                    return nodes.Expectation(*self.settled(variable, body, mean, covariance))
            case Name("E" | "var" | "cov", font), Brackets(opening) if font == r"\mathbb" or opening == "[":
                raise Unsupported(r"the checker can take an expectation only as E_{w \sim N(mean, covariance)}[…]")
            case Name("p" | "P", subscripts=()), arguments if (p := self.probabilities.probability(arguments)) is not None:
                return p
        return self.guess(call)

    def gaussian(self, x: Expr, mean: Tree, covariance: Tree) -> list[Expr]:
        x, centre = self.alike(x, self.value(mean))
        spread = self.value(covariance)
        if shape(x) == SCALAR and shape(spread) != SCALAR:
            self.guesses.is_column(x, "column or number")
        return self.settled(x, centre, self.fitted(spread, [shape(x)[0]] * 2))

    def function(self, name: str, operand: Tree) -> Expr:
        if name == "exp":
            return nodes.Power(sympy.E, self.scalar(operand))
        if name in ("tanh", "sinh", "cosh", "abs"):
            return _defined(getattr(sympy, name.replace("abs", "Abs")), self.scalar(operand))
        if name not in FUNCTIONS:
            raise Unsupported(f"the checker has no rule for {name}")
        value = self.value(operand)
        if name == "diag":
            self.guesses.is_column(value, "column")
            return nodes.Diagonal(value)
        return FUNCTIONS[name](self.fitted(value, SCALAR) if name == "ln" else self.square(value))

    def size_of(self, inside: Expr, *, is_norm: bool) -> Expr:
        """Bars are a determinant, a length or an absolute value."""
        if is_norm:
            self.guesses.is_column(inside, "column")
            inside = self.fitted(inside, (shape(inside)[0], S.One))
        if shape(inside) == SCALAR and not is_norm:
            return _defined(sympy.Abs, inside)
        if shape(inside)[1] == 1:
            return nodes.Power(nodes.SquaredNorm(inside), Rational(1, 2))
        if is_norm:
            raise Unsupported("the checker has no norm of a matrix or of a row")
        return nodes.Determinant(self.square(inside))

    def raised(self, base: Tree, exponent: Tree) -> Expr:
        value = self.value(base)
        sign, core = (-1, exponent.operand) if isinstance(exponent, Prefix) else (1, exponent)
        is_a_size = core == Name("T") and ("T" in self.hints.wholes or any(_is_index(s.meaning) for s, _ in self.context.candidates(core)))
        if core == Mark(r"\top") or (isinstance(core, Name) and core == Name("T", core.font) and not (is_a_size and shape(value) == SCALAR)):
            self.guesses.is_column(value, "column")
            return nodes.Transpose(value if sign > 0 else nodes.Inverse(self.square(value)))
        if isinstance(core, Number) and core.digits.isdigit() and value != sympy.E:
            if isinstance(base, Brackets) and isinstance(value, nodes.Power) and base.opening in ("|", r"\|") and exponent == Number("2"):
                return value.base
            value = self.square(value)
            if (sign, core.digits) == (-1, "1"):
                return nodes.Inverse(value)
            if shape(value) != SCALAR:
                return value ** (sign * int(core.digits))
        value, power = self.settled(self.fitted(value, SCALAR), self.scalar(exponent))
        if shape(value) != SCALAR and shape(value)[0] == shape(value)[1]:
            raise Unsupported("the checker can raise a matrix only to a whole number")
        return nodes.Power(value, power)

    def loop(self, loop: Loop) -> Expr:
        blocks, others = self.probabilities.blocks(loop.lower)
        if blocks and not others and loop.sign != r"\prod":
            return (sum_over if loop.sign == r"\sum" else max_over)(tuple(blocks), self.scalar(loop.body))
        match loop.lower:
            case [Infix("=" | r"\neq" as sign, Name() as index, start)] if index.is_letter:
                pass
            case [Name() as index] if index.is_letter:
                sign, start = "", Number("1")
            case [Name() as first, _, *_] | [Factors([Name() as first, *_])]:
                rest = loop.lower[1:] or loop.lower[0].factors[1:]  # type: ignore[attr-defined]
                return self.loop(replace(loop, lower=(first,), body=replace(loop, lower=rest)))
            case _:
                raise Unsupported("the checker cannot yet express a sum, a product or a maximum over such a range")
        if loop.sign == r"\max" or (sign == r"\neq" and loop.sign != r"\sum"):
            raise Unsupported("the checker cannot yet express a product or a maximum over such a range")
        symbol, last = self.index(index), self.index(loop.upper[0]) if loop.upper else None
        self.bound.append(index.stem)
        try:
            body = self.value(loop.body) if loop.sign == r"\sum" else self.scalar(loop.body)
        finally:
            self.bound.pop()
        ends = sorted((margin + symbol for margin in margins(body) if (margin + symbol).is_Symbol), key=lambda x: (x.is_Dummy, str(x)))
        last = last if last is not None else ends[0] if ends else self.range_of(index)
        for end in ends:
            self.sizes.fit(end, last)
        kind = nodes.Sum if loop.sign == r"\sum" else nodes.Product
        if sign != r"\neq":
            return self.sizes.settled(kind(symbol, self.index(start), last, body))
        whole = self.sizes.settled(kind(symbol, 1, last, body))
        return whole - whole.opened(self.index(start))

    def integral(self, body: Expr, variable: Expr) -> Expr:
        body, variable = _over_a_column(*self.settled(body, variable))
        return nodes.Integral(variable, body)

    def slope(self, operand: Expr, by: Tree, kind: type[nodes.Derivative]) -> Expr:
        variable = self.value(by)
        if variable in self.guesses.spelt:  # xᵢ and xⱼ may be one variable
            variable = self.guess(by, varies=True)
            variable = variable.body if isinstance(variable, nodes.Notation) and shape(variable) == SCALAR else variable
        derivative = kind(*self.settled(operand, variable))
        unknown = [self.guesses.spelt[x] for x in parts(operand) if x in self.guesses.spelt]
        if unknown and derivative.bound not in free_variables(derivative.operand):
            if not variable.is_Symbol or any(isinstance(x, Call) or x in self.hints.families for x in unknown):
                raise Unsupported(f"nothing says how {operand} depends on {variable}")
            self.hints.varying |= dict.fromkeys(unknown, variable)
        return derivative


def _is_index(expr: Expr) -> bool:
    return not isinstance(expr, nodes.Node) and bool(expr.is_integer)


def _unified(shown: Expr, value: Expr, values: dict[Expr, Expr]) -> bool:
    """Say whether two expressions differ only in their indices, and note what each index must be."""
    if _is_index(shown) and _is_index(value):
        match [x for x in shown.free_symbols if not x.name.isupper()]:
            case [index] if (shown - index).is_Integer:
                return values.setdefault(index, value - (shown - index)) == value - (shown - index)
    if type(shown) is not type(value) or not shown.args or isinstance(shown, nodes.Unknown | nodes.Named):
        return shown == value or (isinstance(shown, nodes.Notation) and isinstance(value, nodes.Notation) and shown.name == value.name and _unified(shown.args[3], value.args[3], values))
    return len(shown.args) == len(value.args) and all(map(_unified, shown.args, value.args, [values] * len(shown.args)))


def _over_a_column(body: Expr, variable: Expr) -> tuple[Expr, Expr]:
    """The checker integrates over one number as a column of one."""
    if not variable.is_Symbol:
        return body, variable
    if variable.is_positive:
        raise Unsupported(f"the checker can integrate only over all of space, and {variable} is positive")
    column = nodes.Matrix(variable.name, 1, 1, "general")
    return substitute(body, {variable: column}), column


def _defined(function: type, operand: Expr) -> Expr:
    template, meaning = DEFINED[function]
    return nodes.Notation(template, meaning(operand), "", (operand,), ())


def _described(tree: Tree) -> str:
    match tree:
        case Mark(r"\ldots"):
            return "dots"
        case Infix(sign) | Mark(sign) | Loop(sign) | Prefix(sign):
            return f"this use of {sign}"
        case Slope():
            return "a ∇ with no variable; write it beneath"
        case Brackets():
            return "a list in brackets"
    return "this subscript" if isinstance(tree, Lowered | Name) else "this notation"
