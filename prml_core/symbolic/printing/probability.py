"""LaTeX for the variables of a chain and for their probabilities."""

from collections.abc import Callable

from sympy import Expr

from prml_core.symbolic.expressions import Chain, Distribution, Indicator, Probability, Rest, Span, Variable
from prml_core.symbolic.printing.names import BREAK, name_latex, subscripted

Random = Chain | Distribution | Indicator | Probability | Rest | Span | Variable
LONG_LIST = 3  # a probability of this many variables and ellipses may wrap before its bar


def probability_latex(expr: Random, index: Callable[[Expr], str]) -> str:
    """Return the LaTeX, given the printer of an index."""

    def listed(*blocks: Random) -> str:
        return ", ".join(probability_latex(block, index) for block in blocks)

    match expr:
        case Probability(distribution, of, given):
            events, conditions = listed(*of), ", ".join(filter(None, [listed(*given), distribution.context]))
            wrap = BREAK if events.count(", ") >= LONG_LIST else ""
            return rf"p({events} {wrap}\mid {conditions})" if conditions else f"p({events})"
        case Distribution():
            return listed(expr(expr.chain))
        case Chain(name) | Rest(Chain(name), ()):
            return name_latex(name.upper(), bold=True)
        case Rest(chain, positions):
            return f"{listed(chain)}_{{/{','.join(map(index, positions))}}}"
        case Span(chain, first, last):
            return listed(chain[first]) + ("" if first == last else rf", \ldots, {listed(chain[last])}")
        case Variable(chain, position):
            return subscripted(name_latex(chain.name.lower(), bold=True), [index(position)])
    return subscripted(name_latex(expr.chain.name.lower()), [index(expr.position), index(expr.state)])
