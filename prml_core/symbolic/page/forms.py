"""The form that an answer must take, so that restating the question does not pass for one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from sympy import Expr, Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    Blocks,
    Covariance,
    Derivative,
    Determinant,
    Entry,
    Equation,
    Expectation,
    Indexed,
    Integral,
    Inverse,
    Log,
    Matrix,
    Member,
    Minus,
    Named,
    Notation,
    Power,
    Probability,
    Product,
    Quotient,
    Rest,
    Span,
    Sum,
    SumOver,
    Trace,
    UnderLaw,
    as_expression,
    counters,
    free_variables,
    map_arguments,
    parts,
    primed,
    shape,
    unfold,
)
from prml_core.symbolic.printing import latex
from prml_core.symbolic.printing.panel import Math, Phrase
from prml_core.symbolic.refuter import refute
from prml_core.symbolic.small_print import listed
from prml_core.symbolic.well_formed import declared

KINDS = {
    "block matrix": Blocks,
    "covariance": Covariance,
    "derivative": Derivative,
    "determinant": Determinant,
    "expectation": Expectation | UnderLaw,
    "integral": Integral,
    "inverse": Inverse,
    "list of variables": Span | Rest,
    "logarithm": Log,
    "product": Product,
    "sum": Sum | SumOver,
    "trace": Trace,
}


@dataclass(frozen=True)
class Form:
    description: Phrase  # follows "a line"
    fits: Callable[[Expr], bool]
    pieces: tuple[Expr, ...] = ()  # what it mentions

    def __and__(self, other: "Form") -> "Form":
        description = [*self.description, ", and ", *other.description]
        return Form(description, lambda x: self.fits(x) and other.fits(x), self.pieces + other.pieces)

    def is_reached(self, line: Expr, start: Expr) -> bool:
        """Say whether a line fits. Only the names that the question itself uses may keep anything folded away."""
        given = [part for part in parts(Tuple(start, *self.pieces)) if isinstance(part, Named)]

        def unmasked(expr: Expr) -> Expr:
            if not isinstance(expr, Named):
                return map_arguments(unmasked, expr)
            return expr if any(_is_alike(expr, name) for name in given) else Named(expr.name, unmasked(expr.body), "")

        return self.fits(unmasked(line))


def without(*banned: str | Expr) -> Form:
    """Ask for a line that shows none of these: expressions, or kinds such as "derivative", "integral" and "sum"."""
    if unknown := {x for x in banned if isinstance(x, str)} - set(KINDS):
        raise ValueError(f"the kinds that can be banned are {', '.join(KINDS)}, not {', '.join(sorted(unknown))}")
    kinds = tuple(KINDS[x] for x in banned if isinstance(x, str))
    pieces = {as_expression(x) for x in banned if not isinstance(x, str)}
    barred = pieces | {unfold(x) for x in pieces if isinstance(unfold(x), Matrix)}  # a matrix, by any of its names
    implied = {rf"\ln {latex(x)}" for x in pieces}  # "no p" already says "no ln p"
    names = [
        x if isinstance(x, str) else Math(latex(x)) for x in banned if isinstance(x, str) or latex(x) not in implied
    ]
    description = ["with no ", *(" or " if x == " and " else x for x in listed(names))]
    return Form(
        description,
        lambda line: not any(x in barred or isinstance(_as_printed(x), kinds) for x in _shown(line)),
        tuple(pieces),
    )


def using(*pieces: Expr) -> Form:
    """Ask for a line that shows all of these, and whose value depends on each. For a − b, b − a will do."""
    wanted = [as_expression(x) for x in pieces]
    description = ["with ", *listed([Math(latex(x)) for x in wanted]), " in it"]

    def uses(piece: Expr, line: Expr) -> bool:
        spellings = [piece, Minus(piece.right, piece.left)] if isinstance(piece, Minus) else [piece]
        return any(x in _shown(line) and _matters(x, line) and not _is_padding(x, line) for x in spellings)

    return Form(description, lambda line: all(uses(piece, line) for piece in wanted), tuple(wanted))


def allowing(*names: Expr) -> Form:
    """Let these names, and those inside them, stand in a line. Any other new name is read as what it stands for."""
    return Form(["in which you may use ", *listed([Math(latex(name)) for name in names])], lambda _: True, names)


def one_probability() -> Form:
    """Ask for a single probability, joint or conditional."""
    return Form(["that is a single probability"], lambda line: isinstance(line, Probability))


def solved_for(unknown: Expr) -> Form:
    """Ask for an equation with the unknown alone on its left, and not written on its right. It may be a reciprocal."""
    unknown = as_expression(unknown)
    left = _one_spelling(unknown)
    base = left.operand if isinstance(left, Inverse) else left

    def is_solved(line: Expr) -> bool:
        return isinstance(line, Equation) and _one_spelling(line.left) == left and not _mentions(line.right, base)

    return Form(["with ", Math(latex(unknown)), " alone on the left and absent from the right"], is_solved, (unknown,))


def _mentions(side: Expr, unknown: Expr) -> bool:
    """Say whether a side shows an unknown. A formula may hide in any use of all its variables.

    An entry may hide in any use of its matrix but another fixed entry, and so may a member in its family.
    """
    shown = list(_shown(side))
    if isinstance(unknown, Named):
        return unknown in shown
    if not isinstance(unknown, Entry | Member):
        variables = free_variables(unknown) - counters(unknown)
        return unknown in shown or (bool(variables) and variables <= set(shown))
    whole, running = _whole(unknown), {part.index for part in shown if isinstance(part, Indexed)}
    fixed = [x for x in shown if type(x) is type(unknown) and _whole(x) == whole and not x.free_symbols & running]
    return shown.count(whole) > sum(_differ(x, unknown) for x in fixed)


def _whole(piece: Expr) -> Expr:
    """Return the matrix or the family from which an entry or a member is taken."""
    return _whole(piece.args[0]) if isinstance(piece, Entry | Member) else piece


def _place(piece: Expr) -> tuple[Expr, ...]:
    return (*_place(piece.args[0]), *piece.args[1:]) if isinstance(piece, Entry | Member) else ()


def _differ(first: Expr, second: Expr) -> bool:
    return any((a - b).is_nonzero for a, b in zip(_place(first), _place(second), strict=False))


def _matters(piece: Expr, line: Expr) -> bool:
    """Say whether the line changes when the piece does, unlike 0·v or v − v."""
    nudged = piece + primed(Matrix("h", *shape(piece), "positive"), line)

    def changed(expr: Expr) -> Expr:
        if expr in (piece, unfold(piece)):
            return nudged
        with suppress(TypeError, ValueError):  # a size, an index and the variable of a derivative stay as they are
            return map_arguments(changed, expr)
        return expr

    before, after = (Minus(*x.args) if isinstance(x, Equation) else x for x in (line, changed(line)))
    with suppress(Unsupported):
        return refute(*declared(Tuple(before, after))) is not None
    return False


def _is_padding(piece: Expr, line: Expr) -> bool:
    """Say whether the line equals a part of itself that does without the piece, as a + v − Iv does."""
    if isinstance(line, Equation):
        return any(_is_padding(piece, side) for side in line.args if piece in _shown(side))

    def others(expr: Expr) -> Iterator[Expr]:
        if piece not in _shown(expr):
            yield expr
        elif expr != piece and not isinstance(expr, Named):
            yield from (other for argument in expr.args for other in others(argument))

    for other in dict.fromkeys(others(line)):
        with suppress(TypeError, ValueError):  # not every argument is a value, or has the line's shape
            if refute(*declared(Equation(line, other)).args) is None:
                return True
    return False


def _is_alike(name: Named, given: Named) -> bool:
    """Say whether two names are one, perhaps at different indices."""
    if isinstance(name, Notation) and isinstance(given, Notation) and name.name == given.name:
        with suppress(TypeError, ValueError):
            return given(*name.indices) == name or name(*given.indices) == given
    return name == given


def _as_printed(expr: Expr) -> Expr:
    """Take the power −1 for the inverse that it prints as."""
    return Inverse(expr.base) if isinstance(expr, Power) and expr.exponent == as_expression(-1) else expr


def _one_spelling(expr: Expr) -> Expr:
    """Write 1/x as x⁻¹."""
    return Inverse(expr.args[1]) if isinstance(expr, Quotient) and expr.args[0] == 1 else expr


def _shown(expr: Expr) -> Iterator[Expr]:
    """Yield what a line shows. A notation, or a definition with a label, stays folded."""
    yield expr
    if isinstance(expr, Named) and (expr.label or isinstance(expr, Notation)):
        inside = expr.shown if isinstance(expr, Notation) else ()
    elif isinstance(expr, UnderLaw):  # a law's variables and moments are not printed
        inside = expr.args[1:]
    else:
        inside = expr.args
    for argument in inside:
        yield from _shown(argument)
