"""The book names things at point n. Notes also speak of the step before or after it, or of one point with no index."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from prml_core.notes.claims import Side
from prml_core.symbolic.expressions import Chain, Member
from prml_core.symbolic.reading.context import Context
from prml_core.symbolic.reading.syntax import BOLD, Infix, Name, Number, Tree, branches, grafted

POINT = Name("n")
Respelling = tuple[list[Side], str]  # with what to tell the writer


def respellings(sides: Sequence[Side], book: Context) -> Iterator[Respelling]:
    """Yield the sides with the book's index. Each says the same as they do, since n is any point."""

    def changed(change: Callable[[Tree], Tree | None]) -> list[Side]:
        return [replace(side, tree=grafted(side.tree, change)) for side in sides]

    trees = [x for side in sides for x in branches(side.tree)]
    subscripts = [y for x in trees if isinstance(x, Name) for y in x.subscripts]
    if POINT not in trees:
        if (indexed := changed(partial(_at_a_point, _letters_of_a_point(book)))) != list(sides):
            yield indexed, "It was read for any one point n."
    elif _names_hold_the_time(book) and trees.count(POINT) == sum(_offset(x) is not None for x in subscripts):
        for step, words in ((-1, "n − 1"), (1, "n + 1")):
            yield changed(partial(_shifted, step)), f"It was read with {words} for n."


def _names_hold_the_time(book: Context) -> bool:
    """Kₙ is one name, where the n of α(zₙ) is an index that takes any value."""
    return not any(book.candidates(POINT))


def _letters_of_a_point(book: Context) -> set[str]:
    """Return x and z, if the points are a family and each has a label."""
    labels = [x for x in book.laws if isinstance(x, Chain)]
    families = [sense.meaning.args[0] for sense in book.senses if isinstance(sense.meaning, Member)]
    points = [x for x in families if any(x.args[1] == z.length for z in labels)]
    return {x.name for x in (*labels, *points)} if points else set()


def _at_a_point(letters: set[str], tree: Tree) -> Tree | None:
    """x is xₙ, and its entry xᵢ is x_ni."""
    if not isinstance(tree, Name) or tree.stem not in letters or tree.base != Name(tree.stem, tree.font):
        return None
    is_entry = tree.font != BOLD and tree.subscripts in [(Name(index),) for index in "ijkl"]
    return replace(tree, subscripts=(POINT, *tree.subscripts)) if is_entry or not tree.subscripts else None


def _offset(index: Tree) -> int | None:
    match index:
        case Infix("+" | "-" as sign, left, Number(digits)) if left == POINT and digits.isdigit():
            return int(sign + digits)
    return 0 if index == POINT else None


def _shifted(step: int, tree: Tree) -> Tree | None:
    if (offset := _offset(tree)) is None:
        return None
    return Infix("+" if offset + step > 0 else "-", POINT, Number(str(abs(offset + step)))) if offset + step else POINT
