"""Hypotheses that can be used up before any prover starts: solved equations, and the sign of a whole unknown."""

from collections.abc import Callable, Set

from sympy import Basic, Expr, Symbol, Tuple

from prml_core.symbolic.expressions import (
    SCALAR,
    Applied,
    Entry,
    Equation,
    ForAll,
    Indexed,
    Inequality,
    Inverse,
    Matrix,
    Member,
    Named,
    Node,
    Statement,
    Times,
    Unknown,
    Varying,
    counters,
    free_variables,
    map_arguments,
    margins,
    parts,
    shape,
    substitute,
    unfold,
    without_names,
)
from prml_core.symbolic.provers.scopes import bound_by, instances, picks, room, varying_in
from prml_core.symbolic.provers.signs import is_invertible, is_semidefinite
from prml_core.symbolic.provers.structures import declaration

Given = tuple[Statement, ...]


def substituted(sides: Tuple, given: Given, wanted: Callable[[Expr], bool] = lambda _: True) -> tuple[Tuple, Given]:
    """Put each solved equation into the sides and the other hypotheses. It stays given while its unknown is left."""
    done, waiting = Tuple(), Tuple(*given)
    while waiting:
        hypothesis, waiting = waiting[0], waiting[1:]
        solution = _solved(hypothesis, counters(Tuple(sides, *given))) if wanted(hypothesis) else None
        if solution is None:
            done += (hypothesis,)
            continue
        target = _innermost(solution).left
        done += tuple(declaration(target)) if target is solution.args[0] else ()
        rest = Tuple(sides, done, waiting)
        sides, done, waiting = rest = _put(solution, rest, margins(rest))
        done += (solution,) if _root(target) in free_variables(rest) else ()
    return sides, tuple(done)


def replaced_as_written(sides: Tuple, given: Given) -> Tuple:
    """Put the right side of each equation wherever its left side stands. A rewriting rule may lead the other way."""
    varying = varying_in(Tuple(sides, *given))
    for hypothesis in given:
        if isinstance(hypothesis, Equation) and varying.isdisjoint(free_variables(hypothesis)):
            left, right = without_names(hypothesis).args
            if isinstance(left, Node) and _root(left) is None and left in parts(bare := without_names(sides)):
                sides = substitute(bare, {left: right})
    return sides


def redeclared(sides: Tuple, given: Given) -> tuple[Tuple, Given]:
    """Declare an unknown positive, or positive definite, if it is given to be. Every rule then knows."""
    claim = Tuple(sides, Tuple(*given))
    fixed = varying_in(claim) | counters(claim) | {part.variable for part in parts(claim) if isinstance(part, Varying)}
    twins = dict(twin for hypothesis in given if (twin := _positive_twin(hypothesis)) and twin[0] not in fixed)
    sides, known = substitute(claim, twins)
    return sides, tuple(known)


def _innermost(hypothesis: Statement) -> Equation | Inequality:
    return _innermost(hypothesis.body) if isinstance(hypothesis, ForAll) else hypothesis


def _root(piece: Basic) -> Expr | None:
    """Return the unknown of which something is the whole, an entry, a member or a value."""
    if isinstance(piece, Entry | Member | Applied):
        return _root(piece.args[0])
    return piece if isinstance(piece, Symbol | Unknown) and not isinstance(piece, Varying) else None


def _solved(hypothesis: Statement, counting: Set[Symbol]) -> Statement | None:
    """Return an equation with what it is solved for on its left. Whole numbers are left as they are."""
    match hypothesis:
        case ForAll(body=body) if solution := _solved(body, counting):
            return hypothesis.with_scope(solution)
        case Equation(left, right):
            for target, value in (_isolated(left, right), _isolated(right, left)):
                root = _root(target)
                if root is not None and root not in {*counting, *free_variables(value)} and not root.is_integer:
                    return Equation(target, value)
    return None


def _isolated(side: Expr, other: Expr) -> tuple[Expr, Expr]:
    """Divide an equation by the invertible factors at the ends of one side."""
    match side := unfold(side):
        case Times(left, right) if is_invertible(right) and shape(left) == side.shape:
            return _isolated(left, Times(other, Inverse(right)))
        case Times(left, right) if is_invertible(left) and shape(right) == side.shape:
            return _isolated(right, Times(Inverse(left), other))
    return side, other


def _put(solution: Statement, expr: Basic, known: Set[Expr]) -> Basic:
    """Substitute wherever the solution's variables mean what they mean in it, and its indices are in range."""
    root, bound = _root(_innermost(solution).left), bound_by(expr)
    if root not in free_variables(expr) or not bound.isdisjoint(free_variables(solution)):
        return expr
    if isinstance(expr, Named):
        return _put(solution, expr.body, known)
    if _root(expr) == root:
        for case in instances([solution], picks(expr), known | margins(expr)):
            if isinstance(case, Equation) and case.left == expr:
                return case.right
    if isinstance(expr, Unknown):  # two laws stay two, even if their moments are equal
        return expr
    if isinstance(expr, Indexed):
        known = {margin for margin in known if not margin.has(expr.index)}
        known |= set() if (expr.last - expr.first).has(expr.index) else room(expr.index, expr.first, expr.last)
    return map_arguments(lambda argument: _put(solution, argument, known), expr)


def _positive_twin(hypothesis: Statement) -> tuple[Expr, Expr] | None:
    """Return an unknown that is said to be positive throughout, and the same unknown so declared."""
    stated = _innermost(hypothesis)
    if not (isinstance(stated, Inequality) and stated.strict and is_semidefinite(stated.surplus.right)):
        return None
    piece = stated.surplus.left
    whole = _root(piece)
    if whole is None or not _is_every_piece(hypothesis, piece):
        return None
    if isinstance(whole, Symbol):
        is_open = whole.is_positive is None
        return (whole, Symbol(whole.name, **whole.assumptions0, positive=True)) if is_open else None
    structure = "positive" if stated.shape == SCALAR else "positive definite"
    return (whole, whole.func(*whole.args[:-1], structure)) if whole.structure in ("general", "symmetric") else None


def _is_every_piece(hypothesis: Statement, piece: Expr) -> bool:
    """Say whether a hypothesis speaks of a whole unknown, of every member of a family, or every entry of a column."""
    match hypothesis, piece:
        case Inequality(), Symbol() | Matrix():
            return True
        case ForAll(index, 1, last, Inequality()), Member(family, pick):
            return (pick, family.members) == (index, last)
        case ForAll(index, 1, last, Inequality()), Entry(Matrix() as column, pick, _):
            return (pick, column.shape) == (index, (last, 1))
    return False
