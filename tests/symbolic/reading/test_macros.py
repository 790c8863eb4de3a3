"""Every way of typing a formula gives the tokens of the plain way."""

import pytest

from prml_core.symbolic.reading.macros import expanded
from prml_core.symbolic.reading.tokens import tokenised


def plain(latex):
    return [x.text for x in tokenised(latex) if x.text != " "]


SPELLINGS = {
    r"\mathbf{x}": [
        r"\bm x",
        r"{\bf x}",
        r"\bf{x}",
        r"\boldsymbol{\mathrm{x}}",
        r"\mathbf{\pmb{x}}",
        r"\vec x",
        r"\textbf{x}",
        "𝐱",
    ],
    r"\mathbf{A}\mathbf{x}_n": [r"\mathbf{Ax_n}", r"{\bf A}\,{\bf x}_{n}", "𝐀𝐱ₙ"],
    r"\hat{\mathbf{w}}": [r"\bm{\hat w}", r"\widehat{\bm w}"],
    r"\hat{y}": ["ŷ"],
    r"\mathrm{Tr}(A)": [r"\Tr(A)", r"{\rm Tr}\left(A\right)", r"\rm{Tr}(A)", r"\operatorname*{Tr}\bigl(A\bigr)"],
    r"a+\mathrm{const}": [r"a+\text{ const.}", r"a+\mbox{const}", r"a + \const"],
    r"\ln x": [r"\log x", r"\mathrm{ln}\,x", r"\text{log}~x"],
    r"\frac{1}{2}x": [r"\tfrac12x", r"{1\over 2}x", r"\dfrac 1 {2} {x}", "½x"],
    r"\beta^{-1}\Phi^T-\lambda": ["β⁻¹Φᵀ − λ", r"\beta^{-1}\varPhi^{T}-\lambda"],
    r"A^\top": [r"A^{\intercal}", r"A^{\!\top}", r"A^{\bm T}"],
    r"x^{\mathrm{old}}": [r"x^{\rm old}", r"x^\text{old}"],
    r"f''^2": [r"f^{\prime\prime 2}"],
    r"\lVert x\rVert": [r"\norm{x}", r"\norm*{x}", r"\left\|x\right\|", r"\Bigl\Vert x\Bigr\Vert"],
    r"\lvert A\rvert": [r"\left|A\right|", r"\abs{A}"],
    r"p(a\mid b)": [r"p\left(a\middle|b\right)", r"p(a\mathrel{|}b)", "p(a∣b)"],
    r"p(a|b)": [r"p(a\left|b\right.)", r"p(\left.a\right|b)", r"p(a\,\big\vert\,b)"],
    r"f\rvert_0": [r"\left.f\right|_0"],
    r"\frac{\partial f}{\partial x}": [r"\pdv{f}{x}"],
    r"\frac{\partial}{\partial x}(f)": [r"\pdv{x}\qty(f)"],
    r"\frac{\partial^2f}{\partial x^2}": [r"\pdv[2]{f}{x}"],
    r"\frac{\partial^2f}{\partial x\partial y}": [r"\pdv{f}{x}{y}"],
    r"\frac{\mathrm{d}f}{\mathrm{d}x}": [r"\dv{f}{x}", r"\frac{\dd f}{{\rm d}x}"],
    r"{a+b}c": [r"\underbrace{a+b}_{=\,d}c", r"\overbrace{a+b}^\text{by (3)}c", r"\boxed{a+b}c"],
    r"a-b": [r"a{\color{red}-b}", r"a\textcolor{red}{-b}", r"a\phantom{+c}\hspace{2em}-b\nonumber\tag{1}\label{x}"],
    r"a=b": [r"a\overset{(3)}{=}b", r"a\stackrel{?}=b", r"\boxed{a={}b}", "a % = c\n＝b"],
    r"\sum_{n=1}^N\Sigma_{nn}": [r"\Sigma_{n = 1}^N \Sigma_{nn}"],
    r"1,\ldots,N": [r"1,...,N", r"1,\cdots,N", "1,…,N"],
    r"\mathcal{N}(x)\mathbb{E}": [r"{\cal N}(x)\Bbb E", "𝒩(x)𝔼"],
}


@pytest.mark.parametrize(("typed", "meant"), [(x, meant) for meant, ways in SPELLINGS.items() for x in [meant, *ways]])
def test_spellings(typed, meant):
    assert [x.text for x in expanded(typed)] == plain(meant)


@pytest.mark.parametrize(
    ("typed", "sign"),
    [(x, ":=") for x in (":=", r"\equiv ", r"\coloneqq ", r"\overset{\text{def}}{=}")]
    + [(r"\simeq ", r"\approx"), ("⇔", r"\iff"), (r"\Rightarrow ", r"\implies"), ("<=", r"\leq"), (r"\not=", r"\neq")],
)
def test_a_sign_is_one_token(typed, sign):
    assert [x.text for x in expanded(f"a{typed}b")] == ["a", sign, "b"]


def test_a_matrix_keeps_its_rows_and_columns():
    cells = [r"\begin{pmatrix}", "a", "&", "b", "\\\\", "c", "&", "d", r"\end{pmatrix}"]
    assert [x.text for x in expanded(r"\begin{array}{c|c} a & b \\[2pt] c & d \\ \end{array}")] == cells
    assert [x.text for x in expanded(r"\begin{vmatrix}a&b\\c&d\end{vmatrix}")] == [r"\lvert", *cells, r"\rvert"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"\newcommand{\p}[2][2]{#2^#1} \p x \p[3]{y}", "x^2y^3"),
        (r"\newcommand\a{x} \renewcommand*{\a}{y} \providecommand{\a}{z} \a", "y"),
        (r"\providecommand{\norm}[1]{N(#1)} \norm x", "N(x)"),
        (r"\def\P(#1|#2){p(#2,#1)} \P({a|b}|c)", "p(c,a|b)"),
        (r"\let\old\phi \renewcommand{\phi}{\bm\old} \phi", r"\mathbf{\phi}"),
        (r"\renewcommand{\epsilon}{\varepsilon} \epsilon", r"\epsilon"),
        (r"\DeclareMathOperator*{\argmax}{arg\,max} \argmax", r"\mathrm{argmax}"),
        (r"\DeclarePairedDelimiter{\size}{\lvert}{\rvert} \size[\big]{A}\size*B", r"\lvert A\rvert\lvert B\rvert"),
        (r"\def\f{\@ifnextchar[{g}{h}} \f[x] \f(x)", "g[x]h(x)"),
        (r"\def\outer#1{\def\inner##1{#1##1}} \outer a \inner b", "ab"),
        (r"\newcommand\b[2][*]{\ifx#1*(#2)\else\ifx#1.[#2]\else#2\fi\fi} \b a \b[.]b \b[!]c", "(a)[b]c"),
        (r"\def\b#1{\mathchoice{\setbox0=\hbox{$#1$}\ht2=\ht0(\box0\kern-1pt)}{}{}{}} \b{x}", "(x)"),
    ],
)
def test_definitions(typed, meant):
    assert [x.text for x in expanded(typed)] == plain(meant)


def test_a_macro_stands_on_the_line_of_its_call_and_an_argument_on_its_own():
    assert expanded("\\def\\f#1{=#1}\n\n\\f{\nx}") == (("=", 3), ("x", 4))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (r"\def\a{\a}\a", "call itself"),
        (r"\def\a{\a\a}\a", "call itself"),
        (r"\def\a#1{\a{#1#1#1#1}}\a x", "50,000 tokens"),
        ("{" * 1000 + "}" * 1000, "nested"),
        (r"\hat" * 1000 + " x", "nested"),
        (r"\frac{a}{b", "not closed"),
        ("a}", "not opened"),
    ],
)
def test_limits(typed, cause):
    with pytest.raises(ValueError, match=cause):
        expanded(typed)
