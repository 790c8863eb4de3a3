"""What the names in a formula mean, and finding the one that a piece of it spells."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from sympy import Basic, Expr, Symbol, Tuple

from prml_core.symbolic.expressions import Chain, Distribution, Matrix, Named, Notation, Varying, parts
from prml_core.symbolic.printing.latex import latex
from prml_core.symbolic.reading.macros import expanded
from prml_core.symbolic.reading.parser import SLOT, parse
from prml_core.symbolic.reading.syntax import BOLD, UPRIGHT, Brackets, Name, Slot, Tree, branches

INTERCHANGEABLE = {"", BOLD, UPRIGHT}


class Sense(NamedTuple):
    pattern: Tree
    meaning: Expr
    doubt: str = ""  # why this may not be what the writer means


class Context:
    """Senses in order of precedence, before those of an outer context."""

    def __init__(self, senses: Iterable[Sense] = (), laws: Iterable[Expr] = (), outer: Context | None = None) -> None:
        self.senses, self.outer = list(senses), outer
        self.laws: list[Expr] = [*laws, *(outer.laws if outer else [])]  # chains and distributions
        self._by_head = defaultdict(list)
        for sense in self.senses:
            self._by_head[_head(sense.pattern)].append(sense)

    @classmethod
    def of(cls, exprs: Iterable[Basic], outer: Context | None = None) -> Context:
        """Return the context in which these names, and all the names inside these expressions, read as they print."""
        everything = dict.fromkeys([*(exprs := list(exprs)), *parts(Tuple(*exprs))])
        senses = []
        for name in everything:
            if isinstance(name, Symbol | Matrix | Varying | Named):
                with suppress(ValueError):  # a name that cannot be typed cannot be meant
                    senses.append(Sense(pattern(name.name if isinstance(name, Notation) else latex(name)), name))
        return cls(senses, [x for x in everything if isinstance(x, Chain | Distribution)], outer)

    def candidates(self, tree: Tree) -> Iterator[tuple[Sense, dict[int, Tree]]]:
        """Yield each sense that fits, with what fills its slots. Bold and plain fall back on each other."""
        own = self._by_head.get(_head(tree), [])
        for sense in sorted(own, key=lambda sense: getattr(sense.pattern, "font", "") != getattr(tree, "font", "")):
            if _matches(sense.pattern, tree, slots := {}):  # type: ignore[var-annotated]
                yield sense, slots
        if self.outer:
            yield from self.outer.candidates(tree)


@lru_cache(maxsize=10_000)
def pattern(template: str) -> Tree:
    return parse(expanded(re.sub(r"#(\d)", lambda slot: f"{{{SLOT}{chr(ord('a') + int(slot[1]) - 1)}}}", template)))


def same(first: Any, second: Any) -> bool:
    """Say whether two trees, or lists of them, are spelt alike but for bold."""
    return _matches(first, second, {})


def _head(tree: Tree) -> tuple[type, str]:
    return type(tree), next((branch.stem for branch in branches(tree) if isinstance(branch, Name)), "")


def _matches(pattern: Any, tree: Any, slots: dict[int, Tree]) -> bool:
    if isinstance(pattern, Slot):
        return same(slots.setdefault(pattern.number, tree), tree)
    if type(pattern) is not type(tree):
        return False
    if isinstance(pattern, tuple):
        return len(pattern) == len(tree) and all(_matches(a, b, slots) for a, b in zip(pattern, tree, strict=True))
    if isinstance(pattern, Brackets):
        first, second = ((x.opening, x.items, _conditions(x.given)) for x in (pattern, tree))
        return _matches(first, second, slots)
    if isinstance(pattern, Tree):
        return _matches(tuple(vars(pattern).values()), tuple(vars(tree).values()), slots)
    return pattern == tree or {pattern, tree} <= INTERCHANGEABLE


def _conditions(given: tuple[Tree, ...]) -> tuple[Tree, ...]:
    """Parameters may come in any order, and PRML leaves the inputs X out at will."""
    kept = [x for x in given if not same(Name("X"), x)]
    return tuple(sorted(kept, key=lambda x: x.stem if isinstance(x, Name) and not x.subscripts else ""))
