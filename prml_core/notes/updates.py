"""Comparing an update that carries one of PRML's numbers, such as (7.87), with the book's."""

from dataclasses import replace

from sympy import Expr

from prml_core.symbolic import Verdict, check
from prml_core.symbolic.expressions import Equation, Inverse, free_indices, shape, substitute
from prml_core.symbolic.printing import latex
from prml_core.symbolic.reading.context import Context
from prml_core.symbolic.reading.lines import read_lines
from prml_core.symbolic.reading.syntax import UPRIGHT, Infix, Name, Tree, grafted


def compared(book: Equation, left: Tree, right: Tree, context: Context) -> Verdict | None:
    """Return the verdict on an update against the book's, or None if they cannot fairly be compared.

    Two updates can share their fixed points, so one that gives a *new* value must have the book's right side.
    """
    plain = grafted(left, _without_new)
    [line], _ = read_lines([Infix("=", plain, right)], context)
    if not isinstance(stated := line.value, Equation) or any(not sense or sense.doubt for _, sense in line.names):
        return None
    if len(own := free_indices(book.left)) == len(theirs := free_indices(stated.left)):
        book = substitute(book, dict(zip(own, theirs, strict=True)))
    if plain == left and latex(book.left) == _unprimed(book.left):
        return check(book, stated)
    rows, cols = shape(stated.left)
    for side, value in [stated.args, *([map(Inverse, stated.args)] if rows == cols else [])]:
        if _unprimed(side) == _unprimed(book.left):
            return check(book.right, value)
    return None


def _without_new(tree: Tree) -> Tree | None:
    return replace(tree, label=()) if isinstance(tree, Name) and tree.label == (Name("new", UPRIGHT),) else None


def _unprimed(side: Expr) -> str:
    """The book marks a new value with a prime."""
    return latex(side).replace("'", "")
