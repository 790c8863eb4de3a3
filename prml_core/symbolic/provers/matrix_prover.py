"""The matrix prover: bring both sides to a normal form that holds for every size, and compare."""

import itertools

import sympy
from sympy import Dummy, Expr, S, Symbol

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Applied,
    Blocks,
    Derivative,
    Determinant,
    Diagonal,
    Entry,
    Entrywise,
    Equation,
    Expectation,
    Explicit,
    Identity,
    Indicator,
    Integral,
    Inverse,
    Log,
    Matrix,
    Member,
    Minus,
    Ones,
    OverStates,
    Power,
    Probability,
    Product,
    Quotient,
    Sigmoid,
    SquaredNorm,
    Sum,
    Times,
    Trace,
    Transpose,
    UnderLaw,
    Unit,
    Varying,
    Zero,
    parts,
    shape,
    substitute,
    unfold,
)
from prml_core.symbolic.provers import gaussians, leaves, rank_one, reading_back, words
from prml_core.symbolic.provers.algebra import Algebra
from prml_core.symbolic.provers.arithmetic import Arithmetic, raised, require_small
from prml_core.symbolic.provers.determinants import determinant
from prml_core.symbolic.provers.equivalence import are_equivalent
from prml_core.symbolic.provers.scalars import positive_power
from prml_core.symbolic.provers.signs import is_definite, is_whole
from prml_core.symbolic.provers.sums import Sums
from prml_core.symbolic.provers.words import Polynomial, constant, monomial
from prml_core.symbolic.rules import Rule

ROUNDS = 3  # each learns from the inverses that the one before it met


class MatrixProver(Arithmetic[Polynomial]):
    def __init__(self, used: set[Rule]) -> None:
        self.used, self.algebra = used, Algebra(used)
        self.scalars, self.budget = self.algebra.scalars, self.algebra.budget
        self.forms: dict[Expr, Polynomial] = {}
        self.inverses: dict[Expr, Polynomial] = {}
        self.indices, self.sums = self.algebra.indices, Sums(self.algebra, self.form)

    @property
    def assumed_nonzero(self) -> list[Expr]:
        return self.scalars.assumed_nonzero

    def proves(self, lhs: Expr, rhs: Expr) -> bool:
        for turn in range(ROUNDS):
            if self._agree(lhs, rhs):
                return True
            if turn and not self.algebra.rewriting.pending:  # there is nothing more to learn
                break
            self.algebra.rewriting.complete()
            self.forms.clear()
        # This comes last, so that no round learns from what holds in one case only.
        has_delta = any(map(self.algebra.delta_indices, self.algebra.closed_words))
        return has_delta and not isinstance(lhs, Equation) and self._vanishes_by_cases(self.form(Minus(lhs, rhs)))

    def _agree(self, lhs: Expr, rhs: Expr) -> bool:
        if isinstance(lhs, Equation):
            first, second = (self.form(Minus(side.left, side.right)) for side in (lhs, rhs))
            return are_equivalent(self.algebra, first, second, lhs.shape)
        exponential = [_is_exponential(side) for side in (lhs, rhs)]
        if not all(exponential) and self._vanishes(Minus(lhs, rhs)):
            return True
        return any(exponential) and is_definite(lhs) and is_definite(rhs) and self._vanishes(Log(lhs) - Log(rhs))

    def _vanishes(self, expr: Expr) -> bool:
        """A sum may have taken one form alone and another inside a product, so what is left is formed again, whole."""
        left = self.form(expr)
        return not left or (bool(self.algebra.tables) and not self.form(reading_back.node(self.algebra, left)))

    def _vanishes_by_cases(self, form: Polynomial) -> bool:
        """A Kronecker delta is zero, or else its two indices are one."""
        for atom in sympy.ordered(sympy.Tuple(*form.values()).free_symbols):
            for index, other in itertools.permutations(self.algebra.delta_indices(atom), 2):
                if isinstance(index, Symbol) and index not in other.free_symbols:
                    apart = words.collect((word, c.xreplace({atom: S.Zero})) for word, c in form.items())
                    together = substitute(reading_back.node(self.algebra, form), {index: other})
                    return self._vanishes_by_cases(apart) and self._vanishes_by_cases(self.form(together))
        return not form

    def form(self, expr: Expr) -> Polynomial:
        if expr not in self.forms:
            self.forms[expr] = self.algebra.reduce(super().form(expr))
        return self.forms[expr]

    def scalar(self, expr: Expr) -> Expr:
        return self.form(expr).get((), S.Zero)

    def constant(self, value: Expr) -> Polynomial:
        return constant(value)

    def add(self, first: Polynomial, second: Polynomial, times: Expr) -> Polynomial:
        return words.add(first, second, times)

    def multiply(self, left: Polynomial, right: Polynomial) -> Polynomial:
        return self.algebra.multiply(left, right)

    def own_form(self, expr: Expr) -> Polynomial:
        form = self._normalise(expr)
        return form if isinstance(form, dict) else constant(form)

    def _normalise(self, expr: Expr) -> Polynomial | Expr:
        algebra = self.algebra
        match expr:
            case Matrix() | Member() | Varying() | Derivative() | Blocks() | Probability() | Indicator() | OverStates():
                return leaves.unknown(algebra, expr)
            case Applied():
                return leaves.applied(algebra, self.form, expr)
            case Sigmoid(operand):
                return self._sigmoid(self.form(operand), shape(operand)[0])
            case Ones(rows, cols):
                return monomial(*(x for x in (algebra.ones(rows), algebra.ones(cols).T) if (x.rows, x.cols) != SCALAR))
            case Entrywise(left, right):
                algebra.used.add(Rule.DIAGONAL)
                return self.form(_entrywise(left, right))
            case Explicit(entries):
                rows, cols = expr.shape
                return words.collect(
                    (algebra.unit(S(i), rows) + words.transpose_word(algebra.unit(S(j), cols)), self.scalar(entry))
                    for i, row in enumerate(entries, 1)
                    for j, entry in enumerate(row, 1)
                )
            case Identity():
                return monomial()
            case Zero():
                return {}
            case Unit(index, size):
                return monomial(*algebra.unit(index, size))
            case Diagonal(column) if shape(column) == SCALAR:
                return self.form(column)
            case Diagonal(column):
                return words.collect((algebra.diagonal_matrix(word), c) for word, c in self.form(column).items())
            case Power(base, exponent):
                return self._power(base, self.scalar(exponent), is_positive=not is_whole(exponent))
            case Inverse(operand):
                return self._inverse(operand)
            case Transpose(operand):
                return words.transpose(self.form(operand))
            case Entry(matrix, row, col):
                rows, cols = shape(matrix)
                return self.form(Unit(row, rows).T * matrix * Unit(col, cols))
            case SquaredNorm(column):
                return self.form(Transpose(column) * column)
            case Trace(operand):
                return algebra.trace(self.form(operand), shape(operand)[0])
            case Determinant(operand):
                return self._determinant(operand)
            case Integral() | Expectation() | UnderLaw():
                return gaussians.form_of(self.algebra, self.form, expr)
            case Sum() | Product():
                return self.sums.form_of(expr)
        raise Unsupported(f"no matrix rule covers {expr}")

    def reciprocal(self, divisor: Expr) -> Polynomial:
        return constant(self.scalars.reciprocal(self.scalar(divisor)))

    def logarithm(self, operand: Expr) -> Polynomial:
        if (integrated := gaussians.without_integrals(self.algebra, self.form, operand)) != operand:
            return self.form(Log(integrated))
        self.algebra.used.add(Rule.LOG_OF_PRODUCT)
        if isinstance(product := unfold(operand), Product):  # its factors may be negative
            return self.form(Sum(product.index, product.first, product.last, Log(Power(product.body, 2)) / 2))
        return constant(self.scalars.log(self.scalar(operand)))

    def _sigmoid(self, a: Polynomial, size: Expr) -> Polynomial | Expr:
        if size == 1:
            return self.scalars.atom(("sigmoid", frozenset(a.items())), self.algebra.symbols(a), positive=True)
        return self.algebra.sigmoid(a, size)

    def _power(self, base: Expr, exponent: Expr, *, is_positive: bool) -> Polynomial | Expr:
        if shape(base) != SCALAR:
            require_small(exponent)
            return self.algebra.multiply(*[self.form(base)] * exponent)
        if base == sympy.E:
            return self.scalars.exp(exponent)
        if exponent.is_negative:
            self.scalars.note_nonzero(self.scalar(base))
        return (positive_power if is_positive else raised)(self.scalar(base), exponent)

    def _inverse(self, operand: Expr) -> Polynomial:
        if isinstance(inner := unfold(operand), Inverse):
            return self.form(inner.operand)
        form, size = self.form(operand), shape(operand)[0]
        # A matrix keeps its letter from round to round, unless it turns out to need none.
        if operand not in self.inverses or rank_one.as_update(self.algebra, form, size):
            self.inverses[operand] = rank_one.invert(self.algebra, form, size)
        return self.inverses[operand]

    def _determinant(self, operand: Expr) -> Expr:
        match unfold(operand):
            case Inverse(inner):
                self.algebra.used.add(Rule.DETERMINANT_PRODUCT)
                return self.scalars.reciprocal(self._determinant(inner))
            case Times(left, right) if shape(left) == shape(right):
                self.algebra.used.add(Rule.DETERMINANT_PRODUCT)
                return self._determinant(left) * self._determinant(right)
        return determinant(self.algebra, self.form(operand), shape(operand)[0])


def _entrywise(left: Expr, right: Expr) -> Expr:
    if (cols := shape(left)[1]) == 1:
        return Diagonal(left) * right
    unit = Unit(j := Dummy("j", integer=True), cols)
    return Sum(j, 1, cols, Diagonal(left * unit) * right * unit * unit.T)


def _is_exponential(expr: Expr) -> bool:
    """Say whether a scalar is a positive product with an exponential in it, best compared by its logarithm."""
    is_product = isinstance(unfold(expr), Times | Quotient | Power | Product | Integral)
    return is_product and shape(expr) == SCALAR and is_definite(expr) and sympy.E in parts(expr)
