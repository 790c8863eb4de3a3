"""Reading is the inverse of printing."""

import pytest
from sympy import symbols

from prml_core.equations.linear import normal_gamma
from prml_core.symbolic import check, d, define, normal, notation, vector
from prml_core.symbolic.expressions import Equation, ForAll, Inequality
from prml_core.symbolic.printing import latex
from prml_core.symbolic.reading.answers import read_answer
from prml_core.symbolic.refuter import refute
from tests.book_steps import deriving_notebooks, solutions_of, steps_of
from tests.symbolic.printing.test_notations import CLEAR, LINES, NAMES, D


def assert_reads_back(line, neighbour):
    """The neighbour only gives a bare 0 or eᵢ its size."""
    _, read = read_answer([neighbour, latex(line)], [line])
    for before, after in zip(
        *((x.left, x.right) if isinstance(x, Equation | Inequality) else [x] for x in (line, read)), strict=True
    ):
        assert before == after or refute(before, after) is None, f"{before} was read as {after}"


@pytest.mark.parametrize("path", deriving_notebooks(), ids=lambda path: path.stem)
def test_every_line_of_the_book_reads_back_to_the_same_value(path):
    lines = {line: other for _, *step in steps_of(path) for line, other in (step, step[::-1])}
    for line, neighbour in lines.items():
        assert_reads_back(line, neighbour)


@pytest.mark.parametrize("path", deriving_notebooks(), ids=lambda path: path.stem)
def test_every_exercise_takes_its_answer_as_latex(path):
    for task, answer in solutions_of(path):
        _, read = read_answer([task.start, latex(answer)], [*task.form.pieces, *task.given])
        assert task.form.is_reached(read, task.start), f"{answer} was read as {read}"
        assert read == answer or check(read, answer)


@pytest.mark.parametrize("line", [x for x in (*LINES, *CLEAR.values()) if not isinstance(x, ForAll)], ids=str)
def test_each_kind_of_line_reads_back(line):
    assert_reads_back(line, line)


def test_each_kind_of_name_reads_back_among_the_others():
    names = [vector(name, D) for name in (*NAMES, "x", "mu", "t", "w", "Phi")]
    assert [read_answer([latex(name.T)], names)[0] for name in names] == [name.T for name in names]


def test_a_partial_derivative_is_not_read_as_a_named_total_one():
    x, y = symbols("x y", real=True)
    f = define("f", x * y)
    total = notation(r"\frac{\mathrm{d}f}{\mathrm{d}x}", d(f, x) + d(f, y))
    assert read_answer([latex(d(f, x)), latex(total)], [f, total]) == [d(f, x), total]


def test_the_slots_after_a_bar_keep_their_order():
    b, a = symbols("b a", real=True)
    density = notation(r"p(x \mid #1, #2)", b - 2 * a, b, a)
    assert read_answer([latex(density)], [density]) == [density]


def test_a_gaussian_of_plain_sympy_reads_back_as_itself():
    x, mu, gap, s = symbols("x mu d s", positive=True)
    densities = [normal(x, mu + gap, s), normal(x, mu - gap, 1 / s)]
    assert read_answer([*map(latex, densities)], densities) == densities


def test_a_typed_gamma_density_is_the_pages():
    start, a, b = normal_gamma.gam(normal_gamma.a_0, normal_gamma.b_0), normal_gamma.a_N, normal_gamma.b_N
    assert read_answer([start, r"\mathrm{Gam}(\beta \mid a_N, b_N)"], [a, b])[1] == normal_gamma.gam(a, b)


def test_a_name_of_its_own_comes_before_a_notation_that_could_spell_it():
    n, mu_0 = symbols("n", integer=True), symbols("mu_0", real=True)
    mean = notation(r"\mu_{#1}", mu_0 + n, n, indices=(n,))
    assert read_answer([mean, r"\mu_0", r"\mu_1"]) == [mean, mu_0, mean(1)]
