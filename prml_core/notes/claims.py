"""A run of relations as the claims that it makes, under one reading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from sympy import Basic, Expr, Symbol, Tuple

from prml_core.symbolic import ShapeError, Verdict, check, d, ln
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import Equation, Inequality, Matrix, Minus, Plus, Sign, free_variables, parts, shape
from prml_core.symbolic.printing import latex, text
from prml_core.symbolic.reading.context import Context, Sense
from prml_core.symbolic.reading.lines import Line, read_lines
from prml_core.symbolic.reading.parser import Unread, parse
from prml_core.symbolic.reading.statements import ORDERS, order
from prml_core.symbolic.reading.syntax import Call, Function, Name, Number, Prefix, Raised, Tree, branches
from prml_core.symbolic.reading.tokens import Tokens

CONSTANT = re.compile(r"[-+] (\{ )?(\\mathrm \{ )?c o n s t( a n t)?( \.)?( \})*$")
LONG_SHOT_PARTS = 100
UNCHECKED = {r"\approx": "≈", r"\neq": "≠"}

Outcome = Verdict | ValueError


@dataclass(frozen=True)
class Side:
    tokens: Tokens
    tree: Tree | Unread
    plus_constant: bool

    @classmethod
    def of(cls, tokens: Tokens, fault: str = "", *, other_scope: bool = False) -> "Side":
        constant = CONSTANT.search(" ".join(token.text for token in tokens))
        try:
            if fault:
                raise Unread(fault)
            tree = parse(tokens[: -len(constant[0].split())] if constant else tokens, other_scope=other_scope)
        except Unread as error:
            return cls(tokens, error, False)
        return cls(tokens, tree, bool(constant))


@dataclass(frozen=True)
class Reading:
    """The sides of a run in one context. Step k joins sides k and k + 1."""

    sides: Sequence[Side]
    signs: Sequence[str]
    context: Context
    varying: Tree | None  # what "+ const" is constant in
    given: Sequence[Tree] = ()
    remarks: tuple[str, ...] = ()  # what was done to bring the sides to the book's symbols
    constraints: Sequence[Expr] = ()  # of the book's model, such as ∑ₖπₖ = 1

    @cached_property
    def _read(self) -> tuple:
        return read_lines([side.tree for side in self.sides], self.context, self.given)

    @property
    def lines(self) -> list[Line]:
        return self._read[0][: len(self.sides)]

    @property
    def hypotheses(self) -> list[Line]:
        return self._read[0][len(self.sides) :]

    @property
    def guesses(self) -> list:
        return self._read[1]

    @cached_property
    def unknowns(self) -> int:
        """Count what this context fails to explain."""
        return sum(len(set(line.guessed)) + 2 * isinstance(line.value, Unsupported) for line in self.lines)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [self.compare(step, step + 1) for step in range(len(self.signs))]

    @property
    def merit(self) -> tuple[int, int, int]:
        """Count the steps that are proved, then those that are well formed and not refuted. Doubts break a tie."""
        is_open = (isinstance(x, Verdict) and x.status == "undecided" for x in self.outcomes)
        doubts = {sense.doubt for line in self.lines for _, sense in line.names if sense and sense.doubt}
        return sum(map(is_proved, self.outcomes)), sum(is_open), -len(doubts)

    @property
    def has_own_names(self) -> bool:
        """Say whether the writer gave any of the names its meaning."""
        senses = (sense for line in self.lines for _, sense in line.names if sense)
        return bool(self.given) or any(sense.doubt or sense in self.context.senses for sense in senses)

    def is_loose(self, first: int, second: int) -> bool:
        """Say whether two sides are claimed equal only up to a constant term or factor."""
        return (
            r"\propto" in self.signs[first:second]
            or self.sides[first].plus_constant
            or self.sides[second].plus_constant
        )

    def names(self, step: int) -> dict[Tree, Sense | None]:
        """Return each name in a step, and in the hypotheses that it was checked under, with its sense."""
        used = getattr(self.outcomes[step], "given", ())
        lines = [*self.lines[step : step + 2], *(x for x in self.hypotheses if x.value in used)]
        return dict(name for line in lines for name in line.names)

    def mentions(self, place: int, name: Tree) -> bool:
        """Say whether a side holds a name, be it only inside a definition."""
        trees = list(branches(self.sides[place].tree))
        heads = [x.head for x in trees if isinstance(x, Call) and x.arguments.is_list]  # 𝒩 may stand for 𝒩(x | μ, Σ)
        return trees.count(name) > heads.count(name) or name in dict(self.lines[place].names)

    def gives_a_name(self, step: int) -> bool:
        name = self.new_name(step, step + 1) or self.new_name(step + 1, step)
        return self.signs[step] in ("=", ":=", r"\propto") and name is not None

    def new_name(self, place: int, other: int) -> Tree | None:
        """Return what a side names, if that has no meaning yet and the other side can give it one."""
        match tree := self.sides[place].tree:
            case Raised(Name() as name, Prefix("-", Number("1"))) | Function("ln", Call() as name):
                tree = name
            case Raised(Name(r"\sigma") as name, Number("2")):  # a variance is one name
                pass
            case Name() | Call():
                name = tree
            case _:
                return None
        is_new = name in self.lines[place].guessed and not any(x == tree and y for x, y in self.lines[place].names)
        return tree if is_new and not self.mentions(other, name) else None

    def claim(self, first: int, second: int, variable: Expr | None = None) -> tuple[Expr, Expr]:
        """Return what is to be checked. For "+ const" that is the gradients, and for ∝ those of the logarithms."""
        left, right = (self.lines[place].value for place in (first, second))
        errors = sorted(
            (x for x in (right, left) if isinstance(x, ValueError)), key=lambda x: not isinstance(x, Unread)
        )
        if errors:
            raise errors[0]
        if sign := next((sign for sign in self.signs[first:second] if sign in UNCHECKED), None):
            raise Unsupported(f"the checker has no rule for {UNCHECKED[sign]}")
        if isinstance(left, Inequality) or isinstance(right, Inequality):
            raise Unsupported("the checker has no rule for the equivalence of inequalities")
        if isinstance(left, Equation) != isinstance(right, Equation):
            raise Unsupported("the checker compares an equation only with another")
        if not self.is_loose(first, second) or is_proved(checked(left, right)):
            return left, right
        variable = variable or self.variables(first, second)[0]
        logarithm = ln if r"\propto" in self.signs[first:second] else lambda side: side
        return d(logarithm(left), variable), d(logarithm(right), variable)

    def compare(self, first: int, second: int) -> Outcome:
        try:
            outcome = self._outcome(first, second)
            if is_proved(outcome) and self.claim(first, second)[0] != self.lines[first].value:
                variable, *others = self.variables(first, second)
                if not all(is_proved(self._outcome(first, second, other)) for other in others):
                    said = f"% const in {latex(variable)}"
                    return Unsupported(
                        f"it holds as a function of {text(variable)}; if only that varies, declare {said}"
                    )
            return outcome
        except ValueError as error:
            return error

    def _outcome(self, first: int, second: int, variable: Expr | None = None) -> Outcome:
        """The hypotheses are brought in only if they are needed. After ⇒, the equation before it is one more."""
        left, right = self.claim(first, second, variable)
        signs = {order(sign, left) for sign in self.signs[first:second] if sign in ORDERS}
        if len(signs) > 1 or (signs and self.is_loose(first, second)):
            raise Unsupported("the checker takes an inequality only by itself")
        sign, given = next(iter(signs), "="), self.about(Tuple(left, right))
        outcome = checked(left, right, sign)
        if given and not is_proved(outcome):
            outcome = checked(left, right, sign, given)
        if fails(outcome) and (constraints := constraints_on(Tuple(left, right), self.constraints)):
            constrained = checked(left, right, sign, (*given, *constraints))
            # An equation and the constraints are often too much to solve together.
            outcome = constrained if is_proved(constrained) or not isinstance(left, Equation) else outcome
        if self.signs[first:second] == [r"\implies"] and isinstance(right, Equation) and not is_proved(outcome):
            return next(filter(is_proved, [checked(right.left, right.right, "=", (*given, left))]), outcome)
        return outcome

    def about(self, claim: Basic) -> tuple[Expr, ...]:
        """Return the hypotheses that share a symbol with a claim, or with another that does."""
        stated = [line.value for line in self.hypotheses if isinstance(line.value, Expr)]
        reached = set(free_variables(claim))
        for _ in stated:
            reached.update(*(unknowns_of(x) for x in stated if unknowns_of(x) & reached))
        return tuple(x for x in stated if (unknowns_of(x) or free_variables(x)) & reached)

    def variables(self, first: int, second: int) -> list[Expr]:
        """Return what varies: what was declared to, what every kept term holds, the arguments, or else every column."""
        head = self.sides[0].tree.operand if isinstance(self.sides[0].tree, Function) else self.sides[0].tree
        trees = [*head.arguments.items, *head.arguments.given] if isinstance(head, Call) else []
        trees = [self.varying] if self.varying else trees[:1] if r"\propto" in self.signs[first:second] else trees
        names = [getattr(read_lines([tree], self.context)[0][0].value, "name", None) for tree in trees]
        sides = Tuple(self.lines[first].value, self.lines[second].value)
        leaves = {x.name: x for x in sorted(unknowns_of(sides), key=str) if isinstance(x, Matrix | Symbol)}
        terms = [
            x for place in (first, second) if self.sides[place].plus_constant for x in _terms(self.lines[place].value)
        ]
        if terms and not self.varying:
            kept = [name for name, leaf in leaves.items() if all(leaf in free_variables(term) for term in terms)]
            columns = [name for name, leaf in leaves.items() if shape(leaf)[0] != 1 == shape(leaf)[1]]
            names = [x for x in names[:1] if x in kept] or [x for x in columns if x in kept] or names or columns
        if not names or names[0] not in leaves:
            raise Unsupported(r"nothing says what varies here; declare it, as in: % const in \mathbf{w}")
        return [leaves[name] for name in names if name in leaves]


def unknowns_of(expr: Basic) -> frozenset[Expr]:
    """Return the variables that are no sizes or indices."""
    return frozenset(x for x in free_variables(expr) if not (x.is_Symbol and x.is_integer))


def constraints_on(claim: Basic, constraints: Sequence[Expr]) -> list[Expr]:
    return [x for x in constraints if unknowns_of(x) <= free_variables(claim)]


def _terms(expr: Expr) -> list[Expr]:
    return [*_terms(expr.left), expr.right] if isinstance(expr, Plus | Minus) else [expr]


def is_proved(outcome: Outcome) -> bool:
    return isinstance(outcome, Verdict) and bool(outcome)


def fails(outcome: Outcome) -> bool:
    return outcome.status == "refuted" if isinstance(outcome, Verdict) else isinstance(outcome, ShapeError)


def proof_of(left: Expr, right: Expr, given: tuple[Expr, ...] = ()) -> Verdict | None:
    """Return the verdict on a long shot if it is proved. One that is large is not tried."""
    outcome = checked(left, right, "=", given) if len(parts(Tuple(left, right, *given))) <= LONG_SHOT_PARTS else None
    return outcome if isinstance(outcome, Verdict) and outcome else None


@lru_cache(maxsize=256)
def checked(left: Expr, right: Expr, sign: Sign = "=", given: tuple[Expr, ...] = ()) -> Outcome:
    try:
        return check(left, right, sign=sign, given=given)
    except ShapeError as error:  # only a misfit between the sides is the writer's
        return error if shape(left) != shape(right) else Unsupported("the checker could not work this out")
    except ValueError as error:
        return error
