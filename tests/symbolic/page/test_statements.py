"""What the ledger records of a result, for the index to show and for links to land on."""

import re

from sympy import symbols

from prml_core.symbolic import Result, Solution, approximation, define, definitions, derive, equation, inequality

x, y = symbols("x y", real=True)


def statements(shown):
    entries = shown._repr_mimebundle_()[1]["prml_ledger"]
    return [re.sub(r"<[^>]*>|\\[()]|\\displaystyle|\{\}|\s", "", entry["statement"]) for entry in entries]


def test_a_derivation_is_its_two_ends():
    assert statements(derive("1.1", x + x + x, (x + 2 * x, "One"), (3 * x, "Two")))[0].endswith("=3x")
    assert statements(Solution(derive("1.1", equation(x, y), (equation(y, x), "Swap")))) == [r"x=y\Leftrightarrowy=x"]


def test_an_inequality_keeps_its_sign_and_what_it_is_given():
    bound = Result("1.1", x, y, sign="<=", given=inequality(x, "<", y))
    assert re.sub(r"<[^>]*>|\\[()]|\\displaystyle|\{\}|\s", "", bound.statement("1.1")) == r"x\leqyGivenx&lt;y."


def test_an_approximation_keeps_its_sign():
    assert statements(approximation(Result("1.1", x, y), "they are close")) == [r"x\approxy"]


def test_each_definition_of_a_panel_has_its_own_statement_and_address():
    shown = definitions(define("a", x, "1.1"), define("c", 2 * y), define("b", y, "1.2"))
    assert statements(shown) == ["a=x", "b=y"]
    assert re.findall('id="(.*?)"', shown.panel().html()) == [entry["anchor"] for entry in shown.ledger()]


def test_a_solution_is_folded_in_what_a_notebook_stores():
    markdown = Solution("<Because>", derive("1.1", x + x, (2 * x, "Add")))._repr_mimebundle_()[0]["text/markdown"]
    assert re.fullmatch(r"<details><summary>Solution</summary>.*&lt;Because&gt;.*\$\$.*</details>", markdown, re.DOTALL)
