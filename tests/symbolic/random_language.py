"""Random expressions in families, functions, structures, blocks and laws, and random hypotheses and inequalities."""

import sympy

from prml_core.symbolic import (
    as_written,
    at,
    blocks,
    d,
    define,
    det,
    diag,
    entrywise,
    equation,
    exp,
    expectation,
    family,
    for_all,
    fraction,
    function,
    gradient,
    identity,
    inequality,
    integral,
    inverse,
    kernel,
    law,
    ln,
    matrix,
    normal,
    ones,
    power,
    product,
    sigmoid,
    squared_norm,
    total,
    trace,
    varying,
    vector,
    zeros,
)
from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.expressions import Minus, Plus, Times, Transpose, parts, shape
from tests.symbolic.random_writer import (
    MATRICES,
    ONE,
    A,
    M,
    N,
    Phi,
    S,
    W,
    Writer,
    a,
    i,
    j,
    k,
    v,
    w,
    x,
)

_, _, u, alpha, _, _, _, B, _, U, R = MATRICES
xs, ys, Fs = family("f", M, N), family("y", N, M), family("F", M, N, N)
Ss, ts, codes = family("Sigma", M, N, N, "positive definite"), family("t", N, 1), family("c", N, M, 1, "1-of-K")
phi, psi, kappa = function("phi", M), function("psi", M, 1, "simplex"), kernel("kappa")
g, h, G = function("g"), function("h", structure="positive"), function("G", N, N, "symmetric")
pi, rho, code = vector("pi", M, "simplex"), vector("rho", M, "simplex"), vector("o", M, "1-of-K")
V, T, H = (
    matrix(name, N, M, kind)
    for name, kind in zip("VTH", ("orthonormal columns", "1-of-K rows", "simplex rows"), strict=True)
)
STRUCTURED = [pi, code, U, V, T, H, matrix("C", N, M, "1-of-K"), matrix("P", N, M, "simplex")]
LAWS = [
    law(w, v),
    law(w, v),
    law(w, name="q"),
    law(xs),
    law(code),
    law(w, mean=v, covariance=S),
    law(xs, mean=v, covariance=S),
]
SIGNS = ("<=", "<", ">=", ">")


class RichWriter(Writer):
    def member(self, of):
        return of[self.index(of.members)]

    def leaves(self, rows, cols):
        vectors = [self.member(xs), self.member(xs), self.member(ys), self.member(codes), w]
        applied = [self.pick(phi, psi)(self.pick(*vectors)), G(self.pick(*vectors))]
        leaves = [
            *vectors,
            *applied,
            self.member(Fs),
            self.member(Ss),
            self.pick(*STRUCTURED),
            ones(rows, cols),
            define("D", A + S),
        ]
        return [y for y in [*leaves, *map(Transpose, leaves)] if y.shape == (rows, cols)]

    def scalar(self, depth):
        if self.random.random() < 0.7:
            return super().scalar(depth)
        if depth <= 0:
            return self.pick(self.member(ts), kappa(self.member(xs), self.member(xs)), h(self.member(xs)), g(x))
        return self.pick(
            lambda: self.pick(g, h)(self.scalar(depth - 1)),
            lambda: self.pick(g, kappa)(self.scalar(depth - 1), self.scalar(0)),
            lambda: d(self.scalar(depth - 1), self.pick(self.member(ts), self.entry(self.member(xs)))),
            lambda: self.matrix(ONE, N, depth - 1) * self.matrix(N, ONE, depth - 1),
        )()

    def matrix(self, rows, cols, depth):
        if (rows, cols) == (1, 1) or self.random.random() < (0.3 if depth <= 0 else 0.7):
            return super().matrix(rows, cols, depth)
        if depth <= 0:
            return self.pick(*self.leaves(rows, cols))
        return entrywise(self.matrix(rows, cols, depth - 1), self.matrix(rows, cols, depth - 1))

    def by_member(self, depth):
        of = self.pick(xs, xs, Fs, Ss)
        if depth > 1:
            return self.loop(total, lambda inner: inner.by_member(depth - 1), M)
        return gradient(
            self.loop(total, lambda inner: inner.of_members(of), M) if depth else self.of_members(of), self.member(of)
        )

    def of_members(self, of):
        first, second = self.member(of), self.member(of)
        if of == xs:
            return self.pick(
                first.T * self.matrix(N, N, 0) * second, v.T * first, ln(normal(v, first, self.member(Ss)))
            ) * self.scalar(0)
        return self.pick(ln(det(first)), trace(first * second), trace(self.matrix(N, N, 0) * first), v.T * first.I * w)

    def structured(self):
        Y = self.pick(*STRUCTURED, self.member(codes), psi(w))
        Y = self.pick(Y, Y, Y.T)
        cols = Y.shape[1]
        return self.pick(
            lambda: self.pick(Y.T * Y, Y * ones(cols), Y * Y.T * Y, entrywise(Y, Y), trace(Y.T * Y), det(Y.T * Y)),
            lambda: self.pick(Times(self.entry(Y), self.entry(Y)), self.entry(Y) ** 2, power(a, self.entry(Y))),
            lambda: self.loop(total, lambda inner: inner.entry(Y) * inner.pick(1, inner.entry(Y), inner.scalar(0))),
            lambda: self.loop(total, lambda outer: outer.loop(total, lambda inner: inner.entry(Y))),
            lambda: self.loop(product, lambda inner: power(inner.pick(a, inner.entry(W)), inner.entry(Y))),
            lambda: self.pick(inverse, det, trace)(Y * self.matrix(cols, cols, 0) * Y.T),
        )()

    def partitioned(self, heights, widths):
        def block(rows, cols):
            return zeros(rows, cols) if self.random.random() < 0.2 else Writer.matrix(self, rows, cols, 0)

        return blocks(*([block(rows, cols) for cols in widths] for rows in heights))

    def of_blocks(self):
        cuts = self.pick((N, M), (N, M), (N, N), (N, N), (N, ONE), (M, N, ONE))
        other = self.pick(cuts, cuts, cuts[::-1], (ONE,))
        square = self.partitioned(cuts, self.pick(cuts, cuts, cuts[::-1]))
        return self.pick(
            lambda: self.pick(inverse, det, det, trace, Transpose)(square),
            lambda: square * self.partitioned(self.pick(cuts, cuts, cuts[::-1]), other),
            lambda: self.pick(Plus, entrywise)(square, self.partitioned(cuts, cuts)),
            lambda: self.pick(square[1, 1], square[i, j], as_written(sympy.Matrix([[x, a], [1, x]])) * blocks(x, a)),
            lambda: d(self.pick(square, varying("L", *square.shape, x) * square), x),
        )()

    def drawn(self, E):
        """Return a column that depends on the variables of a law."""
        variable = self.pick(*E.variables)
        variable = self.member(variable) if isinstance(variable, nodes.Family) else variable
        size = variable.shape[0]
        return self.pick(
            lambda: variable,
            lambda: variable,
            lambda: Writer.matrix(self, size, size, 0) * variable,
            lambda: variable - self.pick(E(variable), Writer.matrix(self, size, ONE, 0)),
            lambda: self.loop(total, lambda inner: inner.drawn(E), M),
            lambda: self.pick(self.entry(variable), g(variable), a) * variable,
        )()

    def averaged(self, depth, E):
        if depth > 0:
            return self.pick(
                lambda: self.loop(total, lambda inner: inner.averaged(depth - 1, E), M),
                lambda: self.pick(*LAWS)(self.averaged(depth - 1, E) * self.entry(self.drawn(E))),
                lambda: gradient(trace((y := self.averaged(0, E)) * y.T), self.pick(v, w, A, S)),
                lambda: at(x * self.averaged(0, E), x, self.entry(self.drawn(E))),
            )()
        first, second = self.drawn(E), self.drawn(E)
        return self.pick(E(first), E(first * second.T), E(first * second.T), E(first.T * second), E.cov(first, second))

    def under_gaussians(self, depth):
        variable, other = self.pick((w, v), (v, w))
        factor = self.pick(variable, A * variable - other, variable + other)
        inside = self.under_gaussians(depth - 1) if depth else self.pick(factor, factor.T, ONE)
        body = self.pick(inside, inside, Times(factor.T, inside) if shape(inside)[0] == N else Times(factor, inside))
        mean, covariance = self.pick(zeros(N), other, A * other), self.pick(S, S.I, identity(N), self.member(Ss))
        if self.pick(True, False):
            return expectation(body, variable, mean, covariance)
        return integral(body * normal(self.pick(variable, variable, 2 * variable), mean, covariance), variable)

    def hypothesis(self):
        """Return some hypotheses. The left side of the first is what a claim will be about."""
        first, last = self.pick((1, N), (1, N), (1, N), (2, N), (1, N - 1))
        return self.pick(
            [equation(self.pick(A, B, S) * w, x * w), equation(w.T * w, 1)],
            [equation(self.pick(w.T * v, w.T * w, trace(A), det(A), x * x, a * x), self.pick(0, 1, a))],
            [equation(self.pick(w, A * w, S.I * w), self.matrix(N, ONE, 1))],
            [
                equation(
                    self.pick(A, S, A * A, A.T * A, A * B), self.pick(A.T, B * A, identity(N), U * diag(alpha) * U.T)
                )
            ],
            [equation(Phi.T * Phi, identity(M))],
            [equation(Phi * u, ones(N))],
            [equation(self.pick(w[i], xs[j].T * w, g(x)), self.scalar(0))],
            [equation(total(k, first, last, self.pick(w[k], w[k] * v[k], ts[k] * alpha[k])), self.pick(0, 1))],
            [
                for_all(
                    k, first, last, equation(self.pick(w[k], ts[k] ** 2, total(j, 1, M, Phi[k, j])), self.pick(1, v[k]))
                )
            ],
            [equation(LAWS[0](self.pick(w, v[1] * w)), self.pick(zeros(N), alpha))],
        )

    def about(self, subject, depth):
        """Return an expression in which a subject stands, perhaps where one of its variables is bound."""
        if depth <= 0:
            return subject.xreplace({k: self.index(N)}) if k in subject.free_symbols else subject
        y = self.about(subject, depth - 1)
        rows, cols = shape(y)
        return self.pick(
            lambda: self.matrix(self.pick(ONE, N), rows, 0) * y,
            lambda: self.pick(Transpose(y), Transpose(y) * y, y * Transpose(y), y + self.matrix(rows, cols, 0)),
            lambda: self.loop(total, lambda inner: inner.about(subject, depth - 1) * inner.scalar(0)),
            lambda: self.loop(total, lambda inner: inner.about(subject, depth - 1)),
            lambda: self.pick(gradient(self.entry(y), self.pick(w, v, A)), d(y, x), at(y, x, a), g(y)),
            lambda: self.pick(LAWS[0](y), expectation(y, w, v, S)),
        )()

    def signed(self, depth):
        """Return a scalar that looks as if it had a sign."""
        if depth <= 0:
            column = self.pick(w, w - v, self.member(xs), alpha)
            return self.pick(
                lambda: self.pick(
                    a, x, as_written(x) ** 2, exp(x), sigmoid(x), h(w), as_written(N) - 1, self.member(ts)
                ),
                lambda: self.entry(self.pick(alpha, w, pi, T, S, S.I, U, self.definite(1))),
                lambda: self.pick(trace, det, lambda y: column.T * y * column)(self.definite(1)),
                lambda: self.pick(squared_norm(column), LAWS[0](w.T * w), LAWS[0].cov(w[1], self.pick(w, v)[1])),
                lambda: self.loop(total, lambda inner: inner.divergence(), M),
                lambda: (y := self.signed(0)) - 1 - ln(self.pick(y, y, a)),
            )()
        y = self.signed(depth - 1)
        return self.pick(
            lambda: self.pick(Plus, Plus, Times, Times, fraction, Minus)(y, self.signed(0)),
            lambda: self.pick(
                ln(y), ln(1 + as_written(y)), inverse(y), 1 - as_written(y), nodes.Negative(y), power(y, 3)
            ),
            lambda: self.loop(self.pick(total, total, product), lambda inner: inner.signed(depth - 1)),
        )()

    def divergence(self):
        state = self.index(M)
        first, second = (self.pick(pi[state], pi[state], rho[state], H[1, state], W[1, state]) for _ in range(2))
        return first * self.pick(ln(first / second), ln(first) - ln(second), -ln(first))

    def definite(self, depth):
        """Return a matrix that looks as if it had a sign."""
        if depth <= 0:
            return self.pick(
                S,
                S,
                identity(N),
                w * w.T,
                Phi * Phi.T,
                A,
                B,
                U,
                diag(alpha),
                diag(w),
                ones(N, N),
                self.member(Ss),
                LAWS[0].cov(w),
            )
        y, other = self.definite(depth - 1), self.definite(0)
        return self.pick(
            lambda: self.pick(Plus, Plus, Minus, Times, entrywise)(y, other),
            lambda: self.pick(y, y.I, (y + other).I, y.I - (y + other).I, self.signed(0) * y),
            lambda: (factor := self.matrix(N, N, 0)).T * y * self.pick(factor, factor, factor.T),
            lambda: self.loop(total, lambda inner: inner.definite(depth - 1)),
        )()

    def ordered(self):
        """Return the sides of an inequality, and perhaps a hypothesis that bears on it."""
        is_matrix = self.random.random() < 0.35
        write, zero = (self.definite, zeros(N, N)) if is_matrix else (self.signed, as_written(0))
        y, other = write(self.pick(0, 1, 1, 2)), write(0)
        change = self.pick(
            inverse, lambda z: Times(z, z), lambda z: Times(write(0), z), *([det, trace] if is_matrix else [ln, exp])
        )
        part = self.pick(
            *(z for z in parts(y) if isinstance(z, nodes.Matrix | nodes.Entry) and z.shape[0] == z.shape[1]), x
        )
        return self.pick(
            lambda: (y, zero, []),
            lambda: (change(Plus(y, other)), change(y), []),
            lambda: (change(y), change(other), [inequality(y, self.pick(">", ">="), other)]),
            lambda: (y, zero, [inequality(part, self.pick(*SIGNS), zeros(*shape(part)))]),
            lambda: (y, zero, [for_all(k, self.pick(1, 2), N, inequality(self.pick(w, ts)[k], self.pick(*SIGNS), 0))]),
        )()
