"""A new kind of node fails here until it has a sample, and a case in the printer, the refuter and each traversal."""

import pytest
import sympy
from sympy import Symbol, symbols

from prml_core.symbolic import (
    any_joint,
    as_written,
    at,
    blocks,
    d,
    define,
    det,
    diag,
    entrywise,
    equation,
    evaluate,
    exp,
    expectation,
    family,
    for_all,
    function,
    gradient,
    hidden_markov,
    identity,
    inequality,
    integral,
    law,
    ln,
    markov_chain,
    matrix,
    max_over,
    mixture,
    notation,
    ones,
    product,
    sigmoid,
    squared_norm,
    sum_over,
    total,
    trace,
    unit,
    variational,
    varying,
    vector,
    zeros,
)
from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.expressions import Binder, Node, free_variables, map_arguments, margins, parts, substitute
from prml_core.symbolic.printing import latex, text
from prml_core.symbolic.printing.notations import SPELLINGS, spelling
from prml_core.symbolic.provers.differentiation import carry_out_derivatives
from tests.symbolic.judges import refutes

N, M, K = symbols("N M K", integer=True, positive=True)
i, j = symbols("i j", integer=True)
x = Symbol("x", positive=True)
S, w = x * matrix("S", N, N, "positive definite"), vector("w", N)
v = x * vector("v", N)
Z, X = nodes.Chain("z", N, K), nodes.Observations("x", N)
q, p = nodes.Distribution(Z, ""), hidden_markov(Z, X, "U")
f, phi = family("f", K, N), function("phi", N)
E, given_moments = law(w), law(f, mean=v, covariance=S)

VALUES = [
    x * entrywise(f[i], phi(w)) + entrywise(v, ones(N)),
    E.cov(x * w[1]) * ones(1, N) * ones(N, N) * f[1][i] * phi(w)[i] * function("g", N, N)(w)[i, j],
    blocks([S, v], [v.T, x]),
    E(v * w.T) + E.cov(x * w) + E.cov(v, w),
    given_moments(f[1] * f[i].T),
    S + S - (-S) * S**2 / x,
    S.I.T[i, j] + (S * S)[i, j] * trace(S) * det(S),
    diag(sigmoid(v)) * unit(i, N) + zeros(N) + identity(N) * w,
    ln(exp(squared_norm(v))) + det(as_written(x)),
    d(varying("A", N, N, x), x) + d(S, x),
    gradient(w.T * v, w),
    as_written(sympy.Matrix([[x, 1]])),
    at(x * w[1], x, x + 1),
    total(i, 1, N, v[i]) + product(i, 1, N, v[i]),
    define("D", S) * notation("f(#1)", w[i], i),
    sum_over(Z.without(i), x * q(Z) * q(Z[i]) * Z[i, j]),
    integral(exp(-w.T * S * w), w),
    expectation(w.T * v * x, w, v, S),
    x * mixture(Z, X)(Z[i], given=X) * markov_chain(Z)(Z),
    x * any_joint(Z, X)(X) * variational(Z)(Z),
    max_over(Z, x * p(X.span(1, i), X.span(i, i), given=Z.next)),
]
NOT_DIFFERENTIATED = (nodes.MaxOver,)
NOT_VALUES = [equation(S, S), as_written(sympy.sin(x)), for_all(i, 1, N, inequality(v[i], ">=", 0))]
ABSTRACT = {nodes.Indexed, nodes.OverStates, nodes.OverVector, nodes.UnderLaw, nodes.Factorised, nodes.LatentModel}
PARTS = [part for sample in VALUES + NOT_VALUES for part in parts(sample) if isinstance(part, Node)]


def kinds(kind):
    return {kind}.union(*map(kinds, kind.__subclasses__()))


def test_every_kind_has_a_sample():
    assert kinds(Node) - {Node} - ABSTRACT == set(map(type, PARTS))


def test_every_row_of_the_table_of_notations_is_reached():
    assert {spelling(part) for part in [*PARTS, x, sympy.pi]} == set(SPELLINGS)


@pytest.mark.parametrize("part", PARTS, ids=lambda part: type(part).__name__)
def test_each_part_prints_and_is_rebuilt_from_its_arguments(part):
    assert not set("<>¦\0") & set(latex(part))
    assert not set("\\{}") & set(text(part))
    assert part.func(*part.args) == part == map_arguments(lambda argument: argument, part)
    resized = substitute(part, {N: M})
    assert N not in parts(resized)
    assert substitute(resized, {M: N}) == part


@pytest.mark.parametrize("part", PARTS, ids=lambda part: type(part).__name__)
def test_what_holds_an_index_gives_it_a_range_and_what_binds_one_says_so(part):
    for index in {i, j} & set(part.args) - {getattr(part, "bound", None)}:
        assert any(margin.has(index) for margin in margins(part))
    if {"variable", "index", "block"} & set(part._fields) and not isinstance(
        part, nodes.Unit | nodes.Varying | nodes.Member
    ):
        assert isinstance(part, Binder)
        assert part.with_scope(part.scope) == part


@pytest.mark.parametrize("value", VALUES, ids=str)
def test_the_refuter_evaluates_each_kind(value):
    assert refutes(value, value + matrix("H", *value.shape, "positive"))


@pytest.mark.parametrize("value", [x for x in VALUES if not x.has(*NOT_DIFFERENTIATED)], ids=str)
def test_each_kind_is_differentiated_as_dual_numbers_do(value):
    slope = carry_out_derivatives(d(value, x), set())
    assert x in free_variables(value)
    assert not refutes(d(value, x), slope)
    assert refutes(d(value, x), slope + matrix("H", *value.shape, "positive"))


def test_evaluate_needs_no_value_for_a_bound_variable():
    assert evaluate(at(x**2, x, 3), {}) == 9
    assert evaluate(expectation(w.T * w, w, zeros(N), identity(N)), {N: 3}) == pytest.approx(3)
