"""Random claims, each an expression beside what a hasty student might turn it into. Some are true, and some false.

For a long run: `python -m tests.symbolic.random_claims MINUTES [FIRST_SEED]`. It exits 1 if the judges ever disagree.
"""

import itertools
import sys
import time
from collections import Counter
from contextlib import suppress
from random import Random

from sympy import Integer, Rational, Symbol, symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    Observations,
    at,
    d,
    det,
    diag,
    equation,
    exp,
    expectation,
    fraction,
    gradient,
    hidden_markov,
    identity,
    integral,
    inverse,
    ln,
    matrix,
    max_over,
    power,
    product,
    sigmoid,
    squared_norm,
    sum_over,
    total,
    trace,
    unit,
    vector,
    zeros,
)
from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.expressions import Minus, Plus, Times, Transpose, as_expression, parts, shape
from prml_core.symbolic.well_formed import well_formed
from tests.symbolic.judges import proves, refutes
from tests.symbolic.mutations import mutants

N, M = symbols("N M", integer=True, positive=True)
i, j, k = INDICES = symbols("i j k", integer=True)
a, x = Symbol("a", positive=True), Symbol("x", real=True)
ONE = Integer(1)
w = vector("w", N)
MATRICES = [
    w,
    vector("v", N),
    vector("u", M),
    vector("alpha", N, "positive"),
    matrix("Phi", N, M),
    matrix("W", N, M, "positive"),
    matrix("A", N, N),
    matrix("B", N, N, "symmetric"),
    matrix("S", N, N, "positive definite"),
    matrix("U", N, N, "orthogonal"),
    matrix("R", M, M, "positive definite"),
]
v, _, _, Phi, W, A, _, S, *_ = MATRICES[1:]
Z, X = Chain("z", N, M), Observations("x", N)
q, p = Distribution(Z, ""), hidden_markov(Z, X)

FIXED = nodes.Unknown | nodes.Distribution | nodes.Variable | nodes.Span | nodes.Rest


class Writer:
    """Writes random expressions. `sizes` gives the range of each index, and a binder may take over any of them."""

    def __init__(self, random, sizes=None, bound=()):
        self.random, self.sizes, self.bound = random, sizes or {i: N, j: M}, bound

    def pick(self, *options):
        return self.random.choice(options)

    def index(self, size):
        """Favour the indices of the enclosing loops, since only those can be captured."""
        own = [index for index in (*self.sizes, *self.bound * 4) if self.sizes[index] == size]
        return ONE if size == 1 else self.pick(ONE, size, *own * 4)

    def loop(self, kind, body, size=None):
        index, size = self.pick(*INDICES), size or self.pick(N, N, M)
        inside = Writer(self.random, self.sizes | {index: size}, (*self.bound, index))
        return kind(index, self.pick(*[1] * 7, 2), size, body(inside))

    def entry(self, of):
        return nodes.Entry(of, *map(self.index, shape(of)))

    def scalar(self, depth):
        size, other = self.pick(N, N, M), self.pick(N, M, ONE)
        if depth <= 0:
            return as_expression(self.pick(a, x, 2, N, *(self.entry(self.matrix(size, other, 0)) for _ in range(5))))

        def s():
            return self.scalar(depth - self.pick(1, 1, 2))

        return self.pick(
            lambda: self.pick(Plus, Minus, Times, Times, fraction)(s(), s()),
            lambda: Times(s(), s()),
            lambda: self.pick(ln, exp, sigmoid, inverse)(s()),
            lambda: power(s(), self.pick(2, 3, Rational(1, 2), N)),
            lambda: self.pick(trace, det)(self.matrix(size, size, depth - 1)),
            lambda: squared_norm(self.matrix(size, ONE, depth - 1)),
            lambda: self.entry(self.matrix(size, other, depth - 1)),
            lambda: self.loop(total, lambda inner: inner.scalar(depth - 1)),
            lambda: self.loop(self.pick(total, product), lambda inner: inner.scalar(depth - 1)),
            lambda: d(s(), self.pick(a, x, self.entry(self.pick(w, A, W)))),
            lambda: at(s(), self.pick(a, x), s()),
        )()

    def matrix(self, rows, cols, depth):
        if (rows, cols) == (1, 1):
            return self.scalar(depth)
        if depth <= 0:
            leaves = [*MATRICES, identity(rows), unit(self.index(rows), rows), unit(self.index(cols), cols).T]
            return self.pick(*(y for y in [*leaves, *map(Transpose, MATRICES)] if y.shape == (rows, cols)))

        def m(rows=rows, cols=cols):
            return self.matrix(rows, cols, depth - self.pick(1, 1, 2))

        inner = self.pick(N, M, ONE)
        options = [
            lambda: self.pick(Plus, Minus)(m(), m()),
            lambda: Times(m(rows, inner), m(inner, cols)),
            lambda: Times(m(rows, inner), m(inner, cols)),
            lambda: Times(self.scalar(depth - 1), m()),
            lambda: m(cols, rows).T,
            lambda: self.loop(total, lambda inside: inside.matrix(rows, cols, depth - 1)),
        ]
        if rows == cols:
            options += [lambda: m().I, lambda: (m() + m()).I, lambda: diag(m(rows, ONE))]
        for leaf in (w, Phi, S):
            options += [lambda leaf=leaf: gradient(self.scalar(depth), leaf)] if leaf.shape == (rows, cols) else []
        return self.pick(*options)()

    def linear(self):
        return self.pick(self.entry(w), self.entry(w), self.matrix(ONE, N, 1) * w, self.entry(w - v), self.scalar(0))

    def quadratic(self):
        return self.pick(
            lambda: self.linear() * self.linear(),
            lambda: self.linear() * self.linear(),
            lambda: w.T * self.matrix(N, N, 1) * (w - self.pick(w.T * v * v, v, v)),
            lambda: self.loop(total, Writer.quadratic),
            lambda: self.linear() * self.linear() * self.linear() * self.linear(),
        )()

    def gaussian(self, depth):
        covariance = self.pick(identity(N), identity(N), S, S.I, A, -S, a * S, diag(MATRICES[3]))
        if depth > 0:
            return self.pick(
                lambda: self.loop(total, lambda inner: inner.gaussian(depth - 1)),
                lambda: self.scalar(1) * self.gaussian(depth - 1),
                lambda: at(self.gaussian(depth - 1), x, self.linear()),
                lambda: at(expectation(x * self.linear(), w, v, covariance), x, self.linear()),
            )()
        if self.random.random() < 0.7:
            return expectation(self.quadratic(), w, self.pick(zeros(N), zeros(N), v, w), covariance)
        return integral(exp(self.linear() - w.T * covariance * w / 2), w)

    def moments(self, depth):
        if depth > 0:
            return self.loop(total, lambda inner: inner.moments(depth - 1), N)
        body = self.entry(w) ** 2 if self.pick(True, True, False) else self.entry(w) * self.linear()
        return expectation(body, w, self.pick(zeros(N), v), self.pick(identity(N), S))

    def score(self):
        """Return the entry of a table that the state of one variable selects."""
        n, table = self.index(N), self.pick(Phi, W)
        return self.loop(total, lambda inner: Z[n, (state := inner.index(M))] * table[n, state], M)

    def chain(self, depth):
        n, m = self.index(N), self.index(N)
        if depth <= 0:
            return self.pick(self.score(), Z[n, self.index(M)], self.entry(W), q(Z), q(Z[n]), q(Z[n], given=Z[m]), a)

        def c():
            return self.chain(depth - self.pick(1, 1, 2))

        return self.pick(
            lambda: self.pick(Plus, Times, Times, fraction)(c(), c()),
            lambda: self.pick(ln, exp, inverse)(c()),
            lambda: sum_over(self.pick(Z, Z, Z[n], Z.without(n)), c()),
            lambda: sum_over(Z, q(Z) * c()),
            lambda: self.loop(self.pick(total, total, product), lambda inner: inner.chain(depth - 1)),
            lambda: sum_over(Z, self.pick(exp, inverse)(self.loop(total, Writer.score, N))),
            lambda: at(c() * sum_over(Z[n], a * c()), a, c()),
            lambda: at(sum_over(self.pick(Z, Z[n]), x * self.chain(0)), x, self.pick(Z[n, 1], q(Z[n]))),
        )()

    def block(self, *chains):
        chain, n = self.pick(*chains), self.pick(i, i, i - 1, i + 1, 1, N)
        return self.pick(chain[n], chain[n], chain.span(1, n), chain.span(n + 1, N), chain, chain.without(n))

    def markov(self, depth):
        if depth <= 0:
            of, given = ([self.block(Z, X) for _ in range(self.pick(*counts))] for counts in ([1, 1, 2], [0, 1, 2]))
            steps = product(k, 2, self.pick(i, N), self.pick(p(Z[k], given=Z[k - 1]), p(X[k], given=Z[k])))
            return self.pick(steps, *[p(*of, given=tuple(given))] * 5)
        return self.pick(
            lambda: self.pick(Times, Times, fraction)(self.markov(depth - 1), self.markov(0)),
            lambda: self.pick(sum_over, sum_over, max_over)(self.block(Z, Z, X), self.markov(depth - 1)),
            lambda: ln(self.markov(depth - 1)),
        )()

    def equation(self, depth):
        rows, cols = self.pick((ONE, ONE), (N, ONE), (N, N), (N, M))
        return equation(self.matrix(rows, rows, depth - 1) * self.matrix(rows, cols, 0), self.matrix(rows, cols, 1))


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
    inner = expr.scope if isinstance(expr, nodes.Binder) else expr.args[0] if len(expr.args) == 1 else None
    outer = expr.with_scope if isinstance(expr, nodes.Binder) else expr.func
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


def _at_first_step(expr):
    return expr.xreplace({z: Z[1, z.state] for z in parts(expr) if isinstance(z, nodes.Indicator)})


def rewritings(expr, part, random):
    """Yield, in any order, each well-formed line that a hasty step or a slip in one part makes of an expression."""
    steps = [*hasty_steps(part), *(lambda y=y: y for y in itertools.islice(mutants(part), 2))]
    random.shuffle(steps)
    for step in steps:
        with suppress(ValueError, TypeError, IndexError):
            if (line := expr.xreplace({part: as_expression(step())})) != expr and well_formed(expr, line):
                yield line


FAMILIES = {
    "scalars": lambda writer: writer.scalar(writer.pick(2, 3)),
    "matrices": lambda writer: writer.matrix(writer.pick(N, M), writer.pick(N, M, ONE), writer.pick(2, 3)),
    "gaussians": lambda writer: writer.gaussian(writer.pick(0, 1, 2)),
    "moments": lambda writer: writer.moments(2),
    "chains": lambda writer: writer.chain(writer.pick(1, 2, 2, 3)),
    "markov": lambda writer: writer.markov(writer.pick(0, 1, 2)),
    "equations": lambda writer: writer.equation(writer.pick(1, 2)),
}


def claims(family, seed):
    """Pair an expression with every rewriting of its top, and with a few of its parts, some of them in a row."""
    random, lines = Random(seed), []
    with suppress(ValueError):
        start = line = FAMILIES[family](Writer(random))
        lines += rewritings(start, start, random)
        for _ in range(4):
            line = random.choice([start, line])
            part = random.choice([line, *(y for y in parts(line) if y.args and isinstance(y, nodes.Node))])
            line = line if isinstance(part, FIXED) else next(rewritings(line, part, random), line)
            lines.append(line)
    return [(start, line) for line in dict.fromkeys(lines) if line != start]


def judged(family, seeds):
    """Yield each claim with whether the provers prove it, and whether the refuter refutes it."""
    for seed in seeds:
        for claim in claims(family, seed):
            yield claim, proves(*claim), refutes(*claim)


def main(minutes, first_seed=0):
    counts, end = Counter(), time.monotonic() + 60 * minutes
    for seed in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(int(first_seed))):
        for family in FAMILIES:
            for (lhs, rhs), proved, refuted in judged(family, [seed]):
                counts[family, proved, refuted] += 1
                if proved and refuted:
                    print(f"{family}, seed {seed}: both proved and refuted\n  {lhs}\n  {rhs}", flush=True)
    outcomes = {"proved": (True, False), "refuted": (False, True), "neither": (False, False), "both": (True, True)}
    for family in FAMILIES:
        print(f"{family:10}", *(f"{counts[family, *outcome]:6} {name}" for name, outcome in outcomes.items()))
    print(f"{counts.total()} claims, from seeds {int(first_seed)} to {seed}")
    return any(counts[family, True, True] for family in FAMILIES)


if __name__ == "__main__":
    raise SystemExit(main(*map(float, sys.argv[1:])))
