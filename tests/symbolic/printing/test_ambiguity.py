"""A line that would not read as what was checked is refused, or gains its brackets."""

import io
from contextlib import redirect_stdout

import pytest
from sympy import Symbol, symbols

from prml_core.symbolic import (
    Chain,
    Distribution,
    Observations,
    Solution,
    StepError,
    at,
    check,
    check_working,
    d,
    define,
    derive,
    exp,
    expectation,
    gradient,
    hidden_markov,
    identity,
    ln,
    matrix,
    notation,
    power,
    sum_over,
    total,
    vector,
    zeros,
)
from prml_core.symbolic.printing import text

N, K, T, i, n = symbols("N K T i n", integer=True, positive=True)
x, y, theta = symbols("x y theta", positive=True)
A, w, Z = matrix("A", N, N), vector("w", N), Chain("z", N, K)
SEEMS_TO_DEPEND = [
    d(ln(Distribution(Z, r"\theta")(Z)), theta),
    d(Distribution(Z, r"\mathbf{X}, \boldsymbol{\theta}")(Z), theta),
    d(Distribution(Z, "θ^2")(Z), theta),
    d(Distribution(Z, r"\mathbf A")(Z), A[1, 1]),
    at(hidden_markov(Z, Observations("x", N), r"\theta")(Z), theta, 1),
    d(define("L", Distribution(Z, r"\theta")(Z)), theta),
    total(i, 1, N, Distribution(Z, r"\theta_i")(Z)),
    total(i, 1, N, Symbol("x_i")),
    *(d(Distribution(Z, r"\theta")(Z), Symbol(name)) for name in ("θ", r"\theta")),
    total(i, 1, N, Symbol("A_ij")),
    total(i, 1, N, Symbol("x_{i}")),
    total(i, 1, N, vector("mu_i", N)),
    total(i, 1, N, define("c_i", x)),
    total(i, 1, N, notation("f(#1)", x, i)),
    total(i, 1, N, notation(r"w^{(i)}", x)),
    d(notation("f(x)", y), x),
    gradient(Symbol("w_1"), w),
    expectation(notation(r"E(\mathbf{w})", x), w, zeros(N), identity(N)),
    sum_over(Z[n], notation(r"f(\mathbf{z}_n)", x)),
    sum_over(Z, Symbol("z_n")),
    *(total(i, 1, N, Symbol(name)) for name in ("xᵢ", "x_ijk", "i+1", "cost at i", "mu_i")),
    *(total(i, 1, N, notation(name, x)) for name in (r"\hat{x_i}", "i^{x}", r"\mathbb{E}[i]")),
    *(d(notation(name, y), x) for name in ("x^{y}", "x^{-1/2}", r"\mathbb{E}[x t]", "f_{x}")),
    *(d(Symbol(name), x) for name in ("x²", "2x", "sin x")),
    d(Distribution(Z, "theta")(Z), theta),
    d(Distribution(Z, "rate")(Z), Symbol("rate")),
    d(w.T * w, Symbol("w_1")),
    d(Distribution(Z, r"\mathbf{w}")(Z), Symbol("w_i")),
]
CONSTANT = [
    d(Distribution(Z, r"\theta^{\mathrm{old}}")(Z), theta),
    d(Symbol("x_0"), x),
    d(Symbol("x'"), x),
    d(Symbol("a+b"), Symbol("c+d")),
    d(total(i, 1, N, Symbol("step size")), x),
    d(notation(r"\hat{x}", y), x),
    gradient(Symbol("w_0"), w),
    gradient(vector("w_MAP", N).T * vector("w_N", N), w),
    d(total(i, 1, N, Symbol("pi_k") * Symbol("xi") * Symbol("x_init")), y),
    *(d(total(n, 1, N, Symbol(name)), y) for name in ("noise_var2", "sigma^2_noise", "mu^new", "sigma_min")),
    d(total(n, 1, N, notation(r"\mu_{new}", x)), y),
    *(d(notation(name, y), x) for name in (r"\mathbb{E}[x^2]", r"\operatorname{var}[x]", "x^{*}", "x^{old}")),
    gradient(Symbol("sigma_w") * vector("m_w", N).T * notation(r"\mathbb{E}[\mathbf{w}]", vector("v", N)), w),
    d(w.T * w, Symbol("w_0")),
    d(Symbol("e") * exp(y), x),
]


@pytest.mark.parametrize("line", SEEMS_TO_DEPEND, ids=str)
def test_a_name_may_not_seem_to_depend_on_what_varies(line):
    with pytest.raises(ValueError, match=r"reads as if it depended on .*; (for an entry|put|its context)"):
        check(line, line)


@pytest.mark.parametrize("line", CONSTANT, ids=str)
def test_another_name_with_the_same_letter_is_a_constant(line):
    assert check(line, zeros(*line.shape))


@pytest.mark.parametrize("name", [define("i", 2 * i), matrix("i", 1, 1), Symbol("i", real=True)])
def test_a_name_may_not_shadow_an_index(name):
    with pytest.raises(ValueError, match="both written i"):
        check(total(i, 1, N, name), 0)


def test_a_name_must_show_the_index_that_it_depends_on():
    with pytest.raises(ValueError, match="reads as a constant"):
        check(total(i, 1, N, define("c", w[i] ** 2)), w.T * w)
    assert check(total(i, 1, N, define("c_i", w[i] ** 2)), w.T * w)
    assert check(total(i, 1, N, notation("c_{#1}", w[i] ** 2, i)), w.T * w)


@pytest.mark.parametrize(("twin", "name"), [(Symbol("θ"), theta), (notation("{x} ", y), x)])
def test_names_that_look_alike_are_one_name(twin, name):
    with pytest.raises(ValueError, match="both written"):
        check(twin, name)


def test_a_name_may_not_be_a_number():
    with pytest.raises(ValueError, match="would read as a number"):
        check(define("1", 2), 2)


def test_a_name_has_one_meaning_on_every_line():
    lines = define("s", x), x, define("s", 2 * x) / 2
    with pytest.raises(StepError, match="both written s"):
        derive("1", lines[0], (lines[1], "Write it out"), (lines[2], "Name it"))
    with pytest.raises(ValueError, match="both written s"):
        check_working(*lines)


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (notation(r"\ln x", ln(x)) ** 2, "(ln x)²"),
        (notation(r"\log x", ln(x)) * y, "(log x) y"),
        (notation("x + 1", x + 1) * y, "(x + 1) y"),
        (y - notation("x + 1", x + 1), "y - (x + 1)"),
        (y * notation("-x", -x), "y (-x)"),
        (notation("2x", 2 * x) ** 2, "(2x)²"),
        (ln(notation("x y", x * y)), "ln (x y)"),
        (notation("1/x", 1 / x) * y, "(1/x) y"),
        (notation("x^{(r)}", x) ** 2, "(x^(r))²"),
        (notation(r"\ln #1", ln(x + 1), x + 1), "ln (x+1)"),
        (notation("#1^{2}", (x + 1) ** 2, x + 1), "(x+1)²"),
        (notation("f(#1)", x + 1, x + 1) ** 2, "f(x+1)²"),
        (notation(r"\sigma^{2}(x)", x) * y, "σ²(x) y"),
        (define("a+b", x) * y, "(a+b) y"),
        (power(x, T), "x^(T)"),
        (notation(r"\ln{x}", ln(x)) ** 2, "(ln{x})²"),
        (notation(r"\exp x", exp(x)) * y, "(exp x) y"),
        (notation(r"\exp(x)", exp(x)) * y, "exp(x) y"),
        (notation(r"\operatorname{tr} A", x) * y, "(tr A) y"),
        (notation("2(x+1)", 2 * x + 2) ** 2, "(2(x+1))²"),
        (y * notation("{x+1}", x + 1), "y ({x+1})"),
        (y * notation("x − 1", x - 1), "y (x − 1)"),
        (notation(r"\mathbf{C}_{i}", x) ** 2, "C_i²"),
    ],
)
def test_brackets_keep_the_meaning(line, shown):
    assert text(line) == shown


def test_verdicts_print_under_cp1252():
    with redirect_stdout(io.TextIOWrapper(raw := io.BytesIO(), "cp1252", write_through=True)) as out:
        proved, refuted = check(theta * A.I.T, A.T.I * theta), check(theta * A.T, A)
        print(proved, refuted, *proved.conditions, refuted.counterexample, refuted.lhs, Solution("∑ 你", proved))
    assert out
    assert r"\theta  A^T" in raw.getvalue().decode("cp1252")
