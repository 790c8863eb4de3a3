"""Random expressions in matrices, sums, Gaussians and chains."""

from sympy import Integer, Rational, Symbol, symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    Observations,
    any_joint,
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
    markov_chain,
    matrix,
    max_over,
    mixture,
    power,
    product,
    sigmoid,
    squared_norm,
    sum_over,
    total,
    trace,
    unit,
    variational,
    vector,
    zeros,
)
from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.expressions import Minus, Plus, Times, Transpose, as_expression, shape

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
MODELS = [p, p, mixture(Z, X), any_joint(Z, X), markov_chain(Z), markov_chain(Z, order=2)]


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
        inside = type(self)(self.random, self.sizes | {index: size}, (*self.bound, index))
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
            return self.pick(
                self.score(),
                Z[n, self.index(M)],
                self.entry(W),
                q(Z),
                q(Z[n]),
                q(Z[n], given=Z[m]),
                a,
                variational(Z)(Z[n]),
            )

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
        return self.pick(
            chain[n],
            chain[n],
            chain.next if n == N else chain[n],
            chain.span(1, n),
            chain.span(n + 1, N),
            chain,
            chain.without(n),
        )

    def markov(self, depth, model):
        chains = model.chains
        if depth <= 0:
            of, given = ([self.block(*chains) for _ in range(self.pick(*n))] for n in ([1, 1, 2], [0, 1, 2]))
            step = self.pick(model(Z[k], given=Z[k - 1]), model(chains[-1][k], given=Z[k]))
            return self.pick(product(k, 2, self.pick(i, N), step), *[model(*of, given=tuple(given))] * 5)
        return self.pick(
            lambda: self.pick(Times, Times, fraction)(self.markov(depth - 1, model), self.markov(0, model)),
            lambda: self.pick(sum_over, sum_over, max_over)(self.block(Z, *chains), self.markov(depth - 1, model)),
            lambda: ln(self.markov(depth - 1, model)),
        )()

    def equation(self, depth):
        rows, cols = self.pick((ONE, ONE), (N, ONE), (N, N), (N, M))
        return equation(self.matrix(rows, rows, depth - 1) * self.matrix(rows, cols, 0), self.matrix(rows, cols, 1))
