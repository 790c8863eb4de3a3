"""The search for a point that solves one equation and not another. A random one solves neither, so it is moved."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from prml_core.symbolic.errors import Undefined, Unsupported
from prml_core.symbolic.expressions import Equation, Statement, size_symbols
from prml_core.symbolic.refuter import solving
from prml_core.symbolic.refuter.counterexample import Counterexample
from prml_core.symbolic.refuter.dual import differs, vanishes
from prml_core.symbolic.refuter.evaluation import Point
from prml_core.symbolic.refuter.hypotheses import ENCLOSED, settled
from prml_core.symbolic.refuter.requirements import Requirement, all_of, gaps
from prml_core.symbolic.refuter.slots import slots_of

THOROUGH_SIZE = 3
NUMERICAL_SIZE = 2  # that of a mixture whose responsibilities are not all one


def solutions(
    equation: Equation, point: Point, given: Sequence[Statement] = (), *, search: bool, numerically: bool
) -> Iterator[Point]:
    """Yield points at which the equation holds, and the hypotheses still do, each with one unknown changed.

    An equation that is solved for a symbol gives its solution away. For any other, `search` tries every unknown for an
    exact one, and `numerically` for one that is only enclosed.
    """
    problem = solving.Problem(point, [Requirement(equation)], all_of(given, point), Random(0))
    methods = [solving.read_off, *[solving.rational, solving.linear] * search, *ENCLOSED * numerically]
    return problem.solutions(methods, slots_of(point, [equation]))


class Equivalence:
    def __init__(self, claim: Equation, given: Sequence[Statement], thorough: bool) -> None:
        self.claim, self.given, self.thorough = claim, given, thorough
        self.sides, self.random = [Requirement(side) for side in claim.args], Random(0)
        self.shared = self.excluded = False  # whether a solution of one has solved the other, or left it undefined

    def separate(self, point: Point) -> Counterexample | None:
        gaps(reversed(self.sides), point)  # both must be defined, and a new line is the likelier not to be
        if not all(side.is_certain(point) for side in self.sides):
            return None
        if found := self._compare(point):
            return found
        for side in self.claim.args:
            for solution in self._solutions(side, point):
                try:
                    if found := self._compare(solution):
                        return found
                except Undefined:
                    self.excluded = True
        return None

    def conclude(self) -> None:
        if self.excluded and not self.shared:
            raise Unsupported("one equation is undefined at every solution of the other that was found")

    def _solutions(self, side: Equation, point: Point) -> Iterator[Point]:
        size = max((point.integers[size] for size in size_symbols(self.claim)), default=1)
        search, numerically = size <= (THOROUGH_SIZE if self.thorough else 1), self.thorough and size == 1
        is_unsolved = True
        for solution in solutions(side, point, self.given, search=search, numerically=numerically):
            is_unsolved = False
            yield solution
        if is_unsolved and self.thorough and size == NUMERICAL_SIZE:
            yield from islice(solutions(side, point, self.given, search=False, numerically=True), 1)
        if self.given and search:  # a solution may need several unknowns to change together
            with suppress(Undefined):
                yield settled(point, [*self.given, side], self.random, generic=False)

    def _compare(self, point: Point) -> Counterexample | None:
        left, right = (side.gap(point) for side in self.sides)
        self.shared |= vanishes(left) and vanishes(right)
        if (vanishes(left) and differs(right)) or (vanishes(right) and differs(left)):
            return Counterexample.at(point, [side.difference for side in self.sides], self.given, of_equations=True)
        return None
