"""The table of notations: how each kind of node is written in LaTeX, and each LaTeX command in plain text.

In a template, `<field>` stands for a field of the node, and `<field:style>` for one that is written in a certain way:

    term, argument, base    bracketed if need be, as what follows a sign, follows ln, or carries a power
    factor                  bracketed unless it is closed on both sides
    (), [], ||, norm        always enclosed so
    whole, index            never cut by the end of a line; an index is also set tight

`latex` holds these styles, and the few that belong to one row. A line may wrap at each ¦.
"""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

import sympy
from sympy import Expr, Symbol

from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import SCALAR, shape
from prml_core.symbolic.printing.names import GREEK


class Grip(Enum):
    """How firmly written mathematics holds together, which decides where it needs brackets."""

    SUM = auto()  # a + b
    SIGNED = auto()  # −a
    PRODUCT = auto()  # a b
    OPEN = auto()  # ln a, which would swallow a factor that follows it
    CLOSED = auto()  # a², Tr(A), which may stand anywhere but beneath a power
    ATOM = auto()


class Spelling(NamedTuple):
    kind: type
    template: str
    grip: Grip
    when: Callable[[Any], bool] = lambda _: True


def _is_plain(expr: Expr) -> bool:
    return type(expr) is nodes.Named or isinstance(expr, Symbol | nodes.Matrix | nodes.Varying)


def _takes_an_index(expr: Expr) -> bool:
    """Say whether a column shows its entry on its own letter, as x_ni and φ_j(x) do."""
    owner = expr.args[0]
    return shape(expr)[0] != 1 == shape(expr)[1] and "_" not in owner.name and "$" not in owner.name


def _is_entry_of(kind: type) -> Callable[[nodes.Entry], bool]:
    return lambda entry: isinstance(entry.matrix, kind) and _takes_an_index(entry.matrix)


def _is_a_variance(x: nodes.Covariance) -> bool:
    return x.first == x.second and x.shape == SCALAR


def _fits_above_the_bar(derivative: nodes.Derivative) -> bool:
    operand = derivative.operand
    core = operand.operand if isinstance(operand, nodes.Inverse | nodes.Transpose) else operand
    return _is_plain(core) or isinstance(core, nodes.Member)


SUM, SIGNED, PRODUCT, OPEN, CLOSED, ATOM = Grip
TRANSPOSE = r"^{\mathsf{T}}"

# The first row that fits a node is used. An empty field is the node itself.
SPELLINGS = [
    Spelling(nodes.Equation, "<left> ¦= <right>", SUM),
    Spelling(nodes.Inequality, "<left> ¦<:sign> <right>", SUM),
    Spelling(nodes.ForAll, r"<body> ¦\text{ for } <index> = <first:index>, \ldots, <last:index>", SUM),
    Spelling(nodes.Plus, "<left> ¦+ <right:term>", SUM),
    Spelling(nodes.Minus, "<left> ¦- <right:term>", SUM),
    Spelling(nodes.Negative, "-<operand:term>", SIGNED),
    Spelling(nodes.Times, "<:factors>", PRODUCT),
    Spelling(nodes.Quotient, r"\frac{<numerator:whole>}{<denominator:whole>}", CLOSED),
    Spelling(nodes.Power, r"\exp<exponent:()>", CLOSED, lambda x: x.base == sympy.E),
    Spelling(nodes.Power, "<base:base>^{<exponent:whole>}", CLOSED),
    Spelling(nodes.Inverse, "<operand:base>^{-1}", CLOSED),
    Spelling(nodes.Transpose, "<operand:base>" + TRANSPOSE, CLOSED),
    Spelling(nodes.Entry, "<:entry>", ATOM, lambda x: _is_plain(x.matrix)),
    Spelling(nodes.Entry, "<:entry of a member>", ATOM, _is_entry_of(nodes.Member)),
    Spelling(nodes.Entry, "<:entry of a function>", ATOM, _is_entry_of(nodes.Applied)),
    Spelling(nodes.Entry, "<:entry of a bracket>", ATOM),
    # Matrices
    Spelling(nodes.Explicit, r"\begin{pmatrix}<entries:cells>\end{pmatrix}", ATOM),
    Spelling(nodes.Blocks, r"\begin{pmatrix}<entries:cells>\end{pmatrix}", ATOM),
    Spelling(nodes.Ones, r"\mathbf{1}_{<rows:index>}", ATOM, lambda x: x.cols == 1),
    Spelling(nodes.Ones, r"\mathbf{1}_{<cols:index>}" + TRANSPOSE, CLOSED, lambda x: x.rows == 1),
    Spelling(nodes.Ones, r"\mathbf{1}_{<rows:index> \times <cols:index>}", ATOM),
    Spelling(nodes.Entrywise, r"<left:factor> ¦\odot <right:factor>", SUM),
    Spelling(nodes.Member, "<:member>", ATOM),
    Spelling(nodes.Applied, "<function><arguments:list:()>", ATOM),
    Spelling(nodes.Identity, r"\mathbf{I}_{<size:index>}", ATOM),
    Spelling(nodes.Zero, r"\mathbf{0}", ATOM),
    Spelling(nodes.Unit, r"\mathbf{e}_{<index:index>}", ATOM),
    Spelling(nodes.Trace, r"\operatorname{Tr}<operand:whole:()>", CLOSED),
    Spelling(nodes.Sigmoid, r"\operatorname{\sigma}<operand:whole:()>", CLOSED),
    Spelling(nodes.Diagonal, r"\operatorname{diag}<operand:whole:()>", CLOSED),
    # Bars round a scalar would read as its absolute value.
    Spelling(nodes.Determinant, r"\operatorname{det}<operand:whole:()>", ATOM, lambda x: shape(x.operand) == SCALAR),
    Spelling(nodes.Determinant, "<operand:whole:||>", ATOM),
    Spelling(nodes.SquaredNorm, "<operand:whole:norm>^{2}", CLOSED),
    # Calculus
    Spelling(nodes.Log, r"\ln <operand:argument>", OPEN),
    Spelling(nodes.Gradient, r"\nabla_{<variable:whole>} <operand:argument>", OPEN),
    Spelling(nodes.Derivative, r"\frac{\partial <operand>}{\partial <variable:whole>}", CLOSED, _fits_above_the_bar),
    Spelling(nodes.Derivative, r"\frac{\partial}{\partial <variable:whole>} \, <operand:argument>", OPEN),
    Spelling(nodes.At, "<operand:[]>_{<variable> = <value:whole>}", CLOSED),
    Spelling(nodes.Integral, r"\int <body:term> \, \mathrm{d}<variable>", OPEN),
    Spelling(
        nodes.Expectation,
        r"\mathbb{E}_{<variable> \sim \mathcal{N}(<mean:whole>, <covariance:whole>)}<body:[]>",
        CLOSED,
    ),
    Spelling(nodes.Sum, r"\sum_{<index>=<first:index>}^{<last:index>} ¦<body:term>", OPEN),
    Spelling(nodes.Product, r"\prod_{<index>=<first:index>}^{<last:index>} ¦<body:term>", OPEN),
    # Probability
    Spelling(nodes.Average, "<law><body:[]>", ATOM),
    Spelling(nodes.Covariance, r"\operatorname{var}<law:subscript><first:[]>", ATOM, _is_a_variance),
    Spelling(nodes.Covariance, r"\operatorname{cov}<law:subscript><first:[]>", ATOM, lambda x: x.first == x.second),
    Spelling(nodes.Covariance, r"\operatorname{cov}<law:subscript><:pair:[]>", ATOM),
    Spelling(nodes.Law, r"\mathbb{E}<:subscript>", ATOM),
    Spelling(nodes.SumOver, r"\sum_{<block>} ¦<body:term>", OPEN),
    Spelling(nodes.MaxOver, r"\max_{<block>} ¦<body:term>", OPEN),
    Spelling(
        nodes.Probability,
        r"<distribution:letter>(<of:events>\mid <:conditions>)",
        ATOM,
        lambda x: x.given or x.distribution.context,
    ),
    Spelling(nodes.Probability, "<distribution:letter>(<of:list>)", ATOM),
    Spelling(nodes.Distribution, r"<:letter>(<chain> \mid <context:as typed>)", ATOM, lambda x: x.context),
    Spelling(nodes.Distribution, "<:letter>(<chain>)", ATOM),
    Spelling(nodes.Chain, "<:capital>", ATOM),
    Spelling(nodes.Rest, "<chain>_{/<positions:indices>}", ATOM, lambda x: x.positions),
    Spelling(nodes.Rest, "<chain>", ATOM),
    Spelling(nodes.Span, "<:first>", ATOM, lambda x: x.first == x.last),
    Spelling(nodes.Span, r"<:first>, \ldots, <:last>", SUM),
    Spelling(nodes.Variable, "<:variable>", ATOM),
    Spelling(nodes.Indicator, "<:indicator>", ATOM),
    # Names. One that its author wrote holds together only as firmly as its LaTeX does.
    Spelling(nodes.Notation, "<:filled>", ATOM),
    Spelling(nodes.Named, "<:name>", ATOM),
    Spelling(nodes.Matrix, "<:name>", ATOM),
    Spelling(nodes.Family, "<:name>", ATOM),
    Spelling(nodes.Function, "<:name>", ATOM),
    Spelling(nodes.Varying, "<:name>", ATOM),
    Spelling(nodes.Foreign, "<original:literal:()>", CLOSED),
    Spelling(Symbol, "<:name>", ATOM),
    Spelling(sympy.Atom, "<:number>", ATOM),
]

# Each sign, between scalars and between matrices.
SIGNS = {"<=": (r"\leq", r"\preceq"), "<": ("<", r"\prec"), ">=": (r"\geq", r"\succeq"), ">": (">", r"\succ")}

# For the reader: the kinds that are written as a word before their operand.
FUNCTIONS = {
    word[1]: row.kind
    for row in SPELLINGS
    if (word := re.match(r"\\(?:operatorname\{)?(\w+)\}? ?<operand", row.template))
}

CHARACTERS = GREEK | {
    "varphi": "ϕ",
    "partial": "∂",
    "nabla": "∇",
    "int": "∫",
    "sum": "∑",
    "prod": "∏",
    "ln": "ln",
    "log": "log",
    "min": "min",
    "exp": "exp",
    "max": "max",
    "cdot": "·",
    "ldots": "…",
    "quad": " ",
    "mid": "|",
    "lvert": "|",
    "rvert": "|",
    "lVert": "‖",
    "rVert": "‖",
    "neq": "≠",
    "leq": "≤",
    "geq": "≥",
    "prec": "≺",
    "preceq": "⪯",
    "succ": "≻",
    "succeq": "⪰",
    "odot": "⊙",
    "times": "×",
    "dagger": "†",
    "approx": "≈",
    "sim": "~",
    "to": "→",
    "Leftrightarrow": "⇔",
    "nLeftrightarrow": "⇎",
}
# A power that is called T is bracketed, since a bare ^T reads as a transpose.
SUPERSCRIPTS = {TRANSPOSE: "ᵀ", "^{T}": "^(T)", "^{-1}": "⁻¹", "^{2}": "²", r"^{\dagger}": "†"}
ACCENTS = {
    "hat": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "widehat": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "tilde": "\N{COMBINING TILDE}",
    "bar": "\N{COMBINING MACRON}",
}


def spelling(expr: Expr) -> Spelling:
    for row in SPELLINGS:
        if isinstance(expr, row.kind) and row.when(expr):
            return row
    raise Unsupported(f"the table of notations has no row for {type(expr).__name__}")
