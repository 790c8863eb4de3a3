"""From a tree of what was typed to an expression of the checker."""

from dataclasses import replace
from functools import reduce

import sympy
from sympy import Expr, Rational, S

from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import SCALAR, as_expression, free_variables, margins, shape
from prml_core.symbolic.expressions.conversion import defined
from prml_core.symbolic.printing import text
from prml_core.symbolic.printing.notations import FUNCTIONS
from prml_core.symbolic.reading.calls import Calls, over_a_column
from prml_core.symbolic.reading.grids import assembled
from prml_core.symbolic.reading.names import is_index
from prml_core.symbolic.reading.sizes import Sizes
from prml_core.symbolic.reading.statements import ORDERS, order
from prml_core.symbolic.reading.syntax import (
    BOLD,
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
    described,
    index_letters,
)
from prml_core.symbolic.vocabulary import max_over, sum_over

EVERYWHERE = ((), ()), ((Prefix("-", Mark(r"\infty")),), (Mark(r"\infty"),))


class Reader(Calls):
    """Reads lines that belong together, so that a symbol has one meaning in all of them."""

    def value(self, tree: Tree) -> Expr:
        if (known := self.known(tree)) is not None:
            return known
        match tree:
            case Number("0", font) if font == BOLD:
                return self.sizes.zero()
            case Number("1", r"\mathbf" | r"\mathbb"):
                return nodes.Ones(Sizes.new(), 1)
            case Lowered(Number("0" | "1" as digit, r"\mathbf" | r"\mathbb"), subscripts):
                return self.filled(digit, subscripts)
            case Number(digits, "" | r"\mathrm"):
                return as_expression(Rational(digits))
            case Name():
                return self.name(tree)
            case Infix("+" | "-" | "=" as sign, left, right):
                kind = {"+": nodes.Plus, "-": nodes.Minus, "=": nodes.Equation}[sign]
                return kind(*self.alike(self.value(left), self.value(right)))
            case Infix(sign, left, right) if sign in ORDERS:
                a, b = self.alike(self.value(left), self.value(right))
                return nodes.Inequality(self.sizes.square(a), order(sign, a), self.sizes.square(b))
            case Infix(r"\odot", left, right):
                operands = self.value(left), self.value(right)
                for operand in operands:
                    self.guesses.is_column(operand, "column")
                return nodes.Entrywise(*self.sizes.matched(*operands))
            case Infix(r"\cdot", left, right):
                a, b = self.value(left), self.value(right)
                is_inner = all(rows != 1 and cols == 1 for rows, cols in map(shape, (a, b)))
                return self.sizes.times(nodes.Transpose(a) if is_inner else a, b)
            case Infix("/", above, below):
                return nodes.Quotient(*self.sizes.all_settled(self.value(above), self.scalar(below)))
            case Prefix("-", operand):
                return nodes.Negative(self.value(operand))
            case Factors(factors):
                return self.product([x for factor in factors for x in self.apart(factor)])
            case Call() | Raised() | Lowered() if len(pieces := self.apart(tree)) > 1:
                return self.product(pieces)
            case Call():
                return self.call(tree)
            case Raised(base, exponent):
                return self.raised(base, exponent)
            case Lowered(base, [Infix("=", variable, value)]):
                return nodes.At(*self.sizes.all_settled(self.value(base), self.value(variable), self.scalar(value)))
            case Lowered(base, subscripts) if (entry := self.entry(self.value(base), subscripts)) is not None:
                return entry
            case Brackets("|" | r"\|" as opening, [inside]):
                return self.size_of(self.value(inside), is_norm=opening != "|")
            case Brackets("(" | "[" | r"\{", [inside], ()):
                return self.value(inside)
            case Brackets(r"\langle", [_], ()):
                return self.under_a_law(tree, (), tree, is_mean=True)
            case Function(name, operand):
                return self.function(name, operand)
            case Loop(r"\int", lower, upper, body, variables) if (lower, upper) in EVERYWHERE:
                return reduce(self.integral, map(self.value, variables), self.value(body))
            case Loop(r"\sum" | r"\prod" | r"\max" | r"\forall"):
                return self.loop(tree)
            case Slope(operand, variable, nabla) if variable := variable or _first_argument(operand):
                return self.slope(operand, variable, nodes.Gradient if nabla else nodes.Derivative)
            case Grid(rows) if len(set(map(len, rows))) == 1:
                return assembled([[self.value(cell) for cell in row] for row in rows], self.sizes)
        raise Unsupported(f"the checker cannot yet express {described(tree)}")

    def filled(self, digit: str, subscripts: tuple[Tree, ...]) -> Expr:
        """Return ones or zeros with their size beneath. Zeros of one size may be a column or a square."""
        match subscripts:
            case [Infix(r"\cdot", rows, cols)] | [rows, cols]:
                return (nodes.Zero if digit == "0" else nodes.Ones)(self.index(rows), self.index(cols))
            case [rows] if digit == "0":
                return nodes.Zero(self.index(rows), Sizes.new(may_be_one=True))
            case [rows]:
                return nodes.Ones(self.index(rows), 1)
        raise Unsupported("a matrix has at most two sizes")

    def product(self, factors: list[Tree]) -> Expr:
        """Multiply from the left. A row that follows a matrix begins a scalar, as in A xᵀy."""
        pending: list[Expr] = []
        for tree in factors:
            *pending, factor = self.sizes.all_settled(*pending, self.value(tree))
            if tree is factors[-1] and pending and shape(pending[-1])[1] != 1 and shape(factor) == SCALAR:
                self.guesses.is_column(factor, "column or number")
            begins_scalar = (
                bool(pending) and shape(factor)[0] == 1 and 1 not in (shape(factor)[1], shape(pending[-1])[1])
            )
            pending.append(factor if begins_scalar or not pending else self.sizes.times(pending.pop(), factor))
            if len(pending) > 1 and shape(pending[-1]) == SCALAR:
                pending[-2:] = [self.sizes.times(*pending[-2:])]
        return reduce(self.sizes.times, pending)

    def apart(self, tree: Tree) -> list[Tree]:
        """Return a factor, or the two that it is if it begins with a name and a bracket that are no call."""
        match tree:
            case Call(head, arguments) if not self.is_call(tree):
                return [head, arguments]
            case Raised(base) | Lowered(base) if len(pieces := self.apart(base)) > 1:
                return [pieces[0], replace(tree, base=pieces[1])]
        return [tree]

    def function(self, name: str, operand: Tree) -> Expr:
        if name == "exp":
            return nodes.Power(sympy.E, self.scalar(operand))
        if name in ("tanh", "sinh", "cosh", "abs"):
            return defined(getattr(sympy, name.replace("abs", "Abs")), self.scalar(operand))
        if name not in FUNCTIONS:
            raise Unsupported(f"the checker has no rule for {name}")
        value = self.value(operand)
        if name == "diag":
            self.guesses.is_column(value, "column")
            return nodes.Diagonal(value)
        return FUNCTIONS[name](self.sizes.fitted(value, SCALAR) if name == "ln" else self.sizes.square(value))

    def size_of(self, inside: Expr, *, is_norm: bool) -> Expr:
        """Bars are a determinant, a length or an absolute value."""
        if is_norm:
            self.guesses.is_column(inside, "column")
            inside = self.sizes.fitted(inside, (shape(inside)[0], S.One))
        if shape(inside) == SCALAR and not is_norm:
            return defined(sympy.Abs, inside)
        if shape(inside)[1] == 1:
            return nodes.Power(nodes.SquaredNorm(inside), Rational(1, 2))
        if is_norm:
            raise Unsupported("the checker has no norm of a matrix or of a row")
        return nodes.Determinant(self.sizes.square(inside))

    def is_a_transpose(self, script: Tree, base: Expr) -> bool:
        """A plain T is a power only on a scalar, and where T is a size or a limit."""
        if script == Name("T") and shape(base) == SCALAR:
            return "T" not in self.hints.wholes and not any(
                is_index(x.meaning) for x, _ in self.context.candidates(script)
            )
        return script == Mark(r"\top") or (isinstance(script, Name) and script == Name("T", script.font))

    def raised(self, base: Tree, exponent: Tree) -> Expr:
        value = self.value(base)
        sign, core = (-1, exponent.operand) if isinstance(exponent, Prefix) else (1, exponent)
        if self.is_a_transpose(core, value):
            self.guesses.is_column(value, "column")
            return nodes.Transpose(value if sign > 0 else nodes.Inverse(self.sizes.square(value)))
        if isinstance(core, Number) and core.digits.isdigit() and value != sympy.E:
            if (
                isinstance(base, Brackets)
                and isinstance(value, nodes.Power)
                and base.opening in ("|", r"\|")
                and exponent == Number("2")
            ):
                return value.base
            if exponent == Number("2") and shape(value)[0] != shape(value)[1] == 1:
                return nodes.SquaredNorm(value)
            value = self.sizes.square(value)
            if (sign, core.digits) == (-1, "1"):
                return nodes.Inverse(value)
            if shape(value) != SCALAR:
                return value ** (sign * int(core.digits))
        if 1 not in shape(value):  # a capital is not made a number just to give it a root
            raise Unsupported("the checker can raise a matrix only to a whole number")
        return nodes.Power(*self.sizes.all_settled(self.sizes.fitted(value, SCALAR), self.scalar(exponent)))

    def loop(self, loop: Loop) -> Expr:
        blocks, others = self.probabilities.blocks(loop.lower)
        if blocks and not others and loop.sign != r"\prod":
            return (sum_over if loop.sign == r"\sum" else max_over)(tuple(blocks), self.scalar(loop.body))
        match loop.lower:
            case [] if len(free := [x for x in index_letters(loop.body) if x.stem not in self.bound]) == 1:
                return self.loop(replace(loop, lower=(free[0],)))
            case [Name() as first, _, *_] | [Factors([Name() as first, *_])]:
                rest = loop.lower[1:] or loop.lower[0].factors[1:]  # type: ignore[attr-defined]
                return self.loop(replace(loop, lower=(first,), body=replace(loop, lower=rest)))
            case [Name() as index] if index.is_letter and loop.sign != r"\max":
                return self.over_an_index(loop, index, S.One)
            case [Infix("=", Name() as index, start)] if index.is_letter and loop.sign != r"\max":
                return self.over_an_index(loop, index, self.index(start))
            case [Infix(r"\neq", Name() as index, left_out)] if index.is_letter and loop.sign == r"\sum":
                whole = self.over_an_index(loop, index, S.One)
                return whole - whole.opened(self.index(left_out))
        raise Unsupported("the checker cannot yet express a sum, a product or a maximum over such a range")

    def over_an_index(self, loop: Loop, index: Name, first: Expr) -> Expr:
        """With no upper limit, an index runs to the size of what it picks from."""
        symbol, last = self.index(index), self.index(loop.upper[0]) if loop.upper else None
        self.bound.append(index.stem)
        try:
            body = self.scalar(loop.body) if loop.sign == r"\prod" else self.value(loop.body)
        finally:
            self.bound.pop()
        ends = sorted(
            (margin + symbol for margin in margins(body) if (margin + symbol).is_Symbol),
            key=lambda x: (x.is_Dummy, str(x)),
        )
        last = last if last is not None else ends[0] if ends else self.usual_end(index)
        for end in ends:
            self.sizes.fit(end, last)
        kind = {r"\sum": nodes.Sum, r"\prod": nodes.Product, r"\forall": nodes.ForAll}[loop.sign]
        return self.sizes.settled(kind(symbol, first, last, body))

    def usual_end(self, index: Name) -> Expr:
        """An index n that picks from nothing runs to N, if that is a size."""
        for sense, _ in self.context.candidates(capital := Name(index.stem.upper())):
            if is_index(sense.meaning) and capital != index:
                self.used.append((capital, sense._replace(doubt=f"was taken to be the last {index.stem}")))
                return sense.meaning
        return self.range_of(index)

    def integral(self, body: Expr, variable: Expr) -> Expr:
        body, variable = over_a_column(*self.sizes.all_settled(body, variable))
        return nodes.Integral(variable, body)

    def in_full(self, tree: Tree) -> Tree:
        """Under a derivative, a bare Q is Q(θ, θ_old) if that is the only Q."""
        if not isinstance(tree, Name) or any(self.candidates(tree)):
            return tree
        calls = self.context.calls_of(tree)
        return calls[0] if len(set(calls)) == 1 else tree

    def slope(self, of: Tree, by: Tree, kind: type[nodes.Derivative]) -> Expr:
        """What does not show the variable must depend on it unseen, or there would be no point to the derivative."""
        start = len(self.used)
        operand, middle, variable = self.value(self.in_full(of)), len(self.used), self.value(by)
        if (
            self.used[-1:] == [(by, None)] and isinstance(by, Name) and not isinstance(variable, nodes.Entry)
        ):  # xᵢ and xⱼ may be one variable
            variable = self.guess(by, varies=True)
        if isinstance(variable, nodes.Notation) and isinstance(variable.body, nodes.Entry | nodes.Member):
            variable = variable.body
        derivative = kind(*self.sizes.all_settled(operand, variable))
        unknown = [tree for tree, sense in self.used[start:middle] if sense is None or sense.doubt]
        if unknown and derivative.bound not in free_variables(derivative.operand):
            keys = [
                self.guesses.keys.get(x) for x in unknown if not (isinstance(x, Name) and x.stem in self.hints.wholes)
            ]
            if not (variable.is_Symbol and keys and all(isinstance(key, Name) for key in keys)):
                raise Unsupported(f"nothing says how {text(operand)} depends on {text(variable)}")
            self.hints.varying |= dict.fromkeys(filter(None, keys), variable)
        return derivative


def _first_argument(operand: Tree) -> Tree | None:
    """A bare ∇ of E(w), or of ln p(w | t), is by w."""
    match operand:
        case Slope(inner) | Function("ln", inner):
            return _first_argument(inner)
        case Call(_, Brackets(_, [argument])):
            return argument
    return None
