"""The small print under a panel, which says exactly what was established."""

from collections.abc import Iterable, Iterator, Sequence

from sympy import Expr, Tuple, default_sort_key

from prml_core.symbolic.expressions import (
    SCALAR,
    Derivative,
    Family,
    Function,
    Law,
    LawWithMoments,
    MarkovChain,
    Statement,
    Structured,
    free_indices,
    parts,
    size_symbols,
)
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.panel import Math, Phrase
from prml_core.symbolic.provers import Condition
from prml_core.symbolic.provers.conditions import ranges
from prml_core.symbolic.refuter import Counterexample

SIGNS = {"positive": "> 0", "negative": "< 0", "nonnegative": r"\geq 0", "nonpositive": r"\leq 0", "nonzero": r"\neq 0"}
STRUCTURES = {
    "positive": " > 0",
    "simplex": r"\text{ positive, summing to one down a column}",
    "simplex rows": r"\text{ positive, summing to one along a row}",
    "1-of-K": r"\text{ in the 1-of-K coding down a column}",
    "1-of-K rows": r"\text{ in the 1-of-K coding along a row}",
    "orthonormal columns": r"\text{ with orthonormal columns}",
}
KINDS = ("prime", "composite", "even", "odd", "integer", "irrational", "noninteger", "rational")


def proved_note(
    claim: Expr, conditions: Iterable[Condition], opening: str = "✓ Proved", given: Sequence[Statement] = ()
) -> Phrase:
    sizes = [Math(latex(size)) for size in size_symbols(Tuple(claim, *given))]
    needs = hypotheses(claim, conditions, given)
    note: list[str | Math] = [opening]
    note += [" for all ", *listed(sizes)] if sizes else []
    note += [", given ", *listed(needs)] if needs else []
    return [*note, ".", *_symmetrised(claim)]


def hypotheses(claim: Expr, conditions: Iterable[Condition], given: Sequence[Statement] = ()) -> list[Math]:
    """Return what the symbols were declared to be, what is given, and the conditions, with one range for each index."""
    claim = Tuple(claim, *given)
    tightest = {condition.ranged: condition for condition in ranges(claim) if condition.ranged}
    printed = [tightest.get(condition.ranged, condition).latex for condition in conditions]
    implied = {x.removesuffix(" > 0") + r" \neq 0" for x in printed if x.endswith(" > 0")}  # by another step's
    stated = [*map(Math, _declared(claim)), *map(Math.of, given), *(Math(x) for x in printed if x not in implied)]
    return list(dict.fromkeys(stated))


def undecided_notes(reason: str, remainder: Expr | None) -> list[Phrase]:
    if remainder is None:
        return [[f"Undecided: {reason}."]]
    return [[f"Undecided: {reason}.", " What is left of the difference is ", Math.of(remainder), "."]]


def refuted_notes(counterexample: Counterexample) -> list[Phrase]:
    assignments, outcomes = (list(map(Math, x)) for x in (counterexample.assignments(), counterexample.outcomes()))
    return [["✗ Refuted", *([" at ", *listed(assignments)] if assignments else []), ":"], [*listed(outcomes), "."]]


def listed(items: list) -> list:
    """Put commas between the items, and "and" before the last."""
    separators = [", "] * (len(items) - 2) + [" and ", ""]
    return [x for pair in zip(items, separators[-len(items) :], strict=False) for x in pair if x]


def _symmetrised(claim: Expr) -> list[str | Math]:
    variables = [part.variable for part in parts(claim) if isinstance(part, Derivative)]
    symmetric = dict.fromkeys(x for x in variables if getattr(x, "symmetric", False) and x.shape != SCALAR)
    return [" The gradient by ", *listed([Math(latex(x)) for x in symmetric]), " is symmetrised."] if symmetric else []


def _declared(claim: Expr) -> Iterator[str]:
    """Yield what the claim's symbols were declared to be."""
    for unknown in sorted(parts(claim), key=lambda part: getattr(part, "name", "")):
        if isinstance(unknown, Structured) and unknown.structure != "general":
            own = STRUCTURES.get(unknown.structure, rf"\text{{ {unknown.structure}}}")
            yield (r"\text{each }" if isinstance(unknown, Family) else "") + latex(unknown) + own
        if isinstance(unknown, Function) and unknown.order == "exchangeable":
            yield rf"{latex(unknown)}\text{{ symmetric in its arguments}}"
        if isinstance(unknown, MarkovChain):
            yield rf"{latex(unknown.chain)}\text{{ a Markov chain of order {unknown.order}}}"
        if isinstance(unknown, LawWithMoments):
            (x,), mean, covariance = unknown.variables, latex(unknown.mean), latex(unknown.covariance)
            independent = " independent, each" if isinstance(x, Family) else ""
            yield rf"{latex(x)}\text{{{independent} of mean }}{mean}"
            is_set_apart = unknown.name not in ("", x.name) and not independent  # as cov_k[x] is from cov[x]
            moment = latex(unknown.cov(x)) if is_set_apart else rf"\operatorname{{cov}}[{latex(x)}]"
            yield f"{moment} = {covariance}"
        elif isinstance(unknown, Law):
            yield rf"{latex(unknown)}\text{{ over any distribution of }}{', '.join(map(latex, unknown.variables))}"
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
