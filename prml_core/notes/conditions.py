"""Equations that the notes state, which hold only at some points, and the steps that follow from them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sympy import Basic, Expr, Tuple

from prml_core.notes.claims import Reading, fails, proof_of, unknowns_of
from prml_core.notes.findings import Finding
from prml_core.notes.items import Run
from prml_core.symbolic import Verdict
from prml_core.symbolic.expressions import Equation, Named, Zero, shape
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.authored import letters as letters_in
from prml_core.symbolic.reading.syntax import Infix, Tree


class Condition(NamedTuple):
    line: int
    equation: Equation
    stated: Tree | None = None  # as it was typed, if it was plainly put forward and so may be built on


def is_zero(side: Expr) -> bool:
    return side == 0 or isinstance(side, Zero)


def conditions_of(run: Run, reading: Reading, found: Sequence[Finding]) -> Iterator[Condition]:
    """Yield the end of a ⇔ chain, and each equation that is no identity.

    One inside a chain may be a slip, and so may one that contradicts a definition. Nothing is built on those.
    """
    if isinstance(last := reading.lines[-1].value, Equation) and isinstance(tree := reading.sides[-1].tree, Tree):
        yield Condition(found[-1].line, last, tree if all(x.status == "proved" for x in found) else None)
    for step, (outcome, finding) in enumerate(zip(reading.outcomes, found, strict=True)):
        if finding.status != "wrong" and finding.sign == "=" and fails(outcome) and isinstance(outcome, Verdict):
            is_put_forward = not run.inline and (len(found) == 1 or is_zero(outcome.lhs) or is_zero(outcome.rhs))
            if finding.status != "undecided" and not reading.is_loose(step, step + 1):
                stated = _equation(reading, step) if is_put_forward and not isinstance(outcome.lhs, Named) else None
                yield Condition(finding.line, Equation(outcome.lhs, outcome.rhs), stated)


def follows(reading: Reading, step: int, conditions: Sequence[Condition]) -> tuple[Verdict, list[int]] | None:
    """Return a step's proof from one earlier equation in its own symbols, or from all such, with their lines."""
    own, letters = _equation(reading, step), _letters(Tuple(*(x.value for x in reading.lines[step : step + 2])))
    if not any(letters <= _letters(x.equation) for x in conditions) and reading.gives_a_name(step):
        return None  # a new name follows from nothing that does not hold it
    usable = []
    for condition in (x for x in conditions if x.stated and x.stated != own):
        is_within = _letters(condition.equation) <= letters
        if not (is_within or letters <= _letters(condition.equation)) or not (
            read := _with(reading, step, [condition])
        ):
            continue
        left, right, given = read
        proof = proof_of(given[-1], Equation(left, right)) if given and isinstance(given[-1], Equation) else None
        if proof := proof or (proof_of(left, right, given) if is_within else None):
            return proof, [condition.line]
        usable += [condition] * is_within
    if len(usable) > 1 and (read := _with(reading, step, usable)) and (proof := proof_of(*read)):
        return proof, sorted(x.line for x in usable)
    return None


def _with(reading: Reading, step: int, conditions: Sequence[Condition]) -> tuple[Expr, Expr, tuple[Expr, ...]] | None:
    """Return a step's sides and its hypotheses, when these conditions are read along with it."""
    wider = replace(reading, given=[*reading.given, *(x.stated for x in conditions if x.stated)])
    left, right, *given = (x.value for x in (*wider.lines[step : step + 2], *wider.hypotheses))
    if any(isinstance(x, ValueError) for x in (left, right, *given)) or shape(left) != shape(right):
        return None
    return left, right, wider.about(Tuple(left, right))


def _letters(expr: Basic) -> set[str]:
    """Return the stems of the unknowns, which stay the same however their shapes are guessed."""
    return {letter.stem.lower() for x in unknowns_of(expr) for letter in letters_in(latex(x))[:1]}


def _equation(reading: Reading, step: int) -> Tree | None:
    left, right = (side.tree for side in reading.sides[step : step + 2])
    is_read = all(isinstance(x.value, Expr) for x in reading.lines[step : step + 2])
    fits = is_read and not isinstance(reading.outcomes[step], ValueError)
    return Infix("=", left, right) if fits and isinstance(left, Tree) and isinstance(right, Tree) else None
