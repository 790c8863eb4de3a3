"""Reading several lines together."""

import re
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise
from typing import NamedTuple

from sympy import Expr, Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.reading.context import Context, Sense
from prml_core.symbolic.reading.guesses import Hints
from prml_core.symbolic.reading.meaning import Reader
from prml_core.symbolic.reading.moments import UNNAMED, with_guessed_laws
from prml_core.symbolic.reading.statements import quantified
from prml_core.symbolic.reading.syntax import Tree

MAX_READINGS = 6  # each knows what the one before it learnt about the undeclared symbols


class Line(NamedTuple):
    """An expression, or the error that stands in its place, with every name in it and the sense that each has."""

    value: Expr | ValueError
    names: Sequence[tuple[Tree, Sense | None]] = ()
    open_value: Expr | None = None  # the value, with the sizes that nothing fixed still open

    @property
    def guessed(self) -> list[Tree]:
        return [tree for tree, sense in self.names if sense is None]


def read_lines(
    trees: Sequence[Tree | Expr | ValueError], context: Context, given: Sequence[Tree | Expr] = ()
) -> tuple[list[Line], list[Sense]]:
    """Read lines that should all have one shape, and then some hypotheses in the same symbols.

    Return them all, and the meanings that were guessed for undeclared names.
    """
    hints = Hints(definite=set(context.definite))
    for _ in range(MAX_READINGS):
        before, reader = deepcopy(hints), Reader(context, hints)
        lines = [_read(tree, reader) for tree in (*trees, *given)]
        readable = [place for place, line in enumerate(lines) if isinstance(line.value, Expr)]
        for pair in pairwise(place for place in readable if place < len(trees)):
            values = [lines[place].value for place in pair]
            with suppress(ValueError, TypeError):
                for place, value in zip(pair, reader.alike(*values), strict=True):
                    lines[place] = lines[place]._replace(value=value)
        if hints == before or not reader.guesses.leaves:
            break
    values = Tuple(*(lines[place].value for place in readable))
    reader.sizes.fit_ones(values)
    settled = reader.sizes.settled(values)
    try:
        finished = list(with_guessed_laws(reader.sizes.named(settled)))
    except Unsupported as error:
        finished = [error if value.has(UNNAMED) else value for value in reader.sizes.named(settled)]
    for place, value, named in zip(readable, settled, finished, strict=True):
        is_hypothesis = place >= len(trees) and isinstance(named, Expr)
        lines[place] = Line(quantified(named) if is_hypothesis else named, lines[place].names, value)
    return lines, [Sense(tree, reader.sizes.settled(value)) for tree, value in reader.guesses.values.items()]


def _read(tree: Tree | Expr | ValueError, reader: Reader) -> Line:
    if not isinstance(tree, Tree):
        return Line(tree)
    reader.used = []
    try:
        return Line(reader.value(tree), reader.used)
    except ValueError as error:
        return Line(type(error)(re.sub(r"\b_(d|any)\b", "?", str(error))), reader.used)  # sizes that are open
    except TypeError as error:
        return Line(Unsupported(str(error)), reader.used)
    except RecursionError:
        return Line(Unsupported("it is too long to check in one step"))
