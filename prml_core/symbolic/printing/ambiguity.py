"""Refusing lines that would not read as what was checked."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sympy import Basic, E, Expr, NumberSymbol, Symbol

from prml_core.symbolic.expressions import (
    SCALAR,
    Binder,
    Chain,
    Distribution,
    Entry,
    Identity,
    Indexed,
    Indicator,
    Matrix,
    Named,
    Notation,
    Power,
    Unit,
    Variable,
    Varying,
    free_variables,
    parts,
    shape,
)
from prml_core.symbolic.printing.authored import Letter, appearance, as_latex, letters, without_moments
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
    names = [*expr.free_symbols, *(part for part in parts(expr) if isinstance(part, NAMED))]
    is_exp = E in names and not any(E in part.args[isinstance(part, Power) :] for part in parts(expr))
    return [name for name in names if not (is_exp and name is E)]  # a power of e is written with exp


def _require_distinct(names: Iterable[Expr]) -> None:
    seen: dict[str, Expr] = {}
    for name in names:
        if seen.setdefault(_appearance(name), name) != name:
            raise ValueError(f"two different things are both written {text(name)}; rename one of them")


@lru_cache(maxsize=10_000)
def _appearance(name: Expr) -> str:
    return appearance(latex(name))


@lru_cache(maxsize=10_000)
def _require_clear_scope(binder: Binder) -> None:
    variable = binder.bound
    _require_distinct([variable, *_names(binder.scope)])
    for name, written in _authored(binder.scope):
        meaning = name.body if isinstance(name, Named) else name
        depends = variable in free_variables(meaning)
        if depends and isinstance(binder, Indexed) and isinstance(name, Named) and not _shows(name, variable):
            raise ValueError(
                f"{text(name)} reads as a constant in {binder}, but depends on {text(variable)}; "
                f'show the index, as in notation("c_{{#1}}", body, {variable})'
            )
        if not depends and _seems_to_hold(name, written, binder):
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
    return as_latex(part.name)


def _shows(name: Named, index: Symbol) -> bool:
    is_filled_in = isinstance(name, Notation) and any(index in free_variables(x) for x in name.shown)
    return is_filled_in or set(letters(_as_read(index))[:1]) <= set(letters(_as_read(name)))


def _seems_to_hold(name: Expr, written: str, binder: Binder) -> bool:
    """Say whether a name shows the variable, one of its entries or steps, or a matrix of which it looks an entry."""
    variable, is_scalar = binder.bound, shape(name) == SCALAR
    if not (own := letters(_as_read(variable))):
        return latex(variable) in written or variable.name in re.split(r"\W", written)
    shown = letters(written if isinstance(binder, Indexed) else without_moments(written, own[0]))
    if isinstance(variable, Chain):
        return any(x.stem == own[0].stem.lower() or x == own[0] for x in shown)
    if shape(variable) != SCALAR:
        return own[0] in shown or (is_scalar and any(_is_entry(x, own[0]) for x in shown))
    has_entries = not is_scalar or isinstance(name, Distribution)
    return own[0] in shown or (has_entries and any(_is_entry(own[0], x) for x in shown))


def _is_entry(letter: Letter, matrix: Letter) -> bool:
    return letter.stem == matrix.stem and not matrix.marks and bool(ENTRY_MARKS.fullmatch(letter.marks))


def _advice(name: Expr, variable: Expr) -> str:
    if isinstance(name, Distribution):
        return f"its context is only LaTeX, so write the probability as a formula in {variable}"
    if isinstance(name, Named):
        return f"put {variable} in its definition, or rename it"
    return 'for an entry, declare vector("x", N) and write x[i]; for a constant, choose another name'
