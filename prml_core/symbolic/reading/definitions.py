"""Names that a writer defines, such as γᵢ or E(w)."""

from sympy import Expr, Symbol

from prml_core.symbolic.expressions import Matrix, Named, Notation, free_variables
from prml_core.symbolic.reading.context import Sense
from prml_core.symbolic.reading.guesses import name_of, with_slots
from prml_core.symbolic.reading.syntax import Call, Name, Tree, index_letters, is_a_probability, written


def parameters(name: Tree) -> list[Name]:
    """Return the arguments for which others may stand. Those of a probability say which probability it is."""
    if not isinstance(name, Call) or is_a_probability(name):
        return []
    return [x for x in (*name.arguments.items, *name.arguments.given) if isinstance(x, Name) and not x.subscripts]


def defined(name: Tree, body: Expr, doubt: str = "", arguments: dict[Name, Expr] | None = None) -> Sense:
    """Return the sense of a definition. γᵢ defines γⱼ too, and E(w) defines E(m) if `arguments` says what w is."""
    free = {Name(x.name): x for x in sorted(body.free_symbols, key=str) if x.is_integer and x.name.islower()}
    letters = index_letters(name)
    indices: dict[Tree, Expr] = {letter: index for letter, index in free.items() if letter in letters}
    shown = dict(indices)
    shown |= {
        x: y for x, y in (arguments or {}).items() if isinstance(y, Matrix | Symbol) and y in free_variables(body)
    }
    if not shown and isinstance(name, Name):
        return Sense(name, Named(name_of(name), body, ""), doubt)
    spelt = with_slots(name, list(shown))
    return Sense(spelt, Notation(written(spelt), body, "", tuple(shown.values()), tuple(indices.values())), doubt)
