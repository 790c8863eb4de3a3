"""Each way of writing a thing is read as the expression that it stands for."""

import pytest
import sympy
from sympy import Rational, Symbol, symbols

from prml_core.equations.hmm import inference, model
from prml_core.symbolic import (
    ShapeError,
    Task,
    at,
    check,
    check_working,
    d,
    det,
    diag,
    equation,
    exp,
    expectation,
    gradient,
    identity,
    integral,
    ln,
    matrix,
    max_over,
    normal,
    power,
    product,
    sigmoid,
    solved_for,
    squared_norm,
    sum_over,
    total,
    trace,
    unit,
    vector,
    without,
    zeros,
)
from prml_core.symbolic.reading.answers import read_answer
from prml_core.symbolic.reading.macros import expanded
from prml_core.symbolic.reading.parser import Unread, parse
from tests.symbolic.judges import refutes

N, M = symbols("N M", integer=True, positive=True)
i, j = symbols("i j", integer=True)
a, b, x = Symbol("a", positive=True), Symbol("b", positive=True), Symbol("x", real=True)
A, B, S, Phi = matrix("A", N, N), matrix("B", N, N), matrix("S", N, N, "positive definite"), matrix("Phi", N, M)
v, w, u = vector("v", N), vector("w", N), vector("u", M, "positive")
p, X, Z, n = inference.p, inference.X, inference.Z, inference.n
MATRICES = {
    r"A^{-T} + A^{-\top} + {\bf A}^{\mathsf T} + \bm{A}^2": 2 * A.I.T + A.T + A * A,
    r"|A||B| + \det(AB)^{-1} + \left| A^T \right|": det(A) * det(B) + 1 / det(A * B) + det(A),
    r"||v - w||^2 + \|v\| + |x| + |w|^2": squared_norm(v - w) + power(v.T * v, Rational(1, 2)) + abs(x) + w.T * w,
    r"A v^T w v": (v.T * w) * A * v,
    r"A(v + w)^T v": ((v + w).T * v) * A,
    r"\partial \ln a / \partial a + v \cdot A w \cdot 2": 1 / a + 2 * v.T * A * w,
    r"\prod_{i=1}^M u_i \prod_{i=1}^N w_i": product(i, 1, M, u[i]) * product(i, 1, N, w[i]),
    r"a(v + w)": a * (v + w),
    r"\Phi^T \Phi + a I": Phi.T * Phi + a * identity(M),
    r"\mathrm{tr}(A)^2 + \operatorname{Tr} B": trace(A) ** 2 + trace(B),
    r"\mathrm{diag}(u)\,\mathbf{e}_i": diag(u) * unit(i, M),
    r"A_{ij} + A_{12} + w_i^2 + v^2_j + (Aw)_i + \delta_{ij} A_{i,1}": A[i, j]
    + A[1, 2]
    + w[i] ** 2
    + v[j] ** 2
    + (A * w)[i]
    + identity(N)[i, j] * A[i, 1],
    r"\sum_i u_i + \sum_{i,j} \Phi_{ij} + \sum_{j \ne i} w_j": total(i, 1, M, u[i])
    + total(i, 1, N, total(j, 1, M, Phi[i, j]))
    + total(j, 1, N, w[j])
    - w[i],
    r"\prod_{i=1}^M u_i \prod_{j=1}^N w_j": product(i, 1, M, u[i]) * product(j, 1, N, w[j]),
    r"\ln 2\pi + \log a b + \ln(a) b + \ln a \ln b": ln(2 * sympy.pi) + ln(a * b) + ln(a) * b + ln(a) * ln(b),
    r"e^{-x} + \exp\{x/2\} + \sqrt{a} + 1/2\pi + 0.25": exp(-x)
    + exp(x / 2)
    + power(a, Rational(1, 2))
    + 1 / (2 * sympy.pi)
    + Rational(1, 4),
    r"\sigma(w^T v) + \tanh x": sigmoid(w.T * v) + sympy.tanh(x),
    r"\frac{\partial}{\partial a}(a^2) a + \frac{d}{da} a^2 a + \frac{\partial^2 a^3}{\partial a^2}": 5 * a**2 + 6 * a,
    r"\pdv{w} (w - v)^T A w + \nabla_w \|w\|^2": gradient((w - v).T * A * w, w) + 2 * w,
    r"\left. \dv{a^2}{a} \right|_{a = b}": at(d(a**2, a), a, b),
    r"\int \mathcal{N}(w | v, S) \, \mathrm{d}w + \int_{-\infty}^\infty e^{-x^2} dx": integral(normal(w, v, S), w)
    + power(sympy.pi, Rational(1, 2)),
    r"\mathbb{E}_{w \sim \mathcal{N}(0, S)}[w^T A w]": expectation(w.T * A * w, w, zeros(N), S),
    r"\begin{bmatrix} a & 1 \\ 0 & b \end{bmatrix}": sympy.Matrix([[a, 1], [0, b]]),
}
PROBABILITIES = {
    r"p(x_1, \dots, x_n | z_n) p(x_{n+1:N} \mid z_n, \theta)": p(X.span(1, n), given=Z[n])
    * p(X.span(n + 1, N), given=Z[n]),
    r"\sum_{z_1, \ldots, z_{n-1}} p(Z, X)": sum_over(Z.span(1, n - 1), p(Z, X)),
    r"\max_{Z_{\setminus n}} p(Z) p(z_{N+1} | z_N)": max_over(Z.without(n), p(Z) * p(Z.next, given=Z[N])),
    r"\alpha(z_{n-1}) \hat\beta(z_1) c_{N}": inference.alpha(n - 1) * inference.beta_hat(1) * inference.c(N),
}


def read(source, *names):
    return read_answer([source], names)[0]


@pytest.mark.parametrize("source", MATRICES)
def test_matrices_and_calculus(source):
    line = read(source, A, B, S, Phi, u, v, w, a, b, x)
    assert not refutes(line, MATRICES[source])
    assert refutes(2 * line, MATRICES[source])


@pytest.mark.parametrize("source", PROBABILITIES)
def test_probabilities(source):
    assert read(source, inference.alpha, inference.beta_hat, inference.c) == PROBABILITIES[source]


def test_a_notation_is_chosen_by_its_arguments():
    line = read(r"\gamma(z_2) \gamma(z_{2j})", model.gamma, model.gamma_entry)
    assert line == model.gamma(2) * model.gamma_entry(2, j)


def test_two_sets_of_parameters_are_not_one_model():
    with pytest.raises(ValueError, match="none of the symbols"):
        read(r"p(X | \theta) - p(X | \theta^{old})", p)


@pytest.mark.parametrize(
    ("source", "words"),
    [("(a + b", "ends too soon"), (r"a \oplus b", r"stopped at \\oplus"), ("(" * 50 + "a" + ")" * 50, "nested")],
)
def test_what_cannot_be_parsed_says_where(source, words):
    with pytest.raises(Unread, match=words):
        parse(expanded(source))


def test_an_exercise_takes_latex_beside_python():
    task = Task(gradient(w.T * A * w, w), without("derivative"))
    assert task.attempt(r"= \mathbf{A}\mathbf{w} + \mathbf{A}^\top\mathbf{w}", (A + A.T) * w, "$(A^T + A) w$")
    assert task.attempt("2 A w").verdicts[0].status == "refuted"
    assert Task(equation(S * w, v), solved_for(w)).attempt(r"\iff w = S^{-1} v")
    assert check_working(A.I.T, "A^{-T}")
    assert check(read("0 + w", w), w)


def test_a_bad_answer_names_its_line():
    start = gradient(w.T * A * w, w)
    with pytest.raises(ValueError, match="line 2: B is none of the symbols"):
        check_working(start, "A w", "B w")
    with pytest.raises(ShapeError, match="line 1: cannot multiply"):
        check_working(start, "w A")
    with pytest.raises(ValueError, match=r"line 1: .*raw string"):
        check_working(start, "\frac{1}{2} (")
