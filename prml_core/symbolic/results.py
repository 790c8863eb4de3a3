"""Labelled results, and the check that a step which cites one really uses it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from sympy import Expr, Symbol, sympify

from prml_core.symbolic.errors import StepError
from prml_core.symbolic.expressions import (
    Equation,
    Inverse,
    Matrix,
    Named,
    Transpose,
    Varying,
    as_expression,
    map_arguments,
    parts,
    shape,
    substitute,
)
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.panel import Fixed, Link, Math, Panel, Phrase, Row, Shown, relation, tag


@dataclass(frozen=True, repr=False)
class Result(Shown):
    """A statement that lhs equals rhs, or is equivalent to it. Citing one checks it, and displaying one recalls it."""

    label: str
    lhs: Expr
    rhs: Expr
    instance: tuple[tuple[Expr, Expr], ...] = ()

    def at(self, **values: Any) -> Result:
        """Return the special case with these values for its symbols, which are given by name."""
        leaves = [x for x in parts(Equation(self.lhs, self.rhs)) if isinstance(x, Matrix | Varying | Symbol)]
        by_name = {leaf.name: leaf for leaf in leaves}
        if unknown := set(values) - set(by_name):
            raise ValueError(f"{tag(self.label)} has no symbol named {', '.join(sorted(unknown))}")
        return replace(
            self,
            instance=tuple(
                (by_name[name], sympify(x) if by_name[name].is_integer else as_expression(x))
                for name, x in values.items()
            ),
        )

    def sides(self) -> tuple[Expr, Expr]:
        """Return both sides of the special case, whose values also settle its sizes."""
        sizes = {
            old: new for pair in self.instance for old, new in zip(*map(shape, pair), strict=True) if old.is_Symbol
        }
        replacements = sizes | dict(self.instance)
        return substitute(self.lhs, replacements), substitute(self.rhs, replacements)

    def reference(self) -> Phrase:
        changes = [Math(rf"{latex(old)} \to {latex(new)}") for old, new in self.instance if latex(old) != latex(new)]
        return [Link(self.label), *(x for n, change in enumerate(changes) for x in (", " if n else " with ", change))]

    def rows(self, aside: Phrase) -> list[Row]:
        lhs, rhs = self.sides()
        if isinstance(lhs, Equation):
            return [Row(lhs, aside=aside), Row(rhs, relation(rhs))]
        return [Row(Equation(lhs, rhs), aside=aside)]

    def panel(self) -> Panel:
        return recall(self).panel()


def recall(*cited: Result | Named) -> Shown:
    """Show results and labelled definitions from other pages, each with a link to where it is established."""
    return Fixed(Panel("result", [row for x in map(as_result, cited) for row in x.rows(x.reference())]))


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
