"""Refusing lines that would not read as what was checked."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sympy import Basic, E, Expr, NumberSymbol, Symbol, Tuple

from prml_core.symbolic.expressions import (
    SCALAR,
    Applied,
    Binder,
    Chain,
    Distribution,
    Entry,
    Family,
    Function,
    Identity,
    Indexed,
    Indicator,
    Law,
    Matrix,
    Member,
    Named,
    Notation,
    Ones,
    Power,
    Probability,
    Sigmoid,
    UnderLaw,
    Unit,
    Variable,
    Varying,
    free_variables,
    parts,
    shape,
)
from prml_core.symbolic.printing.authored import ANY_MEMBER, Letter, appearance, as_latex, letters, without_moments
from prml_core.symbolic.printing.latex import latex
from prml_core.symbolic.printing.names import NAME, TYPED, name_latex
from prml_core.symbolic.printing.text import text

AUTHORED = (Symbol, Matrix, Family, Function, Varying, Named)  # those whose names are chosen freely
NAMED = (
    *(NumberSymbol, Matrix, Varying, Named, Identity, Unit, Ones, Entry, Family, Member, Function, Applied, Sigmoid),
    *(Chain, Variable, Indicator, Distribution, Law, UnderLaw),
)
ENTRY_MARKS = re.compile(r"_(?!0)[a-z\d,+-]{1,5}")


def require_clear_names(lines: Basic) -> None:
    """Raise ValueError if a name has two meanings, or seems to depend on a variable that it does not."""
    _require_distinct(_names(lines))
    _require_one_owner(lines)
    for part in parts(lines):
        if isinstance(part, Binder):
            _require_clear_scope(part, part.bound, part.scope)
        elif isinstance(part, UnderLaw):
            _require_clear_law(part, lines)
        elif isinstance(part, AUTHORED) and re.fullmatch(r"[-+\d./ ]*", part.name):
            raise ValueError(f"the name {part.name!r} would read as a number; use a letter")


def _names(expr: Basic) -> list[Expr]:
    names = [*expr.free_symbols, *(part for part in parts(expr) if isinstance(part, NAMED))]
    names += [x[end] for x in names if isinstance(x, Family) for end in (1, x.members)]  # these are there unseen
    is_exp = E in names and not any(E in part.args[isinstance(part, Power) :] for part in parts(expr))
    return [name for name in names if not (is_exp and name is E)]  # a power of e is written with exp


def _require_distinct(names: Iterable[Expr]) -> None:
    seen: dict[str, Expr] = {}
    for name in names:
        if seen.setdefault(_appearance(name), name) != name:
            advice = 'tell them apart, as in law(x, name="x")' if isinstance(name, Law) else "rename one of them"
            raise ValueError(f"two different things are both written {text(name)}; {advice}")


def _require_one_owner(lines: Basic) -> None:
    """A letter with so many indices, or with arguments, belongs to one thing, whatever the indices or arguments are."""
    seen: dict[tuple[str, int | str], tuple[Basic, Expr]] = {}
    for part in parts(lines):
        if found := _owner(part):
            owner, stem, form = found
            first, example = seen.setdefault((appearance(stem), form), (owner, part))
            if first != owner:
                raise ValueError(f"{text(example)} and {text(part)} read as one thing, but are two; rename one of them")


def _owner(part: Basic) -> tuple[Basic, str, int | str] | None:
    """Return what a part is taken from, the letter that it shows, and how many indices or what else follows that."""
    match part:
        case Member(family):
            return family, latex(family), 1
        case Variable(chain):
            return chain, name_latex(chain.name.lower(), bold=True), 1
        case Indicator(chain):
            return chain, name_latex(chain.name.lower()), 2
        case Entry(Member(family)) if family.cols == 1:
            return family, name_latex(family.name), 2
        case Entry(Matrix(name) as whole):
            return whole, name_latex(name), sum(size != 1 for size in whole.shape)
        case Applied(function):
            return function, latex(function), "arguments"
        case Sigmoid():
            return E, r"\sigma", "arguments"
        case Probability(distribution):
            return E, distribution.letter, "arguments"
    return None


@lru_cache(maxsize=10_000)
def _appearance(name: Expr) -> str:
    return appearance(_as_read(name) if isinstance(name, Family) else latex(name))


def _require_clear_law(average: UnderLaw, lines: Basic) -> None:
    """𝔼 must not seem to be over something that it holds fixed."""
    law, scope = average.law, Tuple(*average.args[1:])
    for variable in law.variables:
        _require_clear_scope(average, variable, scope)
    random = {x for part in parts(lines) if isinstance(part, Law) for x in part.variables}
    for fixed in sorted(free_variables(scope) - law.binds, key=str):
        is_shown = isinstance(fixed, Matrix | Family) and fixed.name == law.name
        if is_shown or (fixed in random and not law.name):
            raise ValueError(
                f"{text(fixed)} reads as random in {average}, but is held fixed there; "
                'name the law after what it averages, as in law(x, name="x")'
            )


@lru_cache(maxsize=10_000)
def _require_clear_scope(binder: Binder | UnderLaw, variable: Expr, scope: Basic) -> None:
    _require_distinct([variable, *_names(scope)])
    for name, written in _authored(scope):
        meaning = name.body if isinstance(name, Named) else name
        depends = variable in free_variables(meaning)
        if depends and isinstance(binder, Indexed) and isinstance(name, Named) and not _shows(name, variable):
            raise ValueError(
                f"{text(name)} reads as a constant in {binder}, but depends on {text(variable)}; "
                f'show the index, as in notation("c_{{#1}}", body, {variable})'
            )
        if not depends and _seems_to_hold(name, written, variable, isinstance(binder, Indexed)):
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
        elif isinstance(part, AUTHORED) and part not in shown:
            yield part, _as_read(part)


def _as_read(part: Expr) -> str:
    """A name that is shown as plain text reads as mathematics only if it looks like it, as x_{i} and θ do."""
    if isinstance(part, Family):
        return latex(part) + ANY_MEMBER
    if isinstance(part, Notation) or NAME.fullmatch(part.name) or TYPED.fullmatch(part.name):
        return latex(part)
    return as_latex(part.name)


def _shows(name: Named, index: Symbol) -> bool:
    is_filled_in = isinstance(name, Notation) and any(index in free_variables(x) for x in name.shown)
    return is_filled_in or set(letters(_as_read(index))[:1]) <= set(letters(_as_read(name)))


def _seems_to_hold(name: Expr, written: str, variable: Expr, is_index: bool) -> bool:
    """Say whether a name shows the variable, one of its entries or steps, or a matrix of which it looks an entry."""
    is_scalar = shape(name) == SCALAR
    if not (own := letters(_as_read(variable))):
        return latex(variable) in written or variable.name in re.split(r"\W", written)
    shown = letters(written if is_index else without_moments(written, own[0]))
    if isinstance(variable, Family):
        return any(_is_entry(x, own[0]._replace(marks="")) for x in shown)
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
    if isinstance(variable, Family) and not isinstance(name, Named):
        return f"for a member, write {variable.name}[n]; for a constant, choose another name"
    if isinstance(name, Named):
        return f"put {variable} in its definition, or rename it"
    return 'for an entry, declare vector("x", N) and write x[i]; for a constant, choose another name'
