"""What a student says in a `% let` or `% given` comment."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

from sympy import Expr, S, Symbol

from prml_core.symbolic.expressions import SCALAR, Entry, Family, Function, Law, LawWithMoments, Matrix, Zero
from prml_core.symbolic.expressions.matrices import Structure
from prml_core.symbolic.printing import latex_to_text
from prml_core.symbolic.reading.context import Context, Sense, sense_of
from prml_core.symbolic.reading.guesses import Hints, name_of, with_slots
from prml_core.symbolic.reading.lines import read_lines
from prml_core.symbolic.reading.meaning import Reader
from prml_core.symbolic.reading.parser import parse
from prml_core.symbolic.reading.statements import ORDERS
from prml_core.symbolic.reading.syntax import Brackets, Call, Infix, Loop, Name, Number, Tree, written
from prml_core.symbolic.reading.tokens import Token, Tokens, spelling

NUMBERS = {"positive", "negative", "nonnegative", "nonzero", "real", "integer"}
STRUCTURES = set(get_args(Structure))
RANDOM = {"random", "independent"}
FACTS = {fact.replace(" ", ""): fact for fact in NUMBERS | STRUCTURES | RANDOM | {"scalar", "kernel"}}
MOMENTS = {"mean": "mean", "covariance": "covariance", "variance": "covariance"}
_FOR = re.compile(r"(?:, )?(?:f o r(?: a l l)?|\\mathrm \{ f o r(?: a l l)? \}|\\forall)(?= \S( =| ,|$))")
_RANGE = re.compile(r"(?: ,)?(?: a n d| f o r)? (\S) = ([^,]+?) (?:,[^=]*? )?\\ldots (?:, )?([^,]+?)(?= ,| a n d |$)")


class Range(NamedTuple):
    letter: Name
    first: Tree
    last: Tree


class Declared(NamedTuple):
    senses: list[Sense]
    law: Law | None = None  # of this alone, if it is random


def without_ranges(tokens: Tokens) -> tuple[Tokens, list[Range]]:
    """Take out a clause such as "for n = 1..N, k = 1..K". A bare "for all n" says nothing more than silence does."""
    words = " ".join(token.text for token in tokens)
    if not (clause := _FOR.search(words)):
        return tokens, []
    ranges, place = [], clause.end()
    while found := _RANGE.match(words, place):
        ranges.append(Range(Name(found[1]), *(parse(_tokens(limit)) for limit in found.groups()[1:])))
        place = found.end()
    if not ranges and "=" in words[place:]:
        raise ValueError("write a range as: for n = 1..N")
    return _tokens(words[: clause.start()] + (words[place:] if ranges else "")), ranges


def hypotheses(tokens: Tokens) -> list[Tree]:
    """Return the equations and inequalities of a list, each for all of its ranges. 0 < a < 1 is two."""
    tokens, ranges = without_ranges(tokens)
    tree, found = parse(tokens), []
    for chain in tree.items if isinstance(tree, Brackets) else [tree]:
        if not _is_a_relation(chain):
            raise ValueError("write an equation or an inequality")
        while isinstance(chain, Infix) and _is_a_relation(chain):
            left = chain.left.right if isinstance(chain.left, Infix) and _is_a_relation(chain.left) else chain.left
            statement: Tree = replace(chain, left=left)
            for index, first, last in reversed(ranges):
                statement = Loop(r"\forall", (Infix("=", index, first),), (last,), statement)
            found.append(statement)
            chain = chain.left
    return found


def declared(name: Tree, description: Tokens, context: Context) -> Declared:
    """Return the sense of a name from a description such as "M x M, positive definite", and those of its sizes."""
    if not isinstance(name, Name | Call):
        raise ValueError("only a name can be declared")
    description, ranges = without_ranges(description)
    facts, moments, sizes = _sorted_out(description)
    if any(first != Number("1") for _, first, _ in ranges):
        raise ValueError("the members of a family count from 1")
    rows, cols, *_ = *(_size(size, context) for size in sizes), S.One, S.One
    counts = [_size(last, context) for *_, last in ranges]
    is_random, facts = bool(moments or facts & RANDOM), facts - RANDOM - {"scalar"}
    if isinstance(name, Call) and not name.arguments.given:
        if ranges or is_random:
            raise ValueError("a function takes any arguments, and is random only through them")
        order = "exchangeable" if "kernel" in facts else "ordered"
        unknown = Function(name_of(name.head), rows, cols, _structure(facts - {"kernel"}, (rows, cols)), order)
        sense = sense_of(unknown, name.head)
    elif ranges:
        unknown, sense = _family(name, [x.letter for x in ranges], counts, (rows, cols), facts, bool(moments))
    elif (rows, cols) == SCALAR and not is_random:
        _refuse(facts - NUMBERS)
        sense = Sense(name, unknown := Symbol(name_of(name), **dict.fromkeys({"real", *facts}, True)))
    else:
        sense = Sense(name, unknown := Matrix(name_of(name), rows, cols, _structure(facts, (rows, cols))))
    senses = [*Context.of(symbol for size in (rows, cols, *counts) for symbol in size.free_symbols).senses, sense]
    return Declared(senses, _law(unknown, moments, context) if is_random else None)


def _family(
    name: Tree, letters: list[Name], counts: list[Expr], own: tuple[Expr, Expr], facts: set[str], is_drawn: bool
) -> tuple[Expr, Sense]:
    """Numbers with one or two indices are the entries of a column or a matrix."""
    if not isinstance(name, Name) or list(name.subscripts) != letters or len(letters) > 1 + (own == SCALAR):
        raise ValueError("a family has its index for a subscript; only one of numbers may have two")
    if own != SCALAR or (is_drawn and len(letters) == 1):
        family = Family(name_of(name.base), counts[0], *own, _structure(facts, own))
        return family, sense_of(family, name.base)
    indices = tuple(Symbol(letter.stem, integer=True) for letter in letters)
    rows, cols, *_ = *counts, S.One
    table = Matrix(name_of(name.base), rows, cols, _structure(facts, (rows, cols)))
    return table, Sense(with_slots(name, letters), Entry(table, *[*indices, 1][:2]), indices=indices)


def _law(variable: Expr, moments: dict[str, Tree], context: Context) -> Law:
    if not moments:
        return Law("", (variable,))
    if len(moments) < 2:
        raise ValueError("give both a mean and a covariance; one alone is % given E[x] = …")
    values = []
    for moment, cols in (("mean", 1), ("covariance", variable.rows)):
        (_, line), _ = read_lines([Zero(variable.rows, cols), moments[moment]], context)
        if isinstance(line.value, ValueError):
            raise line.value
        if line.guessed:
            raise ValueError(f"declare {latex_to_text(written(line.guessed[0]))} first")
        values.append(line.value)
    return LawWithMoments(variable.name, (variable,), *values)


def _sorted_out(description: Tokens) -> tuple[set[str], dict[str, Tree], list[Tree]]:
    """Return the facts, the moments and the sizes among the phrases of a description."""
    facts, moments, shapes = set(), {}, []
    for phrase in _split(description, (",", ".")):
        words = spelling(phrase)
        if words in FACTS:
            facts.add(FACTS[words])
        elif moment := next((word for word in MOMENTS if words.startswith(word)), None):
            moments[MOMENTS[moment]] = parse(phrase[len(moment) :])
        else:
            shapes.append(_split(phrase, ("x", r"\cdot")))
    sizes = [size for shape in shapes for size in shape]
    if len(sizes) > 2 or len(shapes) > 1 or any(re.search(r"(?<![a-z\\])[a-z]{2}", spelling(x)) for x in sizes):
        raise ValueError(f"write a shape such as N x M, and any of {', '.join(sorted(FACTS.values()))}")
    return facts, moments, [*map(parse, sizes)]


def _split(tokens: Tokens, separators: Sequence[str]) -> list[Tokens]:
    """Cut at each separator that stands outside all brackets. A point before a digit is none."""
    pieces: list[list[Token]] = [[]]
    depth = 0
    for token, following in zip(tokens, [*(x.text for x in tokens[1:]), ""], strict=False):
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
        if token.text in separators and not depth and not (token.text == "." and following.isdigit()):
            pieces.append([])
        else:
            pieces[-1].append(token)
    return [tuple(piece) for piece in pieces if piece]


def _size(tree: Tree, context: Context) -> Expr:
    size = Reader(context, Hints()).index(tree)
    return size.subs({x: Symbol(x.name, integer=True, positive=True) for x in size.free_symbols})


def _structure(facts: set[str], shape: tuple[Expr, Expr]) -> str:
    facts = facts - {"real", "general"} - ({"symmetric"} if "positive definite" in facts else set())
    _refuse(facts - ({"positive"} if shape == SCALAR else STRUCTURES))
    if len(facts) > 1:
        raise ValueError("a matrix takes one structure; say the rest with % given")
    return next(iter(facts), "general")


def _refuse(facts: set[str]) -> None:
    if facts & STRUCTURES:
        raise ValueError(f"{min(facts)} does not go with this shape; a matrix needs one, as in N x N, symmetric")
    if facts:
        raise ValueError(f"only a {'function' if 'kernel' in facts else 'lone number'} can be declared {min(facts)}")


def _is_a_relation(tree: Tree) -> bool:
    return isinstance(tree, Infix) and tree.sign in ("=", *ORDERS)


def _tokens(words: str) -> Tokens:
    return tuple(Token(word, 0) for word in words.split())
