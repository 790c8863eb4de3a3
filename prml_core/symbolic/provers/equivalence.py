"""Two equations have the same solutions if invertible factors, on either side, turn one into the other."""

from prml_core.symbolic.expressions.node import Shape
from prml_core.symbolic.provers import words
from prml_core.symbolic.provers.algebra import Algebra
from prml_core.symbolic.provers.words import Polynomial, monomial
from prml_core.symbolic.rules import Rule


def are_equivalent(algebra: Algebra, first: Polynomial, second: Polynomial, shape: Shape) -> bool:
    """Say whether two polynomials are zero together."""
    algebra.used.add(Rule.EQUIVALENCE)
    pairs = [(first, second), (second, first)]
    pairs += [(words.transpose(first), second)] if shape[0] == shape[1] != 1 else []
    if algebra.rewriting.pending:  # no factor can cancel until the inverses are known
        algebra.rewriting.complete()
        pairs = [(algebra.reduce(one), algebra.reduce(other)) for one, other in pairs]
    return any(_is_multiple(algebra, *pair, shape) for pair in pairs)


def _is_multiple(algebra: Algebra, first: Polynomial, second: Polynomial, shape: Shape) -> bool:
    lefts, rights = ([monomial(), *algebra.invertibles(size)] for size in shape)
    lefts += [start for start in _invertible_starts(algebra, second) if start not in lefts]
    rights += [x for x in map(words.transpose, _invertible_starts(algebra, words.transpose(second))) if x not in rights]
    multiples = (algebra.multiply(left, first, right) for left in lefts for right in rights)
    return any(_are_proportional(algebra, multiple, second) for multiple in multiples)


def _invertible_starts(algebra: Algebra, polynomial: Polynomial) -> list[Polynomial]:
    """Return each product of invertible letters with which a word begins."""
    starts = dict.fromkeys(word[:length] for word in polynomial for length in range(1, len(word) + 1))
    return [monomial(*start) for start in starts if algebra.is_invertible(start)]


def _are_proportional(algebra: Algebra, first: Polynomial, second: Polynomial) -> bool:
    if not first or first.keys() != second.keys():
        return first == second
    ratio = words.cancel(next(c / second[word] for word, c in first.items()))
    return algebra.scalars.is_nonzero(ratio) and not words.add(first, second, -ratio)
