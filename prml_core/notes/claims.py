"""A run of relations as the claims that it makes, under one reading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from sympy import Expr, Symbol, Tuple

from prml_core.symbolic import ShapeError, Verdict, check, d, ln
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import Equation, Matrix, free_variables
from prml_core.symbolic.printing import latex, text
from prml_core.symbolic.reading.context import Context
from prml_core.symbolic.reading.lines import Line, read_lines
from prml_core.symbolic.reading.parser import Unread, parse
from prml_core.symbolic.reading.syntax import Call, Function, Tree
from prml_core.symbolic.reading.tokens import Tokens

CONSTANT = re.compile(r"[-+] (\{ )?(\\mathrm \{ )?c o n s t( a n t)?( \.)?( \})*$")
CHECKED = ("=", ":=", r"\iff", r"\implies", r"\propto")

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

    @cached_property
    def _read(self) -> tuple:
        return read_lines([side.tree for side in self.sides], self.context)

    @property
    def lines(self) -> list[Line]:
        return self._read[0]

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

    def is_loose(self, first: int, second: int) -> bool:
        """Say whether two sides are claimed equal only up to a constant term or factor."""
        return (
            r"\propto" in self.signs[first:second]
            or self.sides[first].plus_constant
            or self.sides[second].plus_constant
        )

    def claim(self, first: int, second: int, variable: Expr | None = None) -> tuple[Expr, Expr]:
        """Return what is to be checked. For "+ const" that is the gradients, and for ∝ those of the logarithms."""
        left, right = (self.lines[place].value for place in (first, second))
        errors = sorted(
            (x for x in (right, left) if isinstance(x, ValueError)), key=lambda x: not isinstance(x, Unread)
        )
        if errors:
            raise errors[0]
        if sign := next((sign for sign in self.signs[first:second] if sign not in CHECKED), None):
            raise Unsupported("the checker has no rule for " + ("≈" if sign == r"\approx" else "inequalities"))
        if isinstance(left, Equation) != isinstance(right, Equation):
            raise Unsupported("the checker compares an equation only with another")
        if not self.is_loose(first, second) or is_proved(_outcome(left, right)):
            return left, right
        variable = variable or self.variables(first, second)[0]
        logarithm = ln if r"\propto" in self.signs[first:second] else lambda side: side
        return d(logarithm(left), variable), d(logarithm(right), variable)

    def compare(self, first: int, second: int) -> Outcome:
        try:
            outcome = _outcome(*(claim := self.claim(first, second)))
            if is_proved(outcome) and claim[0] != self.lines[first].value:
                variable, *others = self.variables(first, second)
                if not all(is_proved(_outcome(*self.claim(first, second, other))) for other in others):
                    said = f"% const in {latex(variable)}"
                    return Unsupported(
                        f"it holds as a function of {text(variable)}; if only that varies, declare {said}"
                    )
            return outcome
        except ValueError as error:
            return error

    def variables(self, first: int, second: int) -> list[Expr]:
        """Return what was declared to vary, or else every argument of the first side; for ∝, its first."""
        head = self.sides[0].tree.operand if isinstance(self.sides[0].tree, Function) else self.sides[0].tree
        trees = [*head.arguments.items, *head.arguments.given] if isinstance(head, Call) else []
        trees = [self.varying] if self.varying else trees[:1] if r"\propto" in self.signs[first:second] else trees
        names = [getattr(read_lines([tree], self.context)[0][0].value, "name", None) for tree in trees]
        sides = Tuple(self.lines[first].value, self.lines[second].value)
        leaves = {x.name: x for x in free_variables(sides) if isinstance(x, Matrix | Symbol)}
        if not names or names[0] not in leaves:
            raise Unsupported(r"nothing says what varies here; declare it, as in: % const in \mathbf{w}")
        return [leaves[name] for name in names if name in leaves]


def is_proved(outcome: Outcome) -> bool:
    return isinstance(outcome, Verdict) and bool(outcome)


def fails(outcome: Outcome) -> bool:
    return outcome.status == "refuted" if isinstance(outcome, Verdict) else isinstance(outcome, ShapeError)


@lru_cache(maxsize=256)
def _outcome(left: Expr, right: Expr) -> Outcome:
    try:
        return check(left, right)
    except ValueError as error:
        return error
