"""Labelled results, and the check that a step which cites one really uses it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sympy import Expr, Tuple, sympify

from prml_core.symbolic.errors import ShapeError, StepError
from prml_core.symbolic.expressions import (
    Chain,
    Equation,
    Inverse,
    Law,
    Named,
    Sign,
    Transpose,
    as_expression,
    counters,
    free_variables,
    map_arguments,
    related,
    shape,
    substitute,
)
from prml_core.symbolic.page.special_cases import require_special_case
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.panel import Fixed, Link, Math, Panel, Phrase, Row, Shown, Tag, relation, tag
from prml_core.symbolic.provers.conditions import conditions
from prml_core.symbolic.small_print import hypotheses, listed
from prml_core.symbolic.well_formed import as_hypotheses, declared


@dataclass(frozen=True, repr=False)
class Result(Shown):
    """That lhs equals rhs, bounds it, or is equivalent to it. Citing one checks it, and displaying one recalls it."""

    label: str
    lhs: Expr
    rhs: Expr
    instance: tuple[tuple[Expr, Expr], ...] = ()
    given: Any = field(default=(), kw_only=True)  # a hypothesis, or several
    sign: Sign = field(default="=", kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "given", as_hypotheses(self.given))

    @property
    def lines(self) -> list[Expr]:
        return [as_expression(self.lhs), as_expression(self.rhs)]

    @property
    def is_definition(self) -> bool:
        return isinstance(self.lhs, Named) and self.lhs.body == self.rhs

    def at(self, **values: Any) -> Result:
        """Return the special case with these values for its symbols, which are given by name.

        Raises ValueError unless the values keep the result's hypotheses.
        """
        whole = Tuple(*self.lines, *self.given)
        by_name = {leaf.name: leaf for leaf in free_variables(whole) if not isinstance(leaf, Chain | Law)}
        if unknown := set(values) - set(by_name):
            raise ValueError(f"{tag(self.label)} has no symbol named {', '.join(sorted(unknown))}")
        wholes = counters(whole)
        given = {
            by_name[name]: sympify(x) if by_name[name] in wholes else as_expression(x) for name, x in values.items()
        }
        case = replace(self, instance=tuple((dict(self.instance) | given).items()))
        try:
            require_special_case(case.instance, case._special(self.lines), case._special(self.given))
        except ValueError as error:
            raise ValueError(f"that is no special case of {tag(self.label)}: {error}") from None
        return case

    def sides(self) -> tuple[Expr, Expr]:
        """Return both sides of the special case."""
        lhs, rhs = self._special([self.lines[0], self.lines[-1]])
        return lhs, rhs

    def own_label(self) -> str:
        """Return the label under which this may enter the ledger."""
        if self.instance:
            raise StepError(f"a special case of {tag(self.label)} cannot stand for it; give it a label of its own")
        return self.label

    def hypotheses(self) -> list[Math]:
        lines = Tuple(*self._special(self.lines))
        return hypotheses(lines, conditions(declared(lines)), self._special(self.given))

    def _special(self, lines: Sequence[Expr]) -> list[Expr]:
        """Put in the values, which also settle the sizes."""
        pairs = [pair for values in self.instance for pair in zip(*map(shape, values), strict=True)]
        replacements = {old: new for old, new in pairs if old.is_Symbol} | dict(self.instance)
        lines = [as_expression(substitute(line, replacements)) for line in lines]
        for old, new in pairs:
            if (wanted := substitute(old, replacements)) != new:
                raise ShapeError(f"a value has the size {new}, where {wanted} is needed")
        return lines

    def reference(self) -> Phrase:
        changes = [Math(rf"{latex(old)} \to {latex(new)}") for old, new in self.instance if latex(old) != latex(new)]
        return [Link(self.label), *(x for n, change in enumerate(changes) for x in (", " if n else " with ", change))]

    def rows(self, aside: Phrase, notes: Sequence[Phrase] = ()) -> list[Row]:
        lhs, rhs = self.sides()
        if isinstance(lhs, Equation):
            return [Row(lhs, aside=aside), Row(rhs, relation(rhs), notes=notes)]
        return [Row(related(lhs, self.sign, rhs), aside=aside, notes=notes)]

    def given_notes(self) -> list[Phrase]:
        return [["Given ", *listed([*map(Math.of, self.given)]), "."]] if self.given else []

    def statement(self, label: str) -> str:
        """Return both sides, without any steps between them."""
        return Panel("result", self.rows([Tag(label)], self.given_notes())).statement(label)

    def panel(self) -> Panel:
        return recall(self).panel()


def recall(*cited: Result | Named) -> Shown:
    """Show results and labelled definitions from other pages, each with a link to where it is established.

    A result comes with its hypotheses.
    """
    rows = []
    for result in map(as_result, cited):
        given = [] if result.is_definition else result.hypotheses()
        rows += result.rows(result.reference(), [["Given ", *listed(given), "."]] if given else [])
    return Fixed(Panel("result", rows))


def as_result(cited: Result | Named) -> Result:
    """Return a result as it is, and a labelled definition as the result that it states."""
    if isinstance(cited, Result):
        return cited
    if isinstance(cited, Named) and cited.label:
        return Result(cited.label, cited, cited.body)
    raise TypeError(f"only a result or a labelled definition can be cited, not {cited!r}")


def require_use(before: Expr, after: Expr, cited: Iterable[Result]) -> None:
    """Raise unless the step makes use of each result in turn: it must take one side away or bring one in."""
    line, after = _plain(before), _plain(after)
    for result in cited:
        lhs, rhs = map(_plain, result.sides())
        for old, new in ((lhs, rhs), (rhs, lhs)):
            if _count(old, line) > _count(old, after):
                line = _replace(line, old, new)
                break
        else:
            if all(_count(side, after) <= _count(side, line) for side in (lhs, rhs)):
                raise StepError(f"it cites {tag(result.label)}, but makes no use of\n{result}")


def _plain(expr: Expr) -> Expr:
    """Undo double inverses and double transposes."""
    if isinstance(expr, Inverse | Transpose) and type(expr.operand) is type(expr):
        return _plain(expr.operand.operand)
    return expr if isinstance(expr, Named) else map_arguments(_plain, expr)


def _count(piece: Expr, line: Expr) -> int:
    """Count what the reader sees, so not what is inside a definition."""
    return 1 if line == piece else 0 if isinstance(line, Named) else sum(_count(piece, x) for x in line.args)


def _replace(line: Expr, old: Expr, new: Expr) -> Expr:
    if line == old or isinstance(line, Named):
        return new if line == old else line
    return map_arguments(lambda argument: _replace(argument, old, new), line)
