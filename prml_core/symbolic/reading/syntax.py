"""A formula as it was typed, before anything is known of its symbols."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from prml_core.symbolic.errors import Unsupported

BOLD, UPRIGHT = r"\mathbf", r"\mathrm"
CLOSING = {"(": ")", "[": "]", r"\{": r"\}", r"\langle": r"\rangle", "|": "|", r"\|": r"\|"}


class Tree:
    pass


@dataclass(frozen=True)
class Name(Tree):
    """A letter or a word, with all that makes it one name: its font, accent, primes, label and subscripts."""

    stem: str
    font: str = ""
    accent: str = ""
    primes: str = ""
    label: tuple[Tree, ...] = ()  # a superscript that is no power, such as old or (r)
    subscripts: tuple[Tree, ...] = ()

    @property
    def base(self) -> Name:
        return replace(self, subscripts=())

    @property
    def is_letter(self) -> bool:
        """Say whether it could be an index or a size."""
        return self == Name(self.stem)


@dataclass(frozen=True)
class Number(Tree):
    digits: str
    font: str = ""


@dataclass(frozen=True)
class Mark(Tree):
    """A sign that stands alone, such as … or ∞."""

    sign: str


@dataclass(frozen=True)
class Slot(Tree):
    """Where a notation shows an argument."""

    number: int


@dataclass(frozen=True)
class Infix(Tree):
    sign: str
    left: Tree
    right: Tree


@dataclass(frozen=True)
class Prefix(Tree):
    sign: str
    operand: Tree


@dataclass(frozen=True)
class Factors(Tree):
    factors: tuple[Tree, ...]


@dataclass(frozen=True)
class Raised(Tree):
    base: Tree
    exponent: Tree


@dataclass(frozen=True)
class Lowered(Tree):
    """A subscript on anything but a name."""

    base: Tree
    subscripts: tuple[Tree, ...]


@dataclass(frozen=True)
class Brackets(Tree):
    opening: str
    items: tuple[Tree, ...]
    given: tuple[Tree, ...] = ()  # what follows a bar

    @property
    def is_list(self) -> bool:
        return len(self.items) != 1 or bool(self.given)


@dataclass(frozen=True)
class Call(Tree):
    """A name before a bracket. It is a product if the name turns out to be no function."""

    head: Tree
    arguments: Brackets


@dataclass(frozen=True)
class Function(Tree):
    name: str
    operand: Tree


@dataclass(frozen=True)
class Loop(Tree):
    """∑, ∏, max, min, ∫ or ∀. For an integral, `variables` are those of its differentials."""

    sign: str
    lower: tuple[Tree, ...]
    upper: tuple[Tree, ...]
    body: Tree
    variables: tuple[Tree, ...] = ()


@dataclass(frozen=True)
class Slope(Tree):
    """A derivative. A bare ∇ has no variable."""

    operand: Tree
    variable: Tree | None
    nabla: bool = False
    total: bool = False  # written with d. It has the value of ∂, but a name may be spelt with one and not the other


@dataclass(frozen=True)
class Grid(Tree):
    rows: tuple[tuple[Tree, ...], ...]


DOT = Mark(r"\cdot")  # stands for any index or argument


def branches(tree: Any) -> Iterator[Tree]:
    """Yield a tree and every tree inside it, in reading order."""
    if isinstance(tree, Tree):
        yield tree
    for inner in vars(tree).values() if isinstance(tree, Tree) else tree if isinstance(tree, tuple) else ():
        yield from branches(inner)


def grafted(tree: Any, change: Callable[[Tree], Tree | None]) -> Any:
    """Return a tree with each outermost branch replaced for which `change` returns one."""
    if isinstance(tree, tuple):
        return tuple(grafted(inner, change) for inner in tree)
    if not isinstance(tree, Tree):
        return tree
    return change(tree) or type(tree)(*grafted(tuple(vars(tree).values()), change))


def index_letters(tree: Tree) -> list[Name]:
    """Return the small Latin letters in the subscripts and labels of a tree, each once."""
    scripts = [y for x in branches(tree) if isinstance(x, Name) for y in branches(x.subscripts + x.label)]
    letters = (x for x in scripts if isinstance(x, Name) and x.is_letter)
    return list(dict.fromkeys(x for x in letters if len(x.stem) == 1 and x.stem.islower()))


def is_a_probability(tree: Tree) -> bool:
    return isinstance(tree, Call) and isinstance(tree.head, Name) and tree.head.stem in ("p", "P", "q")


def written(tree: Tree) -> str:
    """Return the LaTeX of a name or a call, built from its parts and never copied from the source."""

    def listed(trees: tuple[Tree, ...], separator: str = ", ") -> str:
        return separator.join(map(written, trees))

    match tree:
        case Name(stem, font, accent, primes, label, subscripts):
            for command in filter(None, (font, accent)):
                stem = f"{command}{{{stem}}}"
            tight = all(isinstance(x, Slot) or len(written(x)) == 1 for x in subscripts)
            lower = f"_{{{listed(subscripts, '' if tight else ',')}}}" if subscripts else ""
            return stem + lower + (f"^{{{listed(label)}}}" if label else "") + primes
        case Number(sign) | Mark(sign):
            return sign
        case Slot(number):
            return f"#{number}"
        case Infix("/", left, right):
            return rf"\frac{{{written(left)}}}{{{written(right)}}}"
        case Infix(sign, left, right):
            return f"{written(left)} {sign} {written(right)}"
        case Prefix(sign, operand):
            return sign + written(operand)
        case Factors(factors):
            return listed(factors, " ")
        case Raised(base, exponent):
            return f"{{{written(base)}}}^{{{written(exponent)}}}"
        case Brackets(opening, items, given):
            inside = listed(items) + (rf" \mid {listed(given)}" if given else "")
            return inside if opening == "{" else f"{opening}{inside}{CLOSING[opening]}"
        case Call(head, arguments):
            return written(head) + written(arguments)
    raise Unsupported("the checker has no unknown functions of such an argument")


def described(tree: Tree) -> str:
    """Return a few words for what the checker has no way to say."""
    match tree:
        case Mark(r"\ldots"):
            return "dots"
        case Infix(sign) | Mark(sign) | Loop(sign) | Prefix(sign):
            return f"this use of {sign}"
        case Slope():
            return "a ∇ with no variable; write it beneath"
        case Brackets():
            return "a list in brackets"
    return "this subscript" if isinstance(tree, Lowered | Name) else "this notation"
