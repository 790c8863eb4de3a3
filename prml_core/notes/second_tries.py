"""Ways to prove a step that does not hold as it was first read. Each says what it took, and none ever accuses."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from sympy import Expr, Symbol, Tuple

from prml_core.notes.claims import Reading, checked, is_proved, proof_of, unknowns_of
from prml_core.notes.conditions import Condition, follows
from prml_core.symbolic import Result, Verdict
from prml_core.symbolic.expressions import (
    SCALAR,
    Integral,
    Matrix,
    Minus,
    Notation,
    Quotient,
    Times,
    free_variables,
    parts,
    shape,
    substitute,
)
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.panel import Math, Phrase
from prml_core.symbolic.reading.sizes import was_left_open
from prml_core.symbolic.small_print import listed

SIZE_LETTERS = set("DKLMN")
Try = tuple[Verdict, Phrase]


def second_try(reading: Reading, step: int, conditions: Sequence[Condition], results: Iterable[Result]) -> Try | None:
    outcome = reading.outcomes[step]
    if isinstance(outcome, Verdict) and outcome.sign != "=":
        return next(_by_an_inequality(outcome, results), None)
    if not isinstance(outcome, Verdict) or reading.signs[step] != "=" or reading.is_loose(step, step + 1):
        return None
    if found := follows(reading, step, conditions):
        return found[0], ["It follows from ", *listed([f"the equation on line {line}" for line in found[1]]), "."]
    with suppress(ValueError):
        guessed = {sense.meaning for sense in reading.guesses}
        return next(_with_more_guessed(outcome, guessed), None) or next(_under_the_integral(outcome), None)
    return None


def _by_an_inequality(verdict: Verdict, results: Iterable[Result]) -> Iterator[Try]:
    """An inequality holds if its sides differ by just what those of one of the book's do."""

    def surplus(left: Expr, right: Expr, sign: str) -> Expr:
        return Minus(left, right) if ">" in sign else Minus(right, left)

    for result in results if verdict.status == "undecided" else ():
        if result.sign != "=" and not result.given and ("=" in verdict.sign or "=" not in result.sign):
            own, books = surplus(verdict.lhs, verdict.rhs, verdict.sign), surplus(*result.sides(), result.sign)
            if (proof := proof_of(own, books)) and is_proved(known := checked(*result.sides(), result.sign)):
                conditions = tuple(dict.fromkeys(proof.conditions + getattr(known, "conditions", ())))
                yield replace(proof, conditions=conditions), [f"It is the book's ({result.label}), rearranged."]


def _with_more_guessed(verdict: Verdict, guessed: set[Expr]) -> Iterator[Try]:
    """A letter such as M may be a size that was left open. What an integral needs to be positive may be so."""
    claim = Tuple(verdict.lhs, verdict.rhs, *verdict.given)
    symbols = sorted(claim.free_symbols, key=str)
    numbers = [x for x in symbols if x in guessed and x.name not in SIZE_LETTERS] if claim.has(Integral) else []
    positive = {x: Symbol(x.name, positive=True) for x in numbers}
    if positive and verdict.status == "undecided" and (proof := _proof_with(claim, positive)):
        yield proof, ["Its numbers were taken to be positive."]
    letters = [x for x in symbols if x.name in SIZE_LETTERS and (x in guessed or x.is_integer)]
    for letter, size in product(letters, filter(was_left_open, symbols)):
        whole = letter if letter.is_integer else Symbol(letter.name, integer=True, positive=True)
        if proof := _proof_with(claim, {**positive, letter: whole, size: whole}):
            yield proof, ["A size that nothing states was taken to be ", Math(latex(whole)), "."]


def _proof_with(claim: Tuple, values: dict[Expr, Expr]) -> Verdict | None:
    left, right, *given = substitute(claim, values)
    return proof_of(left, right, tuple(given))


def _under_the_integral(verdict: Verdict) -> Iterator[Try]:
    """Integrals are equal if their integrands are, for every value of the variable."""
    left, right, variables = verdict.lhs, verdict.rhs, set()
    while (first := _integrand(left)) and (second := _integrand(right)) and first[0] == second[0]:
        variable, left, right = first[0], first[1], second[1]
        if _has_a_gamma_density(left, variable) and _has_a_gamma_density(right, variable):
            positive = Matrix(variable.name, 1, 1, "positive")
            left, right, variable = substitute(Tuple(left, right, variable), {variable: positive})
        variables.add(variable)
        proof = proof_of(left, right)
        if proof and variables.isdisjoint(unknowns_of(Tuple(*(y for x in proof.conditions for y in x.witnesses)))):
            yield proof, ["The integrands were compared, and the integrals are taken to exist."]


def _integrand(expr: Expr) -> tuple[Expr, Expr] | None:
    """Return the variable and the body of an integral, with the factors that stand beside it taken inside."""
    match expr:
        case Integral(variable, body):
            return variable, body
        case Times(a, b) if shape(a) == SCALAR and (inner := _integrand(b)) and inner[0] not in free_variables(a):
            return inner[0], a * inner[1]
        case Times(a, b) | Quotient(a, b) if (inner := _integrand(a)) and inner[0] not in free_variables(b):
            return inner[0], expr.func(inner[1], b)
    return None


def _has_a_gamma_density(expr: Expr, variable: Expr) -> bool:
    """Then the variable runs only over positive values."""
    return any(isinstance(x, Notation) and "{Gam}" in x.name and x.shown[:1] == (variable,) for x in parts(expr))
