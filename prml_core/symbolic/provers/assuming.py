"""The matrix prover under hypotheses: each equation that is given or declared becomes a rule on normal forms."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from sympy import Basic, Expr, Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Equation,
    ForAll,
    Inequality,
    Inverse,
    Minus,
    Statement,
    Transpose,
    free_variables,
    margins,
)
from prml_core.symbolic.provers import words
from prml_core.symbolic.provers.matrix_prover import MatrixProver
from prml_core.symbolic.provers.relations import Relations
from prml_core.symbolic.provers.scopes import instances, picks, room, varying_in
from prml_core.symbolic.provers.structures import constraints
from prml_core.symbolic.provers.words import Polynomial
from prml_core.symbolic.rules import Rule

READINGS = 2  # of the hypotheses: one may bring out the indices, or the form, that another needs


class AssumingProver(MatrixProver):
    def __init__(self, used: set[Rule], given: Sequence[Statement] = ()) -> None:
        super().__init__(used)
        self.given = list(given)
        self.declared: dict[Expr, list[Statement]] = {}  # for each unknown met, its constraints
        self.relations = Relations(self.scalars, self.budget)
        self.cases: list[Equation | Inequality] = []  # all that is known, with no `for_all` left

    def proves(self, lhs: Expr, rhs: Expr) -> bool:
        sides = [x for side in (lhs, rhs) for x in (side.args if isinstance(side, Equation) else [side])]
        return any(self._agree(lhs, rhs) for _ in self._readings(sides)) or super().proves(lhs, rhs)

    def assume(self, sides: Sequence[Expr]) -> None:
        for _ in self._readings(sides):
            pass

    def _readings(self, sides: Sequence[Expr]) -> Iterator[None]:
        """Learn the hypotheses, at each index that the sides hold or that their sums run over. Pause after each go."""
        claim = Tuple(*sides, *self.given)
        # Inside an integral or an average, a letter stands for every value, and not for the one of a hypothesis.
        given = [hypothesis for hypothesis in self.given if varying_in(claim).isdisjoint(free_variables(hypothesis))]
        self.algebra.used.update([Rule.HYPOTHESIS] if given else [])
        for _ in range(READINGS):
            known = [*given, *(x for own in self.declared.values() for x in own)]
            self.cases = [x for x in instances(known, *self._indices(claim)) if not isinstance(x, ForAll)]
            self._learn(self.cases)
            for side in sides:
                self.form(side)
            yield

    def form(self, expr: Expr) -> Polynomial:
        if expr not in self.forms:
            if expr not in self.declared and (own := list(constraints(expr))):
                self.algebra.used.add(Rule.STRUCTURE)
                self.declared[expr] = own
                for right in (statement.right for statement in own if isinstance(statement, Equation)):
                    self.form(right)  # first, since rules lead to the older letter
            self.forms[expr] = self.reduced(super().form(expr))
        return self.forms[expr]

    def reduced(self, form: Polynomial) -> Polynomial:
        return words.collect((word, self.relations.reduced(c)) for word, c in form.items())

    def _indices(self, claim: Basic) -> tuple[list[Expr], set[Expr]]:
        """Return the indices in use, and what is known of their ranges. An empty range has no index."""
        private = {x: limits for x, limits in self._private().items() if (limits[1] - limits[0]).is_nonnegative}
        known = {margin for x, limits in private.items() for margin in room(x, *limits)}
        return [*picks(claim), *private], known | margins(claim)

    def _private(self) -> dict[Expr, tuple[Expr, Expr]]:
        return {x: limits for limits, own in self.indices.items() for x in own}

    def _learn(self, cases: Sequence[Equation | Inequality]) -> None:
        """Form every equation before any becomes a rule, or the terms of a sum of them would vanish one by one."""
        gaps: list[tuple[Polynomial, set[Expr] | None]] = []
        for case in cases:
            with suppress(Unsupported):  # the proof may not need it
                gaps += self._gaps(case)
        for gap, on_left in gaps:
            if on_left is None:
                self.algebra.rewriting.pending += [gap, words.transpose(gap)]
            else:
                self.relations.add(gap[()], partial(self._merit, on_left=on_left))
        if gaps:
            self.algebra.rewriting.complete()
            self.forms.clear()

    def _gaps(self, case: Equation | Inequality) -> Iterator[tuple[Polynomial, set[Expr] | None]]:
        """Yield what a statement says is zero. A scalar comes with the atoms on the left of its equation."""
        if isinstance(case, Inequality):
            if case.strict:
                for definite in (case.surplus, Inverse(case.surplus)):  # the rules may now divide by it
                    self.algebra.state_definite(self.form(definite))
            yield from self._gaps(Equation(Transpose(case.surplus), case.surplus)) if case.shape != SCALAR else ()
        elif gap := self.form(Minus(case.left, case.right)):
            yield gap, self.scalar(case.left).free_symbols if case.shape == SCALAR else None
            yield from ((turned, None) for turned in self._right_inverse(gap))

    def _right_inverse(self, gap: Polynomial) -> Iterator[Polynomial]:
        """For square matrices, XY = cI gives YX = cI, unless c is zero."""
        match sorted(gap, key=len):
            case [(), (X, Y)] if X.rows == X.cols and self.scalars.is_nonzero(gap[()]):
                yield {(Y, X): gap[X, Y], (): gap[()]}

    def _merit(self, x: Expr, on_left: set[Expr]) -> tuple[int, bool, bool]:
        """Remove first what depends on the most indices, then what the reader wrote on the left, then an atom."""
        return len(self.scalars.symbols(x) & self._private().keys()), x in on_left, x in self.scalars.hidden
