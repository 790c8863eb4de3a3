"""What a hasty student might turn an expression into."""

import itertools
from contextlib import suppress
from functools import reduce

from prml_core.symbolic import (
    blocks,
    d,
    det,
    diag,
    entrywise,
    equation,
    expectation,
    gradient,
    identity,
    integral,
    inverse,
    normal,
    ones,
    power,
    product,
    sum_over,
    total,
    trace,
    zeros,
)
from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.expressions import Minus, Plus, Times, Transpose, as_expression, parts, shape
from prml_core.symbolic.well_formed import well_formed
from tests.symbolic.mutations import mutants
from tests.symbolic.random_writer import (
    INDICES,
    ONE,
    A,
    M,
    N,
    S,
    Z,
    i,
    j,
    k,
    v,
)

NO_VALUE = (
    nodes.Family
    | nodes.Function
    | nodes.Law
    | nodes.Chain
    | nodes.Distribution
    | nodes.Variable
    | nodes.Span
    | nodes.Rest
)


def hasty_steps(expr):
    """Return ways to rewrite the top of an expression, with no regard for what is bound or what commutes."""
    steps = [lambda old=old, new=new: expr.xreplace({old: new}) for old, new in itertools.permutations(INDICES, 2)]
    match expr:
        case nodes.Indexed(index, first, last, body):
            count, scale = last - first + 1, Times if isinstance(expr, nodes.Sum) else lambda n, y: power(y, n)
            steps += [lambda to=to: scale(count, body.xreplace({index: to})) for to in (i, j, k, ONE)]
            for y in (y for y in parts(body) if isinstance(y, nodes.Binder)):  # the index is summed there as well
                steps += [lambda y=y: expr.xreplace({y: y.with_scope(total(index, first, last, y.scope))})]
        case nodes.At(operand, variable, value):
            steps += [lambda: operand.xreplace({variable: value}), lambda: expr.opened(value)] * 3
        case nodes.Expectation(variable, body, mean, covariance):
            curvature, centre = gradient(gradient(body, variable), variable), body.xreplace({variable: mean})
            steps += [lambda: centre, lambda: centre + trace(curvature * covariance) / 2, lambda: centre + 1] * 3
            steps += [lambda: centre + covariance[i, i], lambda: centre + trace(covariance)]
        case nodes.Integral(variable, body):
            steps += [lambda: integral(body.xreplace({variable: variable - v}), variable)] * 3
            steps += [lambda: integral(body.xreplace({variable: -variable}), variable)] * 3
        case nodes.OverStates(_, body):
            steps += [lambda: body, lambda: ONE, lambda: M * body, lambda: power(M, N) * body]
            steps += [lambda n=n: power(M, N - 1) * sum_over(Z[n], body) for n in (i, 1)]
            steps += [lambda: power(M, N - 1) * sum_over(Z[1], _at_first_step(body))]
        case nodes.Probability(model, of, given):
            steps += [lambda: model(*of, *given) / model(*given), lambda: model(*of, given=given[1:])] * 2
            steps += [lambda: model(of[0], given=given) * model(*of[1:], given=given + of[:1])]
            steps += [lambda: model(of[0], given=given) * model(*of[1:], given=given)]
            steps += [lambda: sum_over(Z[i], model(*of, Z[i], given=given))]
        case nodes.Equation(Times(factor, unknown), right):
            for undone in (inverse(factor), inverse(factor).T, factor):
                steps += [
                    lambda f=undone: equation(unknown, f * right),
                    lambda f=undone: equation(unknown, right * f),
                ] * 3
    steps += _steps_with_unknowns(expr) + _steps_with_blocks(expr)
    inner = expr.scope if isinstance(expr, nodes.Binder) else expr.args[0] if len(expr.args) == 1 else None
    outer = expr.with_scope if isinstance(expr, nodes.Binder) else expr.func
    if isinstance(expr, nodes.Average):
        inner, outer = expr.body, expr.law
    elif isinstance(expr, nodes.Applied) and len(expr.arguments) == 1:
        inner, outer = expr.arguments[0], expr.function
    if isinstance(inner, nodes.Binder):
        steps += [lambda: inner.with_scope(outer(inner.scope))] * 3
        steps += [
            lambda: total(*inner.args[:3], outer(inner.scope)),
            lambda: product(*inner.args[:3], outer(inner.scope)),
        ]
    elif isinstance(inner, Plus | Minus | Times | nodes.Quotient):
        left, right = inner.args
        steps += [lambda kind=kind: kind(outer(left), outer(right)) for kind in (inner.func, inner.func, Plus, Times)]
        steps += [lambda: inner.func(outer(right), outer(left)), lambda: outer(inner.func(right, left))]
        steps += [lambda: inner.func(left, outer(right)), lambda: inner.func(outer(left), right)]
        steps += [lambda: inner.func(left, outer(right)) + inner.func(outer(left), right)]
    elif isinstance(inner, nodes.Node) and len(inner.args) == 1:
        steps += [lambda: inner.func(outer(inner.args[0])), lambda: outer(inner.args[0])]
    return steps


def guesses(expr):
    """Return the simple values of an expression's shape, to which a structure or a hypothesis might reduce it."""
    rows, cols = shape(expr)
    own = [
        y
        for y in parts(expr)[1:]
        if isinstance(y, nodes.Node) and not isinstance(y, NO_VALUE) and y.shape == (rows, cols)
    ]
    values = [zeros(rows, cols), *(count * ones(rows, cols) for count in (ONE, N, M)), *own[:3]]
    values += [identity(rows)] if rows == cols else []
    totals = [lambda y=y: diag(y * ones(y.shape[1])) for y in expr.args[:1] if isinstance(y, nodes.Node)]
    return [*totals, *(lambda y=y: y for y in values)]


def _steps_with_unknowns(expr):
    match expr:
        case nodes.Member(family, _):
            return [lambda index=index: family[index] for index in (i, j, ONE)]
        case nodes.Applied(function, arguments):
            return [lambda: function(*arguments[::-1]), lambda: function(*(y + y - y for y in arguments))]
        case nodes.Entrywise(left, right):
            return [lambda: entrywise(right, left), lambda: diag(left) * right, lambda: left * right]
        case nodes.Derivative(nodes.Sum(index, _, _, body), nodes.Member() as member):
            return [lambda: gradient(body.xreplace({index: member.index}), member)] * 3
        case nodes.Derivative(body, nodes.Member() as member):
            others = [y for y in parts(body) if isinstance(y, nodes.Member) and y.family == member.family]
            return [lambda: gradient(body.xreplace(dict.fromkeys(others, member)), member), *guesses(expr)]
        case nodes.Covariance(E, first, second):
            return [
                lambda: E.cov(second, first),
                lambda: E.cov(second, first).T,
                lambda: E(first * second.T) - E(first) * E(second).T,
                lambda: E(first * second.T),
                *guesses(expr),
            ]
        case nodes.Average(E, body):
            drawn = [
                y
                for y in parts(body)
                if isinstance(y, nodes.Matrix | nodes.Member) and getattr(y, "family", y) in E.binds
            ]
            centres = {y: getattr(E, "mean", E(y)) for y in drawn}
            return [
                lambda: body,
                *(lambda y=y: body.xreplace(centres) + y for y in (zeros(*shape(body)), S, M * S, trace(S), A * S)),
            ]
        case nodes.Expectation(variable, body, mean, covariance):
            return [
                lambda: body.xreplace({variable: mean}) + covariance,
                lambda: integral(body * normal(variable, mean, covariance), variable),
            ]
        case nodes.Integral(variable, Times(body, nodes.Notation(shown=(_, mean, covariance)))):
            return [lambda: expectation(body, variable, mean, covariance), lambda: body.xreplace({variable: mean})] * 2
    return []


def _steps_with_blocks(expr):
    def each(change, *wholes):
        rows = zip(*(whole.entries for whole in wholes), strict=True)
        return blocks(*(list(map(change, *row)) for row in rows))

    def flipped(whole):
        return blocks(*zip(*whole.entries, strict=True))

    match expr:
        case Transpose(nodes.Blocks() as whole):
            return [
                lambda: each(Transpose, whole),
                lambda: flipped(whole),
                lambda: blocks(*zip(*([y.T for y in row] for row in whole.entries), strict=True)),
            ]
        case Plus(nodes.Blocks(), nodes.Blocks()) | nodes.Entrywise(nodes.Blocks(), nodes.Blocks()):
            return [lambda: each(expr.func, *expr.args)]
        case Times(nodes.Blocks(left), nodes.Blocks(right)):

            def product(times):
                return blocks(
                    *([reduce(Plus, map(times, row, col)) for col in zip(*right, strict=True)] for row in left)
                )

            return [lambda: product(Times), lambda: product(lambda y, z: Times(z, y)), lambda: each(Times, *expr.args)]
        case nodes.Trace(nodes.Blocks(rows)):
            return [lambda: reduce(Plus, (trace(row[n]) for n, row in enumerate(rows)))]
        case nodes.Entry(nodes.Blocks(rows), row, col):
            return [lambda: nodes.Entry(rows[0][0], row, col)]
        case nodes.Derivative(nodes.Blocks() as whole, variable):
            return [lambda: each(lambda y: d(y, variable), whole)]
        case nodes.Determinant(nodes.Blocks(((P, Q), (R, T)))):
            return [
                lambda: det(P) * det(T),
                lambda: det(P) * det(T - Times(R, inverse(P)) * Q),
                lambda: det(Times(P, T) - Times(Q, R)),
                lambda: -det(Q) * det(R),
                lambda: det(T) * det(P - Times(Q, inverse(T)) * R),
            ]
        case nodes.Inverse(nodes.Blocks(((P, Q), (R, T)))):

            def partitioned(corner, sign):
                up, down = Times(Q, inverse(T)), inverse(T) * R
                return blocks([corner, -corner * up], [-down * corner, inverse(T) + sign * down * corner * up])

            return [
                lambda sign=sign, less=less: partitioned(inverse(P - less * Times(Q, inverse(T)) * R), sign)
                for sign in (1, -1)
                for less in (ONE, 0)
            ]
    return []


def _at_first_step(expr):
    return expr.xreplace({z: Z[1, z.state] for z in parts(expr) if isinstance(z, nodes.Indicator)})


def rewritings(expr, part, random, extra=()):
    """Yield, in any order, each well-formed line that a hasty step or a slip in one part makes of an expression."""
    steps = [*extra, *hasty_steps(part), *(lambda y=y: y for y in itertools.islice(mutants(part), 2))]
    random.shuffle(steps)
    for step in steps:
        with suppress(ValueError, TypeError, IndexError):
            if (line := expr.xreplace({part: as_expression(step())})) != expr and well_formed(expr, line):
                yield line
