"""Why a step that fails as it was read may still be right. A step is called wrong only if there is no such reason."""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace

from sympy import Expr, Tuple

from prml_core.notes.claims import Reading, Side, is_proved
from prml_core.symbolic import Verdict, check
from prml_core.symbolic.expressions import (
    SCALAR,
    Derivative,
    Equation,
    Matrix,
    Transpose,
    Zero,
    counters,
    free_variables,
    parts,
    shape,
    substitute,
)
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.panel import Math, Phrase
from prml_core.symbolic.reading.syntax import BOLD, Call, Name, Tree, written
from prml_core.symbolic.small_print import listed


def missing_context(reading: Reading, step: int, bold: Set[str]) -> Iterator[Phrase]:
    """Yield each way in which the step may mean something else. `bold` holds the letters that the notes set in bold."""
    outcome = reading.outcomes[step]
    names = dict(name for line in reading.lines[step : step + 2] for name in line.names)
    if isinstance(outcome, Verdict):
        yield from _structure(outcome)
    if guessed := [tree for tree, sense in names.items() if sense is None]:
        what = "it is" if len(guessed) == 1 else "they are"
        lets = "; ".join(_declaration(tree, reading) for tree in guessed[:3])
        yield [
            "The meaning of ",
            *listed([Math(written(x)) for x in guessed]),
            f" was guessed. Say what {what}: {lets}",
        ]
    for tree, sense in names.items():
        if sense and sense.doubt:
            yield [Math(latex(sense.meaning)), f" {sense.doubt}. Say what it is: {_declaration(tree, reading)}"]
        elif sense and _is_in_another_font(tree, sense.pattern, bold):
            advice = f". If it is not, say what it is: {_declaration(tree, reading)}"
            yield [Math(written(tree)), " was read as ", Math(latex(sense.meaning)), advice]
    sides = [Side.of(side.tokens, other_scope=True) for side in reading.sides]
    if sides[step : step + 2] != reading.sides[step : step + 2] and is_proved(
        replace(reading, sides=sides).compare(step, step + 1)
    ):
        yield ["It holds if ∂, ln or ∏ reaches further, or less far, than it was read to. Add brackets."]
    with suppress(ValueError):
        left, right = reading.claim(step, step + 1)
        by_vector = any(isinstance(x, Derivative) and shape(x.variable) != SCALAR for x in parts(Tuple(left, right)))
        if by_vector and shape(left) != shape(right) and check(Transpose(left), right):
            yield ["It holds if a gradient is a row. The checker takes it for a column, so transpose one side."]


def is_zero(side: Expr) -> bool:
    return side == 0 or isinstance(side, Zero)


def one_sided(verdict: Verdict) -> Iterator[Phrase]:
    """A symbol on one side only may stand for something that the notes never say. An index stands for nothing."""
    lopsided = (free_variables(verdict.lhs) ^ free_variables(verdict.rhs)) - counters(Tuple(verdict.lhs, verdict.rhs))
    if names := sorted(map(latex, lopsided)):
        verb = "stands" if len(names) == 1 else "stand"
        yield [
            *listed([*map(Math, names)]),
            f" {verb} on one side only. If that is by a definition, give it: % let {names[0]} := …",
        ]


def by_a_condition(verdict: Verdict, conditions: Sequence[tuple[int, Equation]]) -> Iterator[Phrase]:
    """A step may use an equation that the notes stated earlier, which holds only at some points."""
    for line, condition in conditions:
        with suppress(ValueError):
            compared = check(condition, Equation(verdict.lhs, verdict.rhs))
            if compared or (compared.counterexample and compared.counterexample.right == 0):
                yield [f"It may rest on the equation on line {line}, which the checker cannot yet assume."]


def is_a_probability(tree: Tree) -> bool:
    return isinstance(tree, Call) and isinstance(tree.head, Name) and tree.head.stem in ("p", "P", "q")


def _is_in_another_font(tree: Tree, pattern: Tree, bold: Set[str]) -> bool:
    """Notes that set a letter both in bold and plain may mean two things by it."""
    if not (isinstance(tree, Name) and isinstance(pattern, Name)):
        return False
    return (tree.font == BOLD) != (pattern.font == BOLD) and tree.stem in bold


def _structure(verdict: Verdict) -> Iterator[Phrase]:
    claim = Tuple(verdict.lhs, verdict.rhs)
    squares = [x for x in parts(claim) if isinstance(x, Matrix) and x.structure == "general" and x.rows == x.cols != 1]
    for structure in ("symmetric", "positive definite") if squares else ():
        for chosen in dict.fromkeys([*((x,) for x in squares[:3]), tuple(squares)]):
            with suppress(ValueError):
                if check(*substitute(claim, {x: Matrix(x.name, x.rows, x.cols, structure) for x in chosen})):
                    lets = "; ".join(
                        f"% let {latex(x)} : {_size(x.rows)} x {_size(x.cols)}, {structure}" for x in chosen
                    )
                    yield [f"It holds once this is declared: {lets}"]
                    return


def _size(size: Expr) -> str:
    return "N" if size.is_Dummy or str(size).startswith("d_") else latex(size)


def _declaration(tree: Tree, reading: Reading) -> str:
    leaf = next((sense.meaning for sense in reading.guesses if sense.pattern == tree), None)
    if leaf is None and isinstance(tree, Name) and tree.subscripts and tree.font != BOLD:  # one of a table of numbers
        return f"% let {written(replace(tree.base, font=BOLD))} : {' x '.join('NM'[: len(tree.subscripts)])}"
    if leaf is None or isinstance(tree, Call):
        return f"% let {written(tree)} := …"
    rows, cols = shape(leaf)
    other = "M" if cols != rows and cols.is_Dummy else _size(cols)
    return f"% let {written(tree)} : " + (
        "real" if shape(leaf) == SCALAR else _size(rows) + (f" x {other}" * (cols != 1))
    )
