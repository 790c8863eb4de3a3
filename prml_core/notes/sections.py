"""The book's own symbols for each section, found in `equations`.

A module there is a context if its docstring names a section, as in "PRML 7.2.1", and it holds a numbered definition,
or a numbered result and a model of a chain. It may list `CONSTRAINTS`, which always hold but which its declarations
leave out, and `SPECIAL_CASES`, equations that the book takes for a while.
"""

import importlib
import pkgutil
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from types import ModuleType

from sympy import Basic, Expr, Symbol, Tuple

from prml_core import equations
from prml_core.symbolic import Result
from prml_core.symbolic.expressions import (
    Equation,
    Factorised,
    Integral,
    Matrix,
    Named,
    Node,
    Notation,
    Statement,
    map_arguments,
    parts,
)
from prml_core.symbolic.page.results import as_result
from prml_core.symbolic.reading.context import Context, pattern, slots_of
from prml_core.symbolic.reading.syntax import Call, Name, Tree, branches

MIN_SHARED_NAMES = 2


@dataclass(frozen=True, eq=False)
class Section:
    number: tuple[int, ...]  # empty for a module whose results have letters of their own
    names: list[Basic]
    results: dict[str, Result]
    own_constraints: tuple[Statement, ...]
    special_cases: tuple[Equation, ...]

    @cached_property
    def definitions(self) -> set[Expr]:
        return {part for part in parts(Tuple(*self.names)) if isinstance(part, Named) and part.label}

    def is_rival_of(self, other: "Section") -> bool:
        """Say whether the two have different models of the same variables, as chains of two orders are."""
        own, others = ([x for x in section.names if isinstance(x, Factorised)] for section in (self, other))
        return any(x.chains == y.chains and x not in others for x in own for y in others)

    @cached_property
    def solved_integrals(self) -> dict[Basic, Expr]:
        """The names of integrals, such as a mean, that a result works out. Notes build on what they come to."""
        plain = (x for x in self.results.values() if x.sign == "=" and not x.given and isinstance(x.lhs, Named))
        return {x.lhs: x.rhs for x in plain if isinstance(x.lhs.body, Integral)}

    @cached_property
    def calls(self) -> set[Tree]:
        """How its names with arguments are spelt, such as γ(z_nk)."""
        spelt = (pattern(x.name) for x in self.names if isinstance(x, Notation) and "(" in x.name)
        return {tree for tree in spelt if isinstance(tree, Call)}

    @cached_property
    def constraints(self) -> tuple[Statement, ...]:
        """Its own, and those of any section of its number or before it with which it shares a definition."""
        related = (x for x in sections() if () < x.number <= self.number and x.definitions & self.definitions)
        return tuple(dict.fromkeys(x for section in (self, *related) for x in section.own_constraints))

    @cached_property
    def context(self) -> Context:
        """Its own names come first, and then those of the earlier sections whose definitions it shares."""
        earlier = [x for x in sections() if () < x.number < self.number and x.definitions & self.definitions]
        sources = self, *reversed(earlier)
        solved = {name: value for section in reversed(sources) for name, value in section.solved_integrals.items()}
        whole = Context.of(_with_values(name, solved) for section in sources for name in section.names)
        # A lone αᵢ, which serves the calculus of one variable, must not hide the entry of α.
        vectors = tuple(f"{sense.meaning.name}_" for sense in whole.senses if isinstance(sense.meaning, Matrix))
        senses = [x for x in whole.senses if not (x.meaning.is_Symbol and x.meaning.name.startswith(vectors))]
        return Context(senses, whole.laws)


@cache
def sections() -> list[Section]:
    found = pkgutil.walk_packages(equations.__path__, f"{equations.__name__}.")
    return sorted((_section(importlib.import_module(module.name)) for module in found), key=lambda x: x.number)


def named(number: str) -> list[Section]:
    """Return the contexts in a section or chapter such as "7.2", or the one that a subsection falls under."""
    wanted = _numbers(number) if re.fullmatch(r"\d+(\.\d+)*", number) else (0,)
    within = [x for x in sections() if x.number and x.number[: len(wanted)] == wanted]
    if not (found := within or [x for x in sections() if x.number and x.number[:2] == wanted[:2]]):
        known = dict.fromkeys(".".join(map(str, x.number[:2])) for x in sections() if x.number)
        raise ValueError(f"the book has no symbols for section {number}; it has those of {', '.join(known)}")
    return found


def citing(label: str) -> list[Section]:
    """Return the contexts of a number's own chapter that hold it."""
    return [x for x in sections() if x.number and label.startswith(f"{x.number[0]}.") and label in x.results]


def resembling(sides: Iterable[Tree | ValueError]) -> list[Section]:
    """Return the contexts of each chapter that has several of the names in some formulae, the likeliest first."""
    calls = {x for side in sides for x in branches(side) if isinstance(x, Call)}
    numbered = [x for x in sections() if x.number] if len(calls) >= MIN_SHARED_NAMES else []
    shared = {x: {name for name in x.calls if any(slots_of(name, y) is not None for y in calls)} for x in numbered}
    chapters: dict[int, set[Tree]] = defaultdict(set)
    for section, names in shared.items():
        chapters[section.number[0]] |= {x for x in names if _is_telling(x)}
    found = [x for x in shared if shared[x] and len(chapters[x.number[0]]) >= MIN_SHARED_NAMES]
    return sorted(found, key=lambda x: -len(shared[x]))


def _is_telling(name: Tree) -> bool:
    """p(· | ·) fits any notes."""
    return sum(isinstance(x, Name) for x in branches(name)) > 1


@cache
def own_letters(label: str) -> Context | None:
    """Return the context of a result such as (C.7), whose letters belong to no section."""
    results = (x.results[label] for x in sections() if not x.number and label in x.results)
    return next((Context.of(result.lines) for result in results), None)


def _section(module: ModuleType) -> Section:
    members = [x for name, x in vars(module).items() if not name.startswith("_")]
    stated = [as_result(x) for x in members if isinstance(x, Result) or (isinstance(x, Named) and x.label)]
    names = [x for x in members if isinstance(x, Node | Symbol)]
    heading = re.search(r"PRML (\d+(?:\.\d+)+)", module.__doc__ or "")
    defines = any(x.is_definition for x in stated) or (stated and any(isinstance(x, Factorised) for x in names))
    number = _numbers(heading[1]) if heading and defines else ()
    constraints, special_cases = (getattr(module, name, ()) for name in ("CONSTRAINTS", "SPECIAL_CASES"))
    return Section(number, names, {result.label: result for result in stated}, constraints, special_cases)


def _with_values(expr: Basic, values: dict[Basic, Expr]) -> Basic:
    """Give names other bodies, wherever they stand."""
    if values.keys().isdisjoint(parts(expr)):
        return expr
    whole = expr.func(expr.args[0], values[expr], *expr.args[2:]) if expr in values else expr
    return map_arguments(lambda argument: _with_values(argument, values), whole)


def _numbers(number: str) -> tuple[int, ...]:
    return tuple(map(int, number.split(".")))
