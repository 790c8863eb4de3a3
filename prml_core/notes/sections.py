"""The book's own symbols for each section, found in `equations`.

A module there is a context if its docstring names a section, as in "PRML 7.2.1", and it holds a numbered definition.
"""

import importlib
import pkgutil
import re
from dataclasses import dataclass
from functools import cache, cached_property
from types import ModuleType

from sympy import Basic, Expr, Symbol, Tuple

from prml_core import equations
from prml_core.symbolic import Result
from prml_core.symbolic.expressions import Matrix, Named, Node, parts
from prml_core.symbolic.page.results import as_result
from prml_core.symbolic.reading.context import Context


@dataclass(frozen=True, eq=False)
class Section:
    number: tuple[int, ...]  # empty for a module whose results have letters of their own
    names: list[Basic]
    results: dict[str, Result]

    @cached_property
    def definitions(self) -> set[Expr]:
        return {part for part in parts(Tuple(*self.names)) if isinstance(part, Named) and part.label}

    @cached_property
    def context(self) -> Context:
        """Its own names come first, and then those of the earlier sections whose definitions it shares."""
        earlier = [x for x in sections() if () < x.number < self.number and x.definitions & self.definitions]
        whole = Context.of(name for section in (self, *reversed(earlier)) for name in section.names)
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
    number = _numbers(heading[1]) if heading and any(result.is_definition for result in stated) else ()
    return Section(number, names, {result.label: result for result in stated})


def _numbers(number: str) -> tuple[int, ...]:
    return tuple(map(int, number.split(".")))
