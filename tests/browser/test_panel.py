"""Where a long line wraps. There is no MathJax here, so each piece is given a box of a known size."""

import pytest
from sympy import symbols

from prml_core.symbolic import total, vector
from prml_core.symbolic.printing.panel import Panel, Row

N, n = symbols("N index", integer=True, positive=True)
a, b = vector("alpha", N, "positive"), vector("beta", N, "positive")
BOXES = "<style>.prml-line .math { display: inline-block; width: 200px; height: 60px; font-size: 0; }</style>"


@pytest.fixture
def tops(page):
    """The heights at which the sign, a factor, a ∑ and its summand stand, when two pieces fit on a line."""
    panel = Panel("proved", [Row(a.T * b * a[1] * b[1] * total(n, 1, N, a[n]), "=")])
    page.set_content(f'{BOXES}<div style="width: 520px">{panel.html()}</div>')
    return [piece.bounding_box()["y"] for piece in page.locator(".math").all()]


def test_the_sign_stands_at_the_head_of_a_term_that_wraps(tops):
    sign, factor, _, summand = tops
    assert abs(sign - factor) < abs(sign - summand)


def test_a_sum_wraps_together_with_its_summand(tops):
    _, factor, operator, summand = tops
    assert factor < operator == summand
