"""What a student says that their symbols mean: in a `% let` comment, or in passing."""

import re
from collections.abc import Iterator
from typing import get_args

from sympy import Expr, S, Symbol

from prml_core.symbolic.expressions import SCALAR, Matrix, Named, Notation, free_indices
from prml_core.symbolic.expressions.matrices import Structure
from prml_core.symbolic.reading.context import Context, Sense, pattern
from prml_core.symbolic.reading.guesses import Hints, name_of
from prml_core.symbolic.reading.meaning import Reader
from prml_core.symbolic.reading.syntax import Call, Name, Slot, Tree, branches, grafted, written

NUMBERS = {"positive", "negative", "nonnegative", "nonzero", "real", "integer"}
STRUCTURES = set(get_args(Structure))


def declared(name: Tree, description: str, context: Context) -> Iterator[Sense]:
    """Yield the sense of a name from a description such as "M x M, positive definite", and those of its sizes."""
    if not isinstance(name, Name | Call):
        raise ValueError("only a name can be declared")
    words = [" ".join(x.split()) for x in description.strip().rstrip(".").split(",")]
    if any(x.startswith("for ") for x in words):
        raise ValueError("the checker has no families yet")
    facts = [x for x in words if x in NUMBERS | STRUCTURES | {"scalar"}]
    sizes = [x for word in words if word not in facts for x in re.split(r" x |×|\\times", word)]
    if len(sizes) > 2 or len(words) - len(facts) > 1 or any(re.search("(?<![a-z\\\\])[a-z]{2}", x) for x in sizes):
        raise ValueError(f"write a shape such as N x M, and any of {', '.join(sorted(NUMBERS | STRUCTURES))}")
    reader = Reader(context, Hints())
    shape = [*(reader.index(pattern(size)) for size in sizes), S.One, S.One][:2]
    shape = [size.subs({x: Symbol(x.name, integer=True, positive=True) for x in size.free_symbols}) for size in shape]
    allowed = NUMBERS | {"scalar"} if tuple(shape) == SCALAR else STRUCTURES
    if wrong := set(facts) - allowed:
        raise ValueError(f"{wrong.pop()} does not go with this shape; a matrix needs one, as in N x N, symmetric")
    yield from Context.of(symbol for size in shape for symbol in size.free_symbols).senses
    if tuple(shape) == SCALAR:
        yield Sense(name, Symbol(name_of(name), **dict.fromkeys({"real", *facts} - {"scalar"}, True)))
    else:
        yield Sense(name, Matrix(name_of(name), *shape, max(facts, key=len, default="general")))


def defined(name: Tree, body: Expr, doubt: str = "") -> Sense:
    """Return the sense of a definition. A letter in a subscript is a slot, so that γᵢ defines γⱼ too."""
    lowered = {y for x in branches(name) if isinstance(x, Name) for y in branches(x.subscripts)}
    indices = {index: Name(index.name) for index in free_indices(body)}
    if hidden := [index for index, letter in indices.items() if letter not in lowered and index.name.islower()]:
        raise ValueError(f"its definition depends on {hidden[0]}, which its name does not show")
    shown = [index for index, letter in indices.items() if letter in lowered and index.name.islower()]
    slots: dict[Tree, Tree] = {indices[index]: Slot(number) for number, index in enumerate(shown, 1)}
    if not slots and isinstance(name, Name):
        return Sense(name, Named(name_of(name), body, ""), doubt)
    spelt = grafted(name, slots.get)
    return Sense(spelt, Notation(written(spelt), body, "", tuple(shown), tuple(shown)), doubt)
