"""What the names in a formula mean, and finding the one that a piece of it spells."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from sympy import Basic, Expr, Symbol, Tuple

from prml_core.symbolic.expressions import (
    Chain,
    Distribution,
    Family,
    Function,
    Law,
    Matrix,
    Named,
    Notation,
    Varying,
    parts,
)
from prml_core.symbolic.printing.latex import latex
from prml_core.symbolic.reading.macros import expanded
from prml_core.symbolic.reading.parser import SLOT, parse
from prml_core.symbolic.reading.syntax import BOLD, DOT, UPRIGHT, Brackets, Call, Lowered, Name, Slot, Tree, branches

INTERCHANGEABLE = {"", BOLD, UPRIGHT}
CURLY = r"\mathcal"
ANY_ARGUMENTS = Brackets("(", (DOT,))


class Sense(NamedTuple):
    pattern: Tree
    meaning: Expr
    doubt: str = ""  # why this may not be what the writer means
    indices: tuple[Symbol, ...] = ()  # those of a member or an entry, for which the pattern has slots

    @property
    def shown(self) -> tuple[Expr, ...]:
        return self.indices or getattr(self.meaning, "shown", ())


class Formula(NamedTuple):
    """A definition by symbols that nobody declared. It is read afresh with each use, which may tell more of them."""

    name: Tree
    body: Tree
    doubt: str


class Context:
    """Senses in order of precedence, before those of an outer context."""

    def __init__(
        self,
        senses: Iterable[Sense] = (),
        laws: Iterable[Expr] = (),
        outer: Context | None = None,
        *,
        formulas: Iterable[Formula] = (),
        definite: Iterable[Tree] = (),  # undeclared matrices that have served as covariances
    ) -> None:
        self.senses, self.outer, self.formulas, self.definite = list(senses), outer, list(formulas), set(definite)
        self.laws: list[Expr] = [*laws, *(outer.laws if outer else [])]  # chains, distributions and laws
        self._by_head = defaultdict(list)
        for sense in self.senses:
            self._by_head[_head(sense.pattern)].append(sense)

    @classmethod
    def of(cls, exprs: Iterable[Basic], outer: Context | None = None) -> Context:
        """Return the context in which these names, and all the names inside these expressions, read as they print."""
        everything = dict.fromkeys([*(exprs := list(exprs)), *parts(Tuple(*exprs))])
        senses = []
        for name in everything:
            is_built_in = isinstance(name, Notation) and "{Gam}" in name.name  # the reader makes its own
            if isinstance(name, Symbol | Matrix | Family | Function | Varying | Named) and not is_built_in:
                with suppress(ValueError):  # a name that cannot be typed cannot be meant
                    senses.append(sense_of(name, pattern(name.name if isinstance(name, Notation) else latex(name))))
        return cls(senses, [x for x in everything if isinstance(x, Chain | Distribution | Law)], outer)

    def candidates(self, tree: Tree) -> Iterator[tuple[Sense, dict[int, Tree]]]:
        """Yield each sense that fits, with what fills its slots: μ₀ before μₙ at 0. Bold and plain may fall back."""
        own = self._by_head.get(_head(tree), [])
        for sense in sorted(own, key=lambda sense: (font(sense.pattern) != font(tree), bool(sense.shown))):
            if (slots := slots_of(sense.pattern, tree)) is not None:
                yield sense, slots
        if self.outer:
            yield from self.outer.candidates(tree)

    def calls_of(self, name: Name) -> list[Tree]:
        """Return the names that are this one with fixed arguments."""
        patterns = (sense.pattern for sense in self._by_head.get((Call, name.stem), []))
        own = [x for x in patterns if isinstance(x, Call) and _is_fixed(x) and same(x, replace(x, head=name))]
        return [*own, *(self.outer.calls_of(name) if self.outer else [])]


def sense_of(meaning: Expr, name: Tree) -> Sense:
    """Return the sense of a name. That of a family takes any index, and that of a function any arguments."""
    if isinstance(meaning, Family):
        index = Symbol("n", integer=True)
        is_bare = isinstance(name, Name) and not name.subscripts
        member = replace(name, subscripts=(Slot(1),)) if is_bare else Lowered(Brackets("(", (name,)), (Slot(1),))  # type: ignore[type-var]
        return Sense(member, meaning[index], indices=(index,))
    return Sense(Call(name, ANY_ARGUMENTS) if isinstance(meaning, Function) else name, meaning)


def font(tree: Tree) -> str:
    return next((branch.font for branch in branches(tree) if isinstance(branch, Name)), "")


def slots_of(pattern: Tree, tree: Tree) -> dict[int, Tree] | None:
    """Return what fills a pattern's slots in a tree, or None if it does not fit."""
    slots: dict[int, Tree] = {}
    return slots if _matches(pattern, tree, slots) else None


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
    if pattern == ANY_ARGUMENTS:
        return tree.opening == "("
    if isinstance(pattern, Call) and isinstance(tree.head, Name) and CURLY in (font(pattern), font(tree)):
        tree = replace(tree, head=replace(tree.head, font=font(pattern))) if _is_fixed(pattern) else tree
    if isinstance(pattern, Brackets):
        in_order = sum(isinstance(x, Slot) for x in pattern.given) > 1  # slots differ only in their places
        first, second = ((x.opening, x.items, _conditions(x.given, in_order)) for x in (pattern, tree))
        return _matches(first, second, slots)
    if isinstance(pattern, Tree):
        return _matches(tuple(vars(pattern).values()), tuple(vars(tree).values()), slots)
    return pattern == tree or {pattern, tree} <= INTERCHANGEABLE


def _is_fixed(call: Call) -> bool:
    """Several fixed arguments say which function is meant, be its letter curly or not."""
    return call.arguments.is_list and not any(isinstance(x, Slot) for x in branches(call))


def _conditions(given: tuple[Tree, ...], in_order: bool) -> tuple[Tree, ...]:
    """Parameters may come in any order, and PRML leaves the inputs X out at will."""
    kept = [x for x in given if not same(Name("X"), x)]
    if not in_order:
        kept.sort(key=lambda x: x.stem if isinstance(x, Name) and not x.subscripts else "")
    return tuple(kept)
