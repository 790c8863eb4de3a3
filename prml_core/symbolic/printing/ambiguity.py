"""Refusing lines that would not read as what was checked."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sympy import Basic, Expr, NumberSymbol, Symbol

from prml_core.symbolic.expressions import (
    SCALAR,
    Binder,
    Chain,
    Distribution,
    Entry,
    Identity,
    Indicator,
    Matrix,
    Named,
    Notation,
    Unit,
    Variable,
    Varying,
    free_variables,
    parts,
    shape,
)
from prml_core.symbolic.printing.authored import Letter, letters
from prml_core.symbolic.printing.latex import latex
from prml_core.symbolic.printing.names import NAME, TYPED
from prml_core.symbolic.printing.text import text

NAMED = (NumberSymbol, Matrix, Varying, Named, Identity, Unit, Entry, Chain, Variable, Indicator, Distribution)
ENTRY_MARKS = re.compile(r"_(?!0)[a-z\d,+-]{1,5}")


def require_clear_names(lines: Basic) -> None:
    """Raise ValueError if a name has two meanings, or seems to depend on a variable that it does not."""
    _require_distinct(_names(lines))
    for part in parts(lines):
        if isinstance(part, Binder):
            _require_clear_scope(part)
        elif isinstance(part, Symbol | Matrix | Varying | Named) and re.fullmatch(r"[-+\d./ ]*", part.name):
            raise ValueError(f"the name {part.name!r} would read as a number; use a letter")


def _names(expr: Basic) -> list[Expr]:
    return [*expr.free_symbols, *(part for part in parts(expr) if isinstance(part, NAMED))]


def _require_distinct(names: Iterable[Expr]) -> None:
    seen: dict[str, Expr] = {}
    for name in names:
        if seen.setdefault(latex(name), name) != name:
            raise ValueError(f"two different things are both written {text(name)}; rename one of them")


@lru_cache(maxsize=10_000)
def _require_clear_scope(binder: Binder) -> None:
    variable = binder.bound
    _require_distinct([variable, *_names(binder.scope)])
    for name, written in _authored(binder.scope):
        meaning = name.body if isinstance(name, Named) else name
        if variable not in free_variables(meaning) and _seems_to_hold(written, shape(name) == SCALAR, variable):
            raise ValueError(
                f"{text(name)} reads as if it depended on {text(variable)}, which varies in {binder}, "
                f"but to the checker it does not; {_advice(name, variable)}"
            )


def _authored(expr: Basic) -> Iterator[tuple[Expr, str]]:
    """Yield each name with the LaTeX that its author chose for it."""
    shown = {x for part in parts(expr) if isinstance(part, Notation) for x in part.shown if isinstance(x, Notation)}
    for part in parts(expr):
        if isinstance(part, Distribution):
            yield part, part.context
        elif isinstance(part, Symbol | Matrix | Varying | Named) and part not in shown:
            yield part, _as_read(part)


def _as_read(part: Expr) -> str:
    """A name that is shown as plain text reads as mathematics only if it looks like it, as x_{i} and θ do."""
    if isinstance(part, Notation) or NAME.fullmatch(part.name) or TYPED.fullmatch(part.name):
        return latex(part)
    return part.name if len(part.name) == 1 or set(part.name) & set("_^\\([") else ""


def _seems_to_hold(written: str, is_scalar: bool, variable: Expr) -> bool:
    """Say whether LaTeX shows the variable, or what looks like one of its entries or steps."""
    if not (own := letters(_as_read(variable))):
        return latex(variable) in written
    shown = letters(written)
    if isinstance(variable, Chain):
        return any(x.stem == own[0].stem.lower() or x == own[0] for x in shown)
    has_entries = is_scalar and shape(variable) != SCALAR and not own[0].marks
    return own[0] in shown or (has_entries and any(_is_entry(x, own[0]) for x in shown))


def _is_entry(letter: Letter, matrix: Letter) -> bool:
    return letter.stem == matrix.stem and bool(ENTRY_MARKS.fullmatch(letter.marks))


def _advice(name: Expr, variable: Expr) -> str:
    if isinstance(name, Distribution):
        return f"its context is only LaTeX, so write the probability as a formula in {variable}"
    if isinstance(name, Named):
        return f"put {variable} in its definition, or rename it"
    return 'for an entry, declare vector("x", N) and write x[i]; for a constant, choose another name'
