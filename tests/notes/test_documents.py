"""Which steps a document holds, and on which lines."""

import pytest

from prml_core.notes.documents import Unreadable, items
from prml_core.notes.items import Citation, Declaration, Heading, Run
from prml_core.symbolic.reading.tokens import spelling


def runs_of(text, markdown=False):
    return [item for item in items(text, markdown) if isinstance(item, Run)]


def outline(text, markdown=False):
    """Return each run with spaces round the signs that count."""
    return [
        spelling(run.first) + "".join(f" {x.sign} {spelling(x.right)}" for x in run.relations)
        for run in runs_of(text, markdown)
    ]


@pytest.mark.parametrize(
    ("rows", "runs"),
    [
        (r"a &= b \\ &= c.", ["a = b = c"]),
        (r"a &=& b, \\ &=& c \\", ["a = b = c"]),
        (r"& a \\ =&\ b \\ =& c", ["a = b = c"]),
        (r"a = \\ = b", ["a = b"]),
        (r"a &= b \\ &\quad + c \\ &- d = e", ["a = b+c-d = e"]),
        (r"a &= b + \\ &+ c", ["a = b+c"]),
        (r"a &= b \\ &\qquad c d \\ &= e", ["a = bcd = e"]),
        (r"a &= \left(b \right. \\ &\left. + c\right)", ["a = (b+c)"]),
        (r"a &= \begin{aligned}[t] b & c \\ & + d \end{aligned} \\ &= e", ["a = bc+d = e"]),
        (r"a &= b \\ c &= d", ["a = b", "c = d"]),
        (r"a &= b \\ -c &= d", ["a = b", "-c = d"]),
        (r"&& a = b \\ && -c = d", ["a = b", "-c = d"]),
        (r"& a \\ =& b \\ & c \\ =& d", ["a = b", "c = d"]),
        (r"a &= b & c &= d", ["a = b", "c = d"]),
        (r"a &= b && \text{(expand)} \\ &= c && \text{symmetry} \\ &= d & (7.85)", ["a = b = c = d"]),
        (r"a &= b \quad (\because x = y) \\ &= c \ (\text{by } x) \\ &= d \quad \text{by $x = y$}", ["a = b = c = d"]),
        (r"a &= b \\ & \text{and so} \\ &= c", ["a = b = c"]),
        (
            r"a = b, c = d \quad e = f \hspace{2em} g = h \text{ and } i = j",
            ["a = b", "c = d", "e = f", "g = h", "i = j"],
        ),
        (r"a = b \quad \text{ただし} \quad c = d", ["a = b", "c = d"]),
        (r"a = b \hspace{0.2em} c", ["a = bc"]),
        (r"a \quad = \quad b", ["a = b"]),
        (r"u_j = w_j, j \geq 1", ["u_j = w_j", r"j \geq 1"]),
        (r"a = b \quad (n = 1, 2)", ["a = b"]),
        (r"a = b, \quad \forall n", ["a = b"]),
        (r"n = 1, \dots, N", [r"n = 1,\ldots,N"]),
        (r"a = 0.5 b.", ["a = 0.5b"]),
        (r"a = b + \text{terms without w}", [r"a = b+\mathrm{termswithoutw}"]),
        (r"\text{left side} &= b", [r"\mathrm{leftside} = b"]),
        (r"\sum_{n=1}^N p(z=1) = \underbrace{a}_{=b}", [r"\sum_{n=1}^Np(z=1) = {a}"]),
        (r"a &= (b \\ &= c)", ["a = (b = c)"]),
        (r"a = b \iff c = d \\ \Rightarrow e = f", [r"a=b \iff c=d \implies e=f"]),
        (r"a = b = c \implies d = e = f", ["a = b = c", r"a=c \implies d=e", "e = f"]),
        (r"\left\{\begin{array}{l} a = b \\ c = d \end{array}\right.", ["a = b", "c = d"]),
    ],
)
def test_rows(rows, runs):
    assert outline(rf"\begin{{align*}}{rows}\end{{align*}}") == runs


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        (r"$a=b$ and \(c=d\), $$e=f$$ or \[g=h\]", ["a = b", "c = d", "e = f", "g = h"]),
        (r"$$a=b$$ $$+c$$ $$=d$$", ["a = b+c = d"]),
        (r"$$a=b$$ and then $$=c$$", ["a = b", " = c"]),
        (r"$$a=b$$ where $x=y$, so $$=c$$", ["a = b", "x = y", "b = c"]),
        (r"$$a=b$$ Take $$x$$ which is $$=c$$", ["a = b", "x = c"]),
        (r"$$a=b$$ which we set $=0$", ["a = b"]),
        (r"\begin{multline} a = b \\ c \end{multline}", ["a = bc"]),
        (r"\begin{alignat}{2} a &= b \end{alignat}", ["a = b"]),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a=b \ee", ["a = b"]),
        (r"\newcommand{\eq}[1]{\begin{align}#1\end{align}} \eq{a&=b}", ["a = b"]),
        (r"\newenvironment{sums}{\begin{align}}{\end{align}} \begin{sums}a&=b\end{sums}", ["a = b"]),
        (r"\DeclareMathOperator{\f}{f} \DeclarePairedDelimiter\g() $\f\g{x}=b$", [r"\mathrm{f}(x) = b"]),
        (r"\def\x{a} $\x=b$ \def\x{c} $\x=d$", ["a = b", "c = d"]),
        (r"\newcommand{\hide}[1]{} \hide{$a=b$} \iffalse $c=d$ \fi \$5 % $e=f$", []),
        (r"\verb|$a=b$| \begin{verbatim}$c=d$\end{verbatim} \url{a%20b} $e=f$ \end{document} $g=h$", ["e = f"]),
        ("A stray $ sign.\n\n$a=b$", ["a = b"]),
        (r"\input{other} \include{other} $a=b$", ["a = b"]),
    ],
)
def test_latex(text, runs):
    assert outline(text) == runs


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("It costs $90 = a lot, or $5, and $a=b$.", ["a = b"]),
        ("It costs 90$ and $2a=b$, 50% of $ c = d $.", ["2a = b", "c = d"]),
        ("```python\n$a=b$\n```\n`$c=d$` <!-- $e=f$ -->\n~~~\n$$g=h$$\n~~~", []),
        ("```math\na=b\n```\nand $`c=d`$", ["a = b", "c = d"]),
        ("> $$\n> a\\_1 =\n> b\n> $$", ["a_1 = b"]),
        ("$$\na % = x\n\n= b\n$$", ["a = b"]),
        ("$\\newcommand{\\v}{x}$\n\n$$\\v=b$$", ["x = b"]),
    ],
)
def test_markdown(text, runs):
    assert outline(text, markdown=True) == runs


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("markdown", [False, True])
def test_each_sign_has_its_own_line_and_its_rows_tag(end, markdown):
    text = end.join(["Prose", "", r"\begin{align}", "a", r"= b = c \tag{7.85} \\", "% note", "=", "d", r"\end{align}"])
    (run,) = runs_of(text, markdown)
    assert [(x.line, x.tag) for x in run.relations] == [(5, ""), (5, "7.85"), (7, "")]


def test_only_a_formula_inside_a_sentence_is_inline():
    text = "so $a=b$\n\n$c=d$\n\nand $\\begin{eqnarray}e&=&f\\end{eqnarray}$"
    assert [run.inline for run in runs_of(text, markdown=True)] == [True, False, False]


@pytest.mark.parametrize(("heading", "markdown"), [(r"\section{One}", False), ("## One", True)])
def test_items_come_in_reading_order(heading, markdown):
    text = f"{heading}\n\\def\\w{{\\bm w}}\n% let \\w : M\nBy (3.12), $a=b$.\n$$\n% const in x\nc=d\n$$\n%given y\n"
    found = items(text, markdown)
    assert list(map(type, found)) == [Heading, Declaration, Citation, Run, Declaration, Run, Declaration]
    assert (*found[1][:3], spelling(found[1].tokens)) == ("let", 3, r"\w : M", r"\mathbf{w}:M")


def test_citations():
    text = r"(7.85), \eqref{eq:3.12}, Eq. 2.3, 式(13.17), (C.7); not Exercise 7.12, \tag{ex.1}, (0.5), f(1.5) % (9.9)"
    assert [x.label for x in items(text)] == ["7.85", "3.12", "2.3", "13.17", "C.7"]


@pytest.mark.parametrize("formula", [r"\a = 1", "{" * 100_000 + " = 1", r"\frac{a}{b = 1"])
def test_a_formula_past_a_limit_spoils_no_other(formula):
    bad, good = runs_of(f"\\def\\a{{\\a\\a}}\n$$ {formula} $$\n$$ x = y $$")
    assert [(x.line, bool(x.fault)) for x in bad.relations + good.relations] == [(2, True), (3, False)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n\\begin{align} a = b", "never closed"),
        ("\n\\newcommand{\\a}{b", "not closed"),
        ("\\def\\a{\\a\\a}\n" + "$\\a$ " * 1000, "call itself"),
    ],
)
def test_a_fault_that_spoils_the_rest_is_an_error(text, cause):
    with pytest.raises(Unreadable, match=cause) as error:
        items(text)
    assert error.value.line == 2
