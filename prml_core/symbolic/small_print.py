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
KINDS = ("prime", "composite", "even", "odd", "integer", "irrational", "noninteger", "rational")


def proved_note(claim: Expr, conditions: Iterable[Condition], opening: str = "✓ Proved") -> Phrase:
    sizes, given = [Math(latex(size)) for size in size_symbols(claim)], hypotheses(claim, conditions)
    note: list[str | Math] = [opening]
    note += [" for all ", *listed(sizes)] if sizes else []
    note += [", given ", *listed(given)] if given else []
    return [*note, "."]


def hypotheses(claim: Expr, conditions: Iterable[Condition]) -> list[Math]:
    """Return what the symbols were declared to be, and the conditions, with one range for each index."""
    tightest = {condition.ranged: condition for condition in ranges(claim) if condition.ranged}
    conditions = dict.fromkeys(tightest.get(condition.ranged, condition) for condition in conditions)
    return [*map(Math, _declared(claim)), *(Math(condition.latex) for condition in conditions)]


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
    wholes = {*size_symbols(claim), *free_indices(claim)}
    for symbol in sorted(claim.free_symbols, key=default_sort_key):
        facts = symbol.assumptions0
        sign, kind = (next(filter(facts.get, names), None) for names in (SIGNS, KINDS))
        if symbol in wholes:  # that it is an integer goes without saying, and its range gives its sign
            sign, kind = None if symbol.is_nonnegative else sign, None if kind == "integer" else kind
        if kind:
            yield rf"{latex(symbol)}\text{{ {' '.join(filter(None, [sign, kind]))}}}"
        elif sign:
            yield f"{latex(symbol)} {SIGNS[sign]}"
