"""What a declaration says, as hypotheses. A simplex needs no rule but that its entries are given to sum to one."""

from collections.abc import Iterator

from sympy import Dummy, Expr, S

from prml_core.symbolic.expressions import (
    SCALAR,
    Average,
    Diagonal,
    Equation,
    ForAll,
    Identity,
    Inequality,
    Inverse,
    Law,
    Log,
    Ones,
    Power,
    Product,
    Quotient,
    SquaredNorm,
    Statement,
    Sum,
    Transpose,
    Unit,
    Zero,
    free_variables,
    map_arguments,
    parts,
    shape,
    substitute,
)
from prml_core.symbolic.provers.selection import product_as_sum
from prml_core.symbolic.provers.signs import is_definite, structure_of
from prml_core.symbolic.rules import Rule

CONSTRAINED = ("simplex", "simplex rows", "1-of-K", "1-of-K rows", "orthonormal columns")


def zero_like(expr: Expr) -> Expr:
    return S.Zero if shape(expr) == SCALAR else Zero(*shape(expr))


def has_constraints(claim: Expr) -> bool:
    return any(structure_of(part) in CONSTRAINED for part in parts(claim))


def constraints(unknown: Expr) -> Iterator[Statement]:
    """Yield the equations that hold of a matrix, a member or a function's value, and so of their averages."""
    if isinstance(unknown, Average):
        for part in parts(unknown.body):
            if structure_of(part) in CONSTRAINED and part.free_symbols <= unknown.free_symbols:
                yield from (_averaged(unknown.law, statement) for statement in constraints(part))
    if (structure := structure_of(unknown)) not in CONSTRAINED:
        return
    columns = Transpose(unknown) if structure.endswith("rows") else unknown
    size, count = columns.shape
    if structure == "orthonormal columns":
        yield Equation(columns.T * columns, Identity(count))
        return
    yield Equation(Ones(1, size) * columns, Ones(1, count))
    if structure.startswith("1-of-K"):
        yield Equation(columns * columns.T, Diagonal(columns * Ones(count, 1)))
        n, j, k = (Dummy(integer=True) for _ in range(3))
        exclusive = Equation(columns[j, n] * columns[k, n], Identity(size)[j, k] * columns[k, n])
        pairs = ForAll(j, 1, size, ForAll(k, 1, size, exclusive))
        yield substitute(pairs, {n: 1}) if count == 1 else ForAll(n, 1, count, pairs)


def _averaged(law: Law, statement: Statement) -> Statement:
    if isinstance(statement, ForAll):
        return statement.with_scope(_averaged(law, statement.body))
    return map_arguments(law, statement)


def declaration(unknown: Expr) -> Iterator[Statement]:
    """Yield what would be forgotten if a value took an unknown's place."""
    yield from constraints(unknown)
    if is_definite(unknown):
        yield Inequality(unknown, ">", zero_like(unknown))
    elif structure_of(unknown) == "symmetric":
        yield Equation(unknown.T, unknown)
    elif structure_of(unknown) == "orthogonal":
        yield from (Equation(x * x.T, Identity(unknown.shape[0])) for x in (unknown, unknown.T))


def selected(expr: Expr, used: set[Rule]) -> Expr:
    """Write each ∏ₖ f(k)^zₖ, where z is a 1-of-K code, as ∑ₖ zₖ f(k), and each square g(z) as ∑ₖ zₖ g(eₖ)."""
    if not has_constraints(expr):
        return expr
    expr = map_arguments(lambda argument: selected(argument, used), expr)
    for z in parts(expr) if _is_polynomial_square(expr) else ():
        if structure_of(z) == "1-of-K" and z.shape[1] == 1 and free_variables(z) <= free_variables(expr):
            used.add(Rule.ONE_OF_K)
            k, size = Dummy("k", integer=True), z.shape[0]
            return Sum(k, 1, size, z[k] * substitute(expr, {z: Unit(k, size)}))
    if isinstance(expr, Product) and (as_sum := product_as_sum(expr)) is not None:
        used.add(Rule.ONE_OF_K)
        return as_sum
    return expr


def _is_polynomial_square(expr: Expr) -> bool:
    """Only such a square is sure to have a value at the states that the code is not in."""
    is_square = isinstance(expr, SquaredNorm) or (isinstance(expr, Power) and expr.exponent == 2)
    return is_square and not any(isinstance(part, Inverse | Quotient | Log | Power) for part in parts(expr.args[0]))
