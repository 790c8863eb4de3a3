"""Integrals of a Gaussian times a polynomial, and what the matrix prover makes of any integral or expectation."""

import itertools
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial, reduce

import sympy
from sympy import Expr, S, Tuple

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import (
    SCALAR,
    Average,
    Binder,
    Determinant,
    Integral,
    Inverse,
    Log,
    Matrix,
    Negative,
    Notation,
    Power,
    Times,
    Transpose,
    Zero,
    free_indices,
    free_variables,
    map_arguments,
    parts,
    shape,
    substitute,
    unfold,
)
from prml_core.symbolic.provers import reading_back, words
from prml_core.symbolic.provers.algebra import Algebra
from prml_core.symbolic.provers.expectations import averaged, gaussian_mean
from prml_core.symbolic.provers.multilinear import Expansion, Multilinear, added, over_units
from prml_core.symbolic.provers.shortcuts import as_one_integral
from prml_core.symbolic.provers.signs import is_definite
from prml_core.symbolic.provers.words import Polynomial, monomial
from prml_core.symbolic.rules import Rule
from prml_core.symbolic.vocabulary import normal

NormalForm = Callable[[Expr], Polynomial]
MAX_ORDERS = 24  # in which nested integrals are tried


def form_of(algebra: Algebra, form: NormalForm, expr: Expr) -> Polynomial:
    """Return the normal form of an integral, an expectation or a covariance."""
    reduced = averaged(without_integrals(algebra, form, expr), algebra.used)
    return _moment(algebra, form, expr) if reduced == expr else form(reduced)


def without_integrals(algebra: Algebra, form: NormalForm, expr: Expr) -> Expr:
    """Carry out every integral, innermost first. Directly nested ones converge in every order if they do in one."""
    if not any(isinstance(part, Integral) for part in parts(expr)):
        return expr
    if not isinstance(expr, Integral):
        return map_arguments(partial(without_integrals, algebra, form), expr)
    variables: list[Matrix] = []
    while isinstance(nested := as_one_integral(expr), Integral) and nested.variable not in variables:
        variables, expr = [nested.variable, *variables], nested.body
    body, integrate = without_integrals(algebra, form, expr), partial(_integral, algebra, form)
    obstacles = []
    for order in itertools.islice(itertools.permutations(variables), MAX_ORDERS):
        try:
            return reduce(integrate, order, body)
        except Unsupported as reason:
            obstacles.append(reason)
    raise obstacles[0]


def _integral(algebra: Algebra, form: NormalForm, body: Expr, w: Matrix) -> Expr:
    """Integrate term by term: each is the mass of a Gaussian, times the mean of a polynomial under it."""
    expansion = Expansion({w}, algebra.used, partial(averaged, used=algebra.used))

    @cache
    def gaussian(*bells: Expr) -> tuple[Expr, Expr, Expr]:
        """Return the mass, the mean and the covariance of a product of factors."""
        if not all(shape(bell) == SCALAR and is_definite(bell) for bell in bells):
            raise Unsupported(f"the integral over {w} is not that of a Gaussian times a polynomial")
        f, g, H = _quadratic(expansion.terms(added([S.Zero, *map(Log, bells)])), w)
        if not _is_definite(algebra, form(H)):
            raise Unsupported(f"cannot tell that the integral over {w} converges")
        algebra.used.add(Rule.GAUSSIAN_INTEGRAL)
        g, H = _shortened(algebra, form, g), _shortened(algebra, form, H)
        mean, volume = Inverse(H) * g, Power(2 * sympy.pi, w.rows / 2) / Power(Determinant(H), S.Half)
        return Power(sympy.E, f + Transpose(g) * mean / 2) * volume, mean, Inverse(H)

    def of_term(term: Multilinear) -> Expr:
        def polynomial(*values: Expr) -> Expr:
            remaining = iter(values)
            return term.value(*(next(remaining) if factor == w else S.One for factor in term.factors))

        degree = term.factors.count(w)
        try:
            mass, mean, covariance = gaussian(*(factor for factor in term.factors if factor != w))
        except Unsupported:
            if form(term.value(*term.factors)):
                raise
            return Zero(*shape(body))  # as many terms of a derivative are
        height = gaussian_mean(polynomial, degree, mean, covariance, algebra.used) if degree else polynomial()
        return term.summed(Times(mass, height))

    return added(map(of_term, expansion.terms(body)))


def marginalised(expr: Expr) -> Expr:
    """Write each ∫ N(y | Aw + b, L) N(w | m, V) dw as N(y | Am + b, L + AVAᵀ), which is PRML (2.115)."""
    if not any(isinstance(part, Integral) for part in parts(expr)):
        return expr
    if isinstance(whole := unfold(expr), Integral) and isinstance(whole.body, Times):
        w, densities = whole.variable, [_as_density(factor) for factor in whole.body.args]
        for (y, mean, L), (x, m, V) in itertools.permutations(filter(None, densities), 2):
            if x == w and w not in free_variables(Tuple(y, L, m, V)) and is_definite(L) and is_definite(V):
                with suppress(Unsupported):
                    A = _slope(mean, w)
                    return normal(y, substitute(mean, {w: m}), L + A * V * Transpose(A))
    return expr if isinstance(expr, Binder) else map_arguments(marginalised, expr)


def _as_density(expr: Expr) -> tuple[Expr, ...] | None:
    """Return the variable, the mean and the covariance of a Gaussian density, under whatever name it goes."""
    while isinstance(expr, Notation):
        with suppress(ValueError, TypeError):
            if len(expr.shown) == 3 and expr == normal(*expr.shown):
                return tuple(expr.shown)
        expr = expr.body
    return None


def _slope(mean: Expr, w: Matrix) -> Expr:
    """Return the A with which a column reads Aw + b."""
    terms = Expansion({w}, set(), lambda x: x).terms(mean)
    if any(term.factors not in [(), (w,)] for term in terms):
        raise Unsupported(f"the mean is not linear in {w}")
    linear = [term for term in terms if term.factors]
    zero = Zero(*shape(mean))
    return over_units(w.rows, lambda u: added([zero, *(x.summed(x.value(u)) for x in linear)]) * Transpose(u))


def _shortened(algebra: Algebra, form: NormalForm, expr: Expr) -> Expr:
    """Return a matrix as its normal form reads, since an outer integral would multiply out all its sums over entries.

    One with an index stays as it is: a sum outside may bind that index, and what is given of a free one is then void.
    """
    with suppress(Unsupported):
        return expr if free_indices(expr) else reading_back.node(algebra, form(expr), shape(expr))
    return expr


def _is_definite(algebra: Algebra, H: Polynomial) -> bool:
    """Look again once the inverses in H have become rules, which otherwise waits for the prover's next round."""
    if algebra.is_definite(H):
        return True
    algebra.rewriting.complete()
    return algebra.is_definite(algebra.reduce(H))


def _quadratic(terms: list[Multilinear], w: Matrix) -> tuple[Expr, Expr, Expr]:
    """Return the f, the g and the symmetric H with which a sum of terms reads f + gᵀw − ½wᵀHw."""
    if any(term.factors not in [(), (w,), (w, w)] for term in terms):
        raise Unsupported(f"the exponent of the integral over {w} is not quadratic in it")

    def part(*values: Expr) -> Expr:
        return added([Zero(1, 1), *(x.summed(x.value(*values)) for x in terms if len(x.factors) == len(values))])

    g = over_units(w.rows, lambda u: Times(part(u), u))
    half = over_units(w.rows, lambda u: over_units(w.rows, lambda v: Times(part(u, v), Times(u, Transpose(v)))))
    return part(), g, Negative(half + Transpose(half))


def _moment(algebra: Algebra, form: NormalForm, moment: Average) -> Polynomial:
    """Return a letter that is the same for equal bodies, and is transposed with the body.

    The random variables are renamed, so that nothing known of a free variable of the same name applies to them.
    """
    renamed = {x: x.func(f"random {x.name}", *x.args[1:]) for x in moment.law.variables}
    try:
        body = form(substitute(moment.body, renamed))
    except Unsupported:
        raise Unsupported("no rule covers what stands inside an expectation") from None
    key, turned = ((moment.law, frozenset(P.items())) for P in (body, words.transpose(body)))
    rows, cols = moment.shape
    if mirror := algebra.letters.get((turned, cols, rows)):
        return monomial(mirror.T)
    symmetric = key == turned and rows == cols
    letter = algebra.letter(moment, rows, cols, free_variables(moment), symmetric=symmetric)
    return monomial(algebra.letters.setdefault((key, rows, cols), letter))
