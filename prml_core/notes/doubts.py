"""Why a step that fails as it was read may still be right. A step is called wrong only if there is no such reason."""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import chain, repeat

from sympy import Expr, Symbol, Tuple

from prml_core.notes.claims import Reading, Side, checked, constraints_on, fails, is_proved
from prml_core.notes.conditions import Condition
from prml_core.symbolic import ShapeError, Verdict, check
from prml_core.symbolic.expressions import (
    SCALAR,
    Derivative,
    Equation,
    Matrix,
    SumOver,
    Transpose,
    UnderLaw,
    Varying,
    counters,
    free_variables,
    parts,
    shape,
    size_symbols,
    substitute,
)
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.panel import Math, Phrase
from prml_core.symbolic.reading.context import Context
from prml_core.symbolic.reading.sizes import was_left_open
from prml_core.symbolic.reading.syntax import BOLD, Call, Name, Tree, index_letters, is_a_probability, written
from prml_core.symbolic.small_print import listed


def missing_context(reading: Reading, step: int, bold: Set[str]) -> Iterator[Phrase]:
    """Yield each way in which the step may mean something else. `bold` holds the letters that the notes set in bold."""
    outcome = reading.outcomes[step]
    names = reading.names(step)
    if isinstance(outcome, Verdict):
        yield from _structure(outcome, reading.context.outer)
    if guessed := [tree for tree, sense in names.items() if sense is None]:
        what = "it is" if len(guessed) == 1 else "they are"
        lets = "; ".join([*dict.fromkeys(_declaration(tree, reading) for tree in guessed)][:3])
        yield [
            "The meaning of ",
            *listed([Math(written(x)) for x in guessed]),
            f" was guessed. Say what {what}: {lets}",
        ]
    for tree, sense in names.items():
        if sense and sense.doubt and isinstance(sense.meaning, UnderLaw | SumOver):
            yield [Math(latex(sense.meaning)), f" {sense.doubt}. To name a random variable, write: % let z : D, random"]
        elif sense and sense.doubt:
            yield [Math(latex(sense.meaning)), f" {sense.doubt}. Say what it is: {_declaration(tree, reading)}"]
        elif sense and _is_in_another_font(tree, sense.pattern, bold):
            advice = f". If it is not, say what it is: {_declaration(tree, reading)}"
            yield [Math(written(tree)), " was read as ", Math(latex(sense.meaning)), advice]
    sides = [Side.of(side.tokens, other_scope=True) for side in reading.sides]
    if sides[step : step + 2] != reading.sides[step : step + 2] and is_proved(
        replace(reading, sides=sides).compare(step, step + 1)
    ):
        yield ["It holds if ∂, ln, ∑ or ∏ reaches further, or less far, than it was read to. Add brackets."]
    if reading.is_loose(step, step + 1) and not reading.varying:
        yield [r"What varies was guessed. Declare it, as in: % const in \mathbf{w}"]
    if any(isinstance(x.value, ValueError) for x in reading.hypotheses):
        yield ["A hypothesis could not be read in the symbols of this step."]
    if isinstance(outcome, Verdict) and any(
        x.is_Dummy for line in reading.lines[step : step + 2] for x in parts(line.open_value)
    ):
        yield [r"Nothing here gives the size of an I, a 1 or a sum. Write it, as in \mathbf{I}_N or \sum_{n=1}^N."]
    if isinstance(outcome, ShapeError):
        yield from _other_letters(reading, step)
    with suppress(ValueError):
        left, right = reading.claim(step, step + 1)
        by_vector = any(isinstance(x, Derivative) and shape(x.variable) != SCALAR for x in parts(Tuple(left, right)))
        if by_vector and shape(left) != shape(right) and check(Transpose(left), right):
            yield ["It holds if a gradient is a row. The checker takes it for a column, so transpose one side."]


def one_sided(verdict: Verdict, constraints: Sequence[Expr]) -> Iterator[Phrase]:
    """A symbol on one side only may stand for something that the notes never say. An index stands for nothing."""
    lopsided = (free_variables(verdict.lhs) ^ free_variables(verdict.rhs)) - counters(Tuple(verdict.lhs, verdict.rhs))
    lopsided -= free_variables(Tuple(*(x for x in verdict.given if x not in constraints)))
    if names := sorted(map(latex, lopsided)):
        verb = "stands" if len(names) == 1 else "stand"
        yield [
            *listed([*map(Math, names)]),
            f" {verb} on one side only, so it may use a definition or a condition. A definition is: % let name := …",
        ]


def at_a_given_value(verdict: Verdict, conditions: Sequence[Condition]) -> Iterator[Phrase]:
    """The notes may have set a symbol or an index to a value, as in "for n = N"."""
    for line, (symbol, value) in ((x.line, x.equation.args) for x in conditions):
        with suppress(ValueError, TypeError):
            if isinstance(symbol, Symbol | Matrix) and _holds_with(verdict, {symbol: value}):
                yield ["It holds if ", Math(latex(Equation(symbol, value))), f", as on line {line}."]


def in_a_special_case(verdict: Verdict, cases: Sequence[Equation]) -> Iterator[Phrase]:
    """The notes may have said in words what the book takes for a while, such as that q is the posterior."""
    for case in cases:
        with suppress(ValueError, TypeError):
            left, right = (side.xreplace({case.left: case.right}) for side in (verdict.lhs, verdict.rhs))
            if (left, right) != (verdict.lhs, verdict.rhs) and check(left, right, sign=verdict.sign):
                yield ["It holds if ", Math(latex(case)), ", but not in general."]


def in_another_model(verdict: Verdict, constraints: Sequence[Expr]) -> Iterator[Phrase]:
    """A chapter may hold several models with the same symbols, of which only some constrain them."""
    left, right, given = verdict.lhs, verdict.rhs, verdict.given
    unused = [x for x in dict.fromkeys(constraints_on(Tuple(left, right), constraints)) if x not in given]
    if unused and not isinstance(left, Equation) and not fails(checked(left, right, verdict.sign, (*given, *unused))):
        stated = listed([Math(latex(x)) for x in unused])
        yield ["It may hold in the model that has ", *stated, ". If you mean that, give its number to --section."]


def by_a_condition(verdict: Verdict, conditions: Sequence[Condition]) -> Iterator[Phrase]:
    """A step may use an equation that the notes stated earlier, which holds only at some points."""
    example = verdict.counterexample.values if verdict.counterexample else {}
    fails_at_size_one = all(example.get(size) == 1 for size in size_symbols(Tuple(verdict.lhs, verdict.rhs)))
    for line, condition, _ in conditions:
        with suppress(ValueError):
            compared = check(condition, Equation(verdict.lhs, verdict.rhs))
            # The condition's solutions are tried first, so they have all passed if the step's own are what differ.
            if compared or (fails_at_size_one and compared.counterexample and compared.counterexample.right == 0):
                yield [f"It may rest on the equation on line {line}. To have that assumed, write it after % given."]


def _other_letters(reading: Reading, step: int) -> Iterator[Phrase]:
    """The book's letters get borrowed: for a general identity such as (AB)ᵀ = BᵀAᵀ, or C for a constant."""
    if any([token.text for token in side.tokens[-2:]] == ["+", "C"] for side in reading.sides[step : step + 2]):
        yield [r"If C is a constant, write + \text{const}."]
    own = Context(reading.context.senses, formulas=reading.context.formulas)
    if is_proved(replace(reading, context=own).compare(step, step + 1)):
        yield ["It holds for matrices that fit together, though the book's do not. If you mean others, declare them."]


def _is_in_another_font(tree: Tree, pattern: Tree, bold: Set[str]) -> bool:
    """Notes that set a letter both in bold and plain may mean two things by it."""
    if not (isinstance(tree, Name) and isinstance(pattern, Name)):
        return False
    return (tree.font == BOLD) != (pattern.font == BOLD) and tree.stem in bold


def _structure(verdict: Verdict, book: Context | None) -> Iterator[Phrase]:
    """The writer may have left a structure unsaid. The book has not."""
    claim, books = Tuple(verdict.lhs, verdict.rhs), {sense.meaning for sense in book.senses} if book else set()
    squares = [x for x in parts(claim) if isinstance(x, Matrix) and x.structure == "general" and x.rows == x.cols != 1]
    squares = [x for x in squares if x not in books]
    for structure in ("symmetric", "positive definite") if squares else ():
        for chosen in dict.fromkeys([*((x,) for x in squares[:3]), tuple(squares)]):
            with suppress(ValueError):
                if _holds_with(verdict, {x: Matrix(x.name, x.rows, x.cols, structure) for x in chosen}):
                    lets = "; ".join(f"% let {latex(x)} : {_shape(x, chosen)}, {structure}" for x in chosen)
                    yield [f"It holds once this is declared: {lets}"]
                    return


def _holds_with(verdict: Verdict, values: dict[Expr, Expr]) -> bool:
    left, right, *given = substitute(Tuple(verdict.lhs, verdict.rhs, *verdict.given), values)
    return bool(check(left, right, sign=verdict.sign, given=given))


def _shape(leaf: Expr, leaves: Sequence[Expr]) -> str:
    """Return a shape as it is declared, with a letter of its own for each size that was left open."""
    sizes = dict.fromkeys(size for x in leaves for size in shape(x) if size != 1)
    letters = (letter for letter in chain("NMKLD", repeat("size")) if letter not in map(str, sizes))
    names = {
        size: next(letters) if size.is_Dummy or (size.is_Symbol and was_left_open(size)) else latex(size)
        for size in sizes
    }
    return " x ".join(names[size] for size in shape(leaf) if size != 1) or "real"


def _declaration(tree: Tree, reading: Reading) -> str:
    leaves = {sense.pattern: sense.meaning for sense in reading.guesses}
    if isinstance(tree, Name) and isinstance(leaves.get(tree), Symbol | Matrix | Varying):
        return f"% let {written(tree)} : {_shape(leaves[tree], list(leaves.values()))}"
    letters = index_letters(tree)
    if isinstance(tree, Name) and letters and list(tree.subscripts) == letters:
        size = _shape(leaves[tree], list(leaves.values())) if tree in leaves else "real"
        return f"% let {written(tree)} : {size}, for {', '.join(f'{x.stem} = 1..{x.stem.upper()}' for x in letters)}"
    if isinstance(tree, Call) and isinstance(tree.head, Name) and not (tree.head.subscripts or is_a_probability(tree)):
        return f"% let {written(tree.head)}(x) : {'M' if tree.head.font == BOLD else 'real'}"
    if isinstance(tree, Name) and tree.is_letter and tree.stem.isupper():
        return f"% let {written(tree)} : positive, integer"
    return f"% let {written(tree)} := …"
