"""The small print under a panel, which says exactly what was established."""

from collections.abc import Iterable, Iterator

from sympy import Expr, default_sort_key

from prml_core.symbolic.expressions import Matrix, free_indices, parts, size_symbols
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.panel import Math, Phrase
from prml_core.symbolic.provers import Condition
from prml_core.symbolic.provers.conditions import ranges
from prml_core.symbolic.refuter import Counterexample

SIGNS = {"positive": "> 0", "negative": "< 0", "nonnegative": r"\geq 0", "nonpositive": r"\leq 0", "nonzero": r"\neq 0"}


def proved_note(claim: Expr, conditions: Iterable[Condition], opening: str = "✓ Proved") -> Phrase:
    sizes = [Math(latex(size)) for size in size_symbols(claim)]
    tightest = {condition.ranged: condition for condition in ranges(claim) if condition.ranged}
    conditions = dict.fromkeys(tightest.get(condition.ranged, condition) for condition in conditions)
    hypotheses = [*map(Math, _declared(claim)), *(Math(condition.latex) for condition in conditions)]
    note: list[str | Math] = [opening]
    note += [" for all ", *listed(sizes)] if sizes else []
    note += [", given ", *listed(hypotheses)] if hypotheses else []
    return [*note, "."]


def refuted_notes(counterexample: Counterexample) -> list[Phrase]:
    assignments, outcomes = (list(map(Math, x)) for x in (counterexample.assignments(), counterexample.outcomes()))
    return [["✗ Refuted", *([" at ", *listed(assignments)] if assignments else []), ":"], [*listed(outcomes), "."]]


def listed(items: list) -> list:
    """Put commas between the items, and "and" before the last."""
    separators = [", "] * (len(items) - 2) + [" and ", ""]
    return [x for pair in zip(items, separators[-len(items) :], strict=False) for x in pair if x]


def _declared(claim: Expr) -> Iterator[str]:
    """Yield what the claim's symbols were declared to be."""
    for matrix in sorted((part for part in parts(claim) if isinstance(part, Matrix)), key=default_sort_key):
        if matrix.structure == "positive":
            yield f"{latex(matrix)} > 0"
        elif matrix.structure != "general":
            yield rf"{latex(matrix)}\text{{ {matrix.structure}}}"
    for symbol in sorted(claim.free_symbols - {*size_symbols(claim), *free_indices(claim)}, key=default_sort_key):
        if sign := next((sign for fact, sign in SIGNS.items() if symbol.assumptions0.get(fact)), None):
            yield f"{latex(symbol)} {sign}"
