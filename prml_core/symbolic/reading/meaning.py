"""From a tree of what was typed to an expression of the checker."""

from dataclasses import replace
from functools import reduce

import sympy
from sympy import Expr, Rational, S

from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import SCALAR, as_expression, free_variables, margins, shape, substitute
from prml_core.symbolic.expressions.conversion import defined
from prml_core.symbolic.printing import text
from prml_core.symbolic.printing.notations import FUNCTIONS
from prml_core.symbolic.reading.names import Names, is_index
from prml_core.symbolic.reading.sizes import Sizes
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
    described,
)
from prml_core.symbolic.vocabulary import max_over, normal, sum_over

EVERYWHERE = ((), ()), ((Prefix("-", Mark(r"\infty")),), (Mark(r"\infty"),))


class Reader(Names):
    """Reads lines that belong together, so that a symbol has one meaning in all of them."""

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
            case Function(name, operand):
                return self.function(name, operand)
            case Loop(r"\int", lower, upper, body, variables) if (lower, upper) in EVERYWHERE:
                return reduce(self.integral, map(self.value, variables), self.scalar(body))
            case Loop(r"\sum" | r"\prod" | r"\max"):
                return self.loop(tree)
            case Slope(operand, variable, nabla) if variable := variable or _first_argument(operand):
                return self.slope(operand, variable, nodes.Gradient if nabla else nodes.Derivative)
            case Grid(rows) if len(set(map(len, rows))) == 1:
                return nodes.Explicit([[self.number(entry) for entry in row] for row in rows])
        raise Unsupported(f"the checker cannot yet express {described(tree)}")

    def scalar(self, tree: Tree) -> Expr:
        return self.sizes.fitted(self.value(tree), SCALAR)

    def number(self, tree: Tree) -> Expr:
        if shape(entry := self.scalar(tree)) != SCALAR:
            raise Unsupported("the checker cannot yet express a block matrix")
        return entry

    def alike(self, left: Expr, right: Expr) -> list[Expr]:
        """Give two terms one shape if they can have it. A bare 0 takes that of the other."""
        left, right = self.sizes.all_settled(self.sizes.fitted(left, shape(right)), right)
        for term, other in ((left, right), (right, left)):
            if shape(term) == SCALAR and shape(other) != SCALAR and shape(other)[1] == 1:
                self.guesses.is_column(term, "column or number")
        return [
            nodes.Zero(*shape(y)) if x == 0 and shape(y) != SCALAR else x for x, y in ((left, right), (right, left))
        ]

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
        if call.head in (Name(r"\sigma"), Name(r"\Gamma"), Name("p")) or (head, call.arguments.opening) == (
            Name("E"),
            "[",
        ):
            return True
        return call.arguments.opening == "(" and isinstance(call.arguments.items[0], Name | Number | Call)

    def call(self, call: Call) -> Expr:
        match call.head, call.arguments:
            case Name("N", r"\mathcal" | "" | r"\mathrm", subscripts=()), Brackets(_, [x], [mean, covariance]):
                return normal(*self.gaussian(self.value(x), mean, covariance))
            case Name(r"\sigma", "" | r"\mathrm", "", "", (), ()), Brackets(_, [operand], ()):
                return nodes.Sigmoid(self.sizes.fitted(column := self.value(operand), (shape(column)[0], S.One)))
            case Name("E", subscripts=[Infix(r"\sim", w, Call(Name("N"), Brackets(_, items, given)))]), Brackets(
                _, [body], ()
            ):
                if len(parameters := given or items) == 2:
                    variable, mean, covariance = self.gaussian(self.value(w), *parameters)
                    body, variable = _over_a_column(self.scalar(body), variable)
                    return nodes.Expectation(*self.sizes.all_settled(variable, body, mean, covariance))
            case Name("E" | "var" | "cov", font), Brackets(opening) if font == r"\mathbb" or opening == "[":
                raise Unsupported(r"the checker can take an expectation only as E_{w \sim N(mean, covariance)}[…]")
            case Name("p" | "P", subscripts=()), arguments if (
                p := self.probabilities.probability(arguments)
            ) is not None:
                return p
        for sense, _ in self.context.candidates(call):
            if any(isinstance(x, nodes.Chain) for x in free_variables(sense.meaning)):
                raise Unsupported(f"this name is defined only for arguments like those of {text(sense.meaning)}")
        return self.guess(call)

    def gaussian(self, x: Expr, mean: Tree, covariance: Tree) -> list[Expr]:
        x, centre = self.alike(x, self.value(mean))
        spread = self.value(covariance)
        if shape(x) == SCALAR and shape(spread) != SCALAR:
            self.guesses.is_column(x, "column or number")
        return self.sizes.all_settled(x, centre, self.sizes.fitted(spread, [shape(x)[0]] * 2))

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
        value, power = self.sizes.all_settled(self.sizes.fitted(value, SCALAR), self.scalar(exponent))
        if shape(value) != SCALAR and shape(value)[0] == shape(value)[1]:
            raise Unsupported("the checker can raise a matrix only to a whole number")
        return nodes.Power(value, power)

    def loop(self, loop: Loop) -> Expr:
        blocks, others = self.probabilities.blocks(loop.lower)
        if blocks and not others and loop.sign != r"\prod":
            return (sum_over if loop.sign == r"\sum" else max_over)(tuple(blocks), self.scalar(loop.body))
        match loop.lower:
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
            body = self.value(loop.body) if loop.sign == r"\sum" else self.scalar(loop.body)
        finally:
            self.bound.pop()
        ends = sorted(
            (margin + symbol for margin in margins(body) if (margin + symbol).is_Symbol),
            key=lambda x: (x.is_Dummy, str(x)),
        )
        last = last if last is not None else ends[0] if ends else self.range_of(index)
        for end in ends:
            self.sizes.fit(end, last)
        kind = nodes.Sum if loop.sign == r"\sum" else nodes.Product
        return self.sizes.settled(kind(symbol, first, last, body))

    def integral(self, body: Expr, variable: Expr) -> Expr:
        body, variable = _over_a_column(*self.sizes.all_settled(body, variable))
        return nodes.Integral(variable, body)

    def slope(self, of: Tree, by: Tree, kind: type[nodes.Derivative]) -> Expr:
        """What does not show the variable must depend on it unseen, or there would be no point to the derivative."""
        start = len(self.used)
        operand, middle, variable = self.value(of), len(self.used), self.value(by)
        if self.used[-1:] == [(by, None)] and not isinstance(variable, nodes.Entry):  # xᵢ and xⱼ may be one variable
            variable = self.guess(by, varies=True)
            variable = variable.body if isinstance(variable, nodes.Notation) and shape(variable) == SCALAR else variable
        derivative = kind(*self.sizes.all_settled(operand, variable))
        unknown = [tree for tree, sense in self.used[start:middle] if sense is None or sense.doubt]
        if unknown and derivative.bound not in free_variables(derivative.operand):
            if not (variable.is_Symbol and all(isinstance(x, Name) and x in self.guesses.leaves for x in unknown)):
                raise Unsupported(f"nothing says how {text(operand)} depends on {text(variable)}")
            self.hints.varying |= dict.fromkeys(unknown, variable)
        return derivative


def _first_argument(operand: Tree) -> Tree | None:
    """A bare ∇ of E(w), or of ln p(w | t), is by w."""
    match operand:
        case Slope(inner) | Function("ln", inner):
            return _first_argument(inner)
        case Call(_, Brackets(_, [argument])):
            return argument
    return None


def _over_a_column(body: Expr, variable: Expr) -> tuple[Expr, Expr]:
    """The checker integrates over one number as a column of one."""
    if not variable.is_Symbol:
        return body, variable
    if variable.is_positive:
        raise Unsupported(f"the checker can integrate only over all of space, and {variable} is positive")
    column = nodes.Matrix(variable.name, 1, 1, "general")
    return substitute(body, {variable: column}), column
