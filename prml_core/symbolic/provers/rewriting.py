"""Turning relations between words into rewriting rules: a bounded Gröbner completion.

Given only X X⁻¹ = I for each inverse, this finds their consequences, such as the Woodbury identity.
Every rule is a combination of the relations, so stopping early can lose a proof but never invent one.
"""

from collections.abc import Callable, Iterator
from operator import itemgetter

from sympy import Expr, S

from prml_core.symbolic.budget import Budget
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.provers.words import Letter, Polynomial, Word, add, collect, order, replace, scaled

MAX_RELATIONS = 400
MAX_OVERLAP = 12  # letters


class Rewriting:
    def __init__(self, may_divide_by: Callable[[Expr], bool], budget: Budget) -> None:
        self.rules: dict[Word, Polynomial] = {}
        self.lengths: dict[Letter, list[int]] = {}  # of the heads that begin with each letter, the shortest first
        self.pending: list[Polynomial] = []  # each is known to be zero
        self.has_outer_products = False  # whether a rule may match across the two ends of a 1×1 word
        self.may_divide_by, self.budget = may_divide_by, budget

    def rewrite(self, word: Word) -> Polynomial | None:
        """Apply one rule, or return None if none applies."""
        for start, letter in enumerate(word):
            for length in self.lengths.get(letter, ()):
                if (head := word[start : start + length]) in self.rules:
                    return replace(word, start, start + len(head), self.rules[head])
        return None

    def complete(self) -> None:
        """Take the relations with the shortest words first."""
        queue: list[tuple[int, Polynomial]] = []
        for _ in range(MAX_RELATIONS):
            queue += [(max(map(len, relation), default=0), relation) for relation in self.pending]
            self.pending.clear()
            if not queue:
                return
            queue.sort(key=itemgetter(0), reverse=True)
            if relation := reduce_fully(queue.pop()[1], self.rewrite, self.budget):
                self._orient(relation)
        self.pending.clear()

    def _orient(self, relation: Polynomial) -> None:
        """Make the rule that removes a relation's greatest word, and queue what it implies with the others."""
        head = max(relation, key=order)
        if not self.may_divide_by(relation[head]):
            return
        if not head:
            raise Unsupported("the claim inverts a matrix that cannot be invertible")
        for old in [old for old in self.rules if _contains(old, head)]:
            self.pending.append(add(self.rules.pop(old), {old: S.NegativeOne}))
        self.rules[head] = collect((word, -c / relation[head]) for word, c in relation.items() if word != head)
        self.lengths[head[0]] = sorted({len(head), *self.lengths.get(head[0], ())})
        self.has_outer_products |= any(letter.is_column for letter in head[:-1])
        for other in self.rules:
            self.pending += self._overlaps(head, other) if other[0] in head else []
            self.pending += self._overlaps(other, head) if head[0] in other and other != head else []

    def _overlaps(self, first: Word, second: Word) -> Iterator[Polynomial]:
        """Where one head ends as another begins, a word can be rewritten in two ways. Yield their differences."""
        for shared in range(1, min(len(first), len(second))):
            if first[-shared:] == second[:shared] and len(word := first + second[shared:]) <= MAX_OVERLAP:
                one_way = replace(word, 0, len(first), self.rules[first])
                yield add(one_way, replace(word, len(first) - shared, len(word), self.rules[second]), S.NegativeOne)


def reduce_fully(polynomial: Polynomial, rewrite: Callable[[Word], Polynomial | None], budget: Budget) -> Polynomial:
    """Rewrite words until none changes."""
    finished: list[tuple[Word, Expr]] = []
    while polynomial:
        budget.spend(len(polynomial))
        unfinished = []
        for word, c in polynomial.items():
            if (rewritten := rewrite(word)) is None:
                finished.append((word, c))
            else:
                unfinished += [(new, scaled(c, factor)) for new, factor in rewritten.items()]
        polynomial = collect(unfinished) if unfinished else {}
    return collect(finished)


def _contains(word: Word, piece: Word) -> bool:
    return piece[0] in word and any(word[n : n + len(piece)] == piece for n in range(len(word) - len(piece) + 1))
