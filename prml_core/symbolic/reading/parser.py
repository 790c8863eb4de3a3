"""From tokens to a tree of what was typed.

∑, ∏ and ∂ reach to the end of their term, and ln to the next such operator. In five places writers differ, and the
parser takes one reading; with `other_scope` it takes the other:

    ∂/∂x (a) b    is (∂a/∂x) b
    ln a b        is ln(ab), but ln (a) b is (ln a) b
    ∑ᵢ aᵢ + b     is (∑ᵢ aᵢ) + b
    ∏ᵢ aᵢ b       is ∏ᵢ (aᵢ b), but a second ∏ that does not mention i stands beside the first
    A B ⊙ C       is (AB) ⊙ C
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce

from prml_core.symbolic.expressions.conversion import DEFINED
from prml_core.symbolic.printing import notations
from prml_core.symbolic.printing.names import GREEK
from prml_core.symbolic.reading.syntax import (
    BOLD,
    CLOSING,
    UPRIGHT,
    Brackets,
    Call,
    Factors,
    Function,
    Grid,
    Infix,
    Loop,
    Lowered,
    Mark,
    Name,
    Number,
    Prefix,
    Raised,
    Slope,
    Slot,
    Tree,
    branches,
    grafted,
)
from prml_core.symbolic.reading.tokens import ORDERS, Token

MAX_TOKENS = 5_000  # of one side of a relation
MAX_DEPTH = 40
STEPS_A_TOKEN = 50  # a bar may open, close or condition, and each try costs steps

LETTERS = {rf"\{name}" for name in [*GREEK, "varphi", "vartheta", "varrho", "iota", "upsilon", "Upsilon", "ell"]}
FONTS, ACCENTS = {BOLD, UPRIGHT, r"\mathcal", r"\mathbb"}, {r"\hat", r"\tilde", r"\bar"}
FUNCTIONS = {*notations.FUNCTIONS, "exp", *(function.__name__.lower() for function in DEFINED)}
SYNONYMS = {"tr": "Tr", "trace": "Tr", "log": "ln"}
LOOPS = {r"\sum", r"\prod", r"\max", r"\min", r"\int", r"\iint"}
MARKS = {r"\ldots", r"\infty", r"\top", r"\vdots", r"\ddots", r"\dagger"}
RELATIONS = {"=", *ORDERS, r"\neq", r"\sim", r"\in", r"\to", ":"}
BARS = {r"\lvert": ("|", r"\rvert"), r"\lVert": (r"\|", r"\rVert"), "|": ("|", "|"), r"\|": (r"\|", r"\|")}
SEPARATORS = {"|", r"\mid", r"\|", ";", r"\lvert", r"\rvert"}
ENDS = {"", "+", "-", ",", ";", "}", ")", "]", r"\}", r"\rangle", r"\rvert", r"\rVert", r"\mid", "&", "\\\\"}
ENDS |= {*RELATIONS, r"\end{pmatrix}", r"\odot"}
SLOT = r"\slot"  # and a letter: how a notation's #1, #2 … get past the macro expander
TRANSPOSES = (Name("T"), Name("T", UPRIGHT), Mark(r"\top"))
D = (Name("d"), Name("d", UPRIGHT), Mark(r"\partial"))


class Unread(ValueError):
    """The parser could not get past a token."""


def parse(tokens: Sequence[Token], *, other_scope: bool = False) -> Tree:
    """Return the tree of an expression or of one equation, or raise Unread."""
    if len(tokens) > MAX_TOKENS:
        raise Unread(f"a side has more than {MAX_TOKENS:,} tokens")
    parser = _Parser([token.text for token in tokens], other_scope)
    items = parser.items()
    parser.expect("")
    return items[0] if len(items) == 1 else Brackets("(", items)


class _Parser:
    def __init__(self, tokens: list[str], other_scope: bool) -> None:
        self.tokens, self.other_scope, self.place = tokens, other_scope, 0
        self.enclosing: list[str] = []  # the closing token of each bracket that is open, or "d" for an integral
        self.steps = STEPS_A_TOKEN * (len(tokens) + 1)

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.place + ahead] if self.place + ahead < len(self.tokens) else ""

    def take(self, *wanted: str) -> str:
        """Pass over the next token and return it, if it is one of these."""
        token = self.peek() if self.peek() in wanted else ""
        self.place += bool(token)
        return token

    def expect(self, token: str) -> None:
        if self.peek() != token:
            raise self.stuck()
        self.place += 1

    def stuck(self) -> Unread:
        rest = " ".join(self.tokens[self.place : self.place + 6])
        return Unread(f"stopped at {rest}" if rest else "the formula ends too soon")

    def within(self, closing: str, read: Callable[[], Tree]) -> Tree:
        if len(self.enclosing) == MAX_DEPTH:
            raise Unread(f"more than {MAX_DEPTH} brackets or operators are nested")
        self.enclosing.append(closing)
        try:
            return read()
        finally:
            self.enclosing.pop()

    def attempt(self, read: Callable[[], Tree]) -> Tree | None:
        start = self.place
        try:
            return read()
        except Unread:
            if self.steps < 0:
                raise
            self.place = start
            return None

    def relation(self) -> Tree:
        tree = self.sum()
        while sign := self.take(*RELATIONS):
            tree = Infix(sign, tree, self.sum())
        return tree

    def items(self) -> tuple[Tree, ...]:
        found = [self.relation()]
        while self.take(","):
            found.append(self.relation())
        return tuple(found)

    def sum(self) -> Tree:
        tree = self.signed()
        while sign := self.take("+", "-"):
            tree = Infix(sign, tree, self.signed())
        return tree

    def signed(self) -> Tree:
        sign = self.take("-", "+")
        return Prefix(sign, self.term()) if sign == "-" else self.term()

    def term(self) -> Tree:
        factors = self.factors()
        while self.take(r"\odot"):
            after = self.factors()
            if self.other_scope:
                factors[-1:] = [Infix(r"\odot", factors[-1], after[0]), *after[1:]]
            else:
                factors = [Infix(r"\odot", _product(factors), _product(after))]
        tree = _product(factors)
        if self.peek() in ("|", r"\rvert") and self.peek(1) == "_" and self.peek() not in self.enclosing[-1:]:
            self.place += 2
            return Lowered(tree, self.script())
        return tree

    def factors(self, *, up_to_an_operator: bool = False) -> list[Tree]:
        """Read a product. A slash divides by the product that follows it, as in 1/2π."""
        found = self.factor()
        while self.peek() not in ENDS and not self.at_closing_bar() and not self.at_differential():
            if up_to_an_operator and (
                self.at_operator() or self.peek() in (r"\cdot", "*") or self.peek(1) == r"\partial"
            ):
                break
            if self.take("/"):
                below = self.factors_after_slash()
                found = [_fraction(_product(found), _product(below))]
            elif self.peek() in BARS:  # it conditions unless it opens
                if (bars := self.attempt(lambda: _product(self.factor()))) is None:
                    break
                found.append(bars)
            elif self.take(r"\cdot", "*"):
                found = [Infix(r"\cdot", _product(found), self.nested(self.signed))]
            else:
                found += self.factor()
        return found

    def factors_after_slash(self) -> list[Tree]:
        below = self.factor()
        goes_on = below == [Mark(r"\partial")] or (isinstance(below[0], Number) and self.at_letter())
        return below + self.factor() if goes_on else below

    def at_letter(self) -> bool:
        return self.peek() in LETTERS or (self.peek().isalpha() and not self.at_differential())

    def at_closing_bar(self) -> bool:
        return self.peek() in ("|", r"\|") and self.enclosing[-1:] == [self.peek()]

    def at_differential(self) -> bool:
        upright = self.tokens[self.place : self.place + 4] == [UPRIGHT, "{", "d", "}"]
        return self.enclosing[-1:] == ["d"] and (upright or self.peek() == "d")

    def at_operator(self) -> bool:
        return self.peek() in LOOPS or self.peek()[1:] in FUNCTIONS or self.peek() == r"\nabla"

    def nested(self, read: Callable[[], Tree]) -> Tree:
        """Read the operand of an operator, which ends where the enclosing bracket does."""
        return self.within(self.enclosing[-1] if self.enclosing else "", read)

    def factor(self) -> list[Tree]:
        """Read one factor, or a ∏ and the factors that turn out to stand beside it."""
        self.steps -= 1
        if self.steps < 0:
            raise Unread("there are too many ways to pair its bars")
        if sign := self.take(*LOOPS):
            return self.loop(sign)
        if self.take(r"\nabla"):
            variable = _product(list(self.script())) if self.take("_") else None
            return [Slope(self.nested(self.differentiated), variable, nabla=True)]
        match tree := self.atom():
            case Slope() if Mark("") in branches(tree):
                return [_applied(tree, self.nested(self.differentiated))]
            case Name(stem, font) if font == UPRIGHT and SYNONYMS.get(stem, stem) in FUNCTIONS:
                return [self.function(SYNONYMS.get(stem, stem))]
        return [self.scripted(tree)]

    def differentiated(self) -> Tree:
        start = self.place
        if self.peek() in ("(", "[", r"\{") and not self.other_scope:
            if isinstance(bracket := self.scripted(self.atom()), Brackets):
                return bracket
            self.place = start
        return self.signed()

    def function(self, name: str) -> Tree:
        exponent = _product(list(self.script())) if self.take("^") else None
        enclosed = self.peek() in (*CLOSING, *BARS, "{")
        if name != "ln":
            tree: Tree = Function(name, self.nested(self.atom if enclosed else lambda: _product(self.factor())))
            tree = self.scripted(tree) if enclosed else tree
        elif enclosed != self.other_scope:
            tree = Function(name, self.nested(lambda: _product(self.factor())))
        else:
            tree = Function(name, self.nested(lambda: _product(self.factors(up_to_an_operator=True))))
        return Raised(tree, exponent) if exponent else tree

    def loop(self, sign: str) -> list[Tree]:
        limits: dict[str, tuple[Tree, ...]] = {"_": (), "^": ()}
        while mark := self.take("_", "^"):
            limits[mark] = self.script()
        if sign in (r"\int", r"\iint"):
            body, variables = self.within("d", self.sum), []
            for _ in range(len(sign) - len(r"\int") + 1):
                if self.atom() not in D:
                    raise Unread("an integral has no differential")
                variables.append(self.scripted(self.atom(), calls=False))
            return [Loop(r"\int", limits["_"], limits["^"], body, tuple(variables))]
        body = self.nested(self.sum if self.other_scope and sign == r"\sum" else self.signed)
        factors = list(body.factors if isinstance(body, Factors) else [body])
        beside: list[Tree] = []
        while sign == r"\prod" and len(factors) > 1 and (self.other_scope or isinstance(factors[-1], Loop)):
            last = factors[-1]
            is_rebound = isinstance(last, Loop) and _index_of(last.lower) == _index_of(limits["_"])
            if not is_rebound and _index_of(limits["_"]) in list(branches(last)):
                break
            beside.insert(0, factors.pop())
        return [Loop(sign, limits["_"], limits["^"], _product(factors)), *beside]

    def scripted(self, tree: Tree, *, calls: bool = True) -> Tree:
        """Read the scripts, primes and arguments that follow an atom."""
        for _ in range(MAX_DEPTH):
            if self.take("'"):
                tree = replace(tree, primes=tree.primes + "'") if isinstance(tree, Name) else Function("′", tree)
            elif self.take("!"):
                tree = Function("!", tree)
            elif self.take("_"):
                tree = _lowered(tree, self.subscripts())
            elif self.take("^"):
                tree = _raised(tree, self.script())
            elif calls and self.at_arguments(tree.base if isinstance(tree, Raised) else tree):
                tree = Call(tree, self.brackets())
            else:
                return tree
        raise Unread(f"more than {MAX_DEPTH} scripts follow one another")

    def at_arguments(self, head: Tree) -> bool:
        """Braces follow only an operator such as 𝔼 or cov. After any other name they begin a factor."""
        is_operator = isinstance(head, Name) and head.font in (UPRIGHT, r"\mathbb") and head.stem != "d"
        return isinstance(head, Name) and (self.peek() in ("(", "[") or (is_operator and self.peek() == r"\{"))

    def script(self) -> tuple[Tree, ...]:
        """Read one token, or a list in braces."""
        if self.peek().isdigit():
            self.place += 1
            return (Number(self.peek(-1)),)
        if sign := self.take("*", r"\max", r"\min"):
            return (Mark(sign),)
        if not self.take("{"):
            return (self.nested(self.atom),)
        if self.peek() in ("*", r"\max", r"\min"):
            found = self.script()
        else:
            left_out = self.take("/", r"\setminus", r"\backslash")
            listed = self.within("}", lambda: self.listed("{"))
            assert isinstance(listed, Brackets)
            found = (listed,) if listed.given else listed.items
            found = (Prefix("/", found[0]), *found[1:]) if left_out else found
        self.expect("}")
        return found

    def subscripts(self) -> tuple[Tree, ...]:
        """Read a subscript, in which letters side by side are separate indices."""
        match found := self.script():
            case [Factors(factors)] if all(isinstance(x, Name | Number | Slot) for x in factors):
                return factors
        return found

    def listed(self, opening: str) -> Tree:
        items, given = self.items(), ()
        while self.take(*SEPARATORS):
            self.take("|")
            given += self.items()  # type: ignore[assignment]
        return Brackets(opening, items, given)

    def brackets(self) -> Brackets:
        opening = self.take(*CLOSING)
        tree = self.within(CLOSING[opening], lambda: self.listed(opening))
        self.expect(CLOSING[opening])
        assert isinstance(tree, Brackets)
        return tree

    def bars(self, count: int) -> Tree:
        kind, closing = BARS[self.peek()]
        self.place += count
        inside = self.within(closing, self.sum)
        for _ in range(count):
            self.expect(closing)
        return Brackets(kind if count == 1 else r"\|", (inside,))

    def group(self) -> Tree:
        self.expect("{")
        tree = self.within("}", self.sum)
        self.expect("}")
        return tree

    def atom(self) -> Tree:
        token = self.peek()
        if token in BARS:
            is_double = self.peek(1) == token and BARS[token][0] == "|"
            return (self.attempt(lambda: self.bars(2)) if is_double else None) or self.bars(1)
        if token in CLOSING:
            return self.brackets()
        if token == "{":
            return self.group()
        if token.isdigit():
            return self.number()
        self.place += 1
        if token.isalpha() or token in LETTERS:
            return Name(token)
        if token in MARKS or token == r"\partial":
            return Mark(token)
        if token[1:] in FUNCTIONS:
            return Name(token[1:], UPRIGHT)
        if token.startswith(SLOT) and len(token) == len(SLOT) + 1:
            return Slot(ord(token[-1]) - ord("a") + 1)
        if token in FONTS:
            return self.in_font(token)
        if token in ACCENTS:
            accented = self.group()
            return replace(accented, accent=token) if isinstance(accented, Name) else Function(token[1:], accented)
        if token == r"\sqrt":
            return Raised(self.group(), Infix("/", Number("1"), Number("2")))
        if token == r"\frac":
            return _fraction(self.group(), self.group())
        if token == r"\begin{pmatrix}":
            return self.within("}", self.grid)
        self.place -= 1
        raise self.stuck()

    def number(self) -> Number:
        start = self.place
        while self.peek().isdigit() or (self.peek() == "." and self.peek(1).isdigit()):
            self.place += 1
        digits = "".join(self.tokens[start : self.place])
        if digits.count(".") > 1 or not digits.isascii():
            raise Unread(f"{digits} is no number")
        return Number(digits)

    def in_font(self, font: str) -> Tree:
        length = 1
        while self.peek(length).isalpha():
            length += 1
        if font == UPRIGHT and length > 2 and self.peek(length) == "}":
            word = "".join(self.tokens[self.place + 1 : self.place + length])
            self.place += length + 1
            return Name(word, font)
        return grafted(
            self.group(), lambda x: replace(x, font=x.font or font) if isinstance(x, Name | Number) else None
        )

    def grid(self) -> Tree:
        rows = [[self.sum()]]
        while (mark := self.take("&", "\\\\")) and self.peek() != r"\end{pmatrix}":
            rows += [] if mark == "&" else [[]]
            rows[-1].append(self.sum())
        self.expect(r"\end{pmatrix}")
        return Grid(tuple(map(tuple, rows)))


def _product(factors: list[Tree]) -> Tree:
    return factors[0] if len(factors) == 1 else Factors(tuple(factors))


def _index_of(limit: tuple[Tree, ...]) -> Tree | None:
    return next((branch for branch in branches(limit) if isinstance(branch, Name)), None)


def _lowered(tree: Tree, subscripts: tuple[Tree, ...]) -> Tree:
    match tree:
        case Name(subscripts=()):
            return replace(tree, subscripts=subscripts)
        case Raised(Name(subscripts=()) as name, exponent):  # x²ᵢ is xᵢ²
            return Raised(_lowered(name, subscripts), exponent)
    return Lowered(tree, subscripts)


def _raised(tree: Tree, script: tuple[Tree, ...]) -> Tree:
    """Tell a power from a label such as old, * or (r). A transpose may follow a label."""
    match script:
        case [Factors([label, mark])] if mark in TRANSPOSES and isinstance(named := _raised(tree, (label,)), Name):
            return Raised(named, mark)
        case [Factors(letters)] if len(letters) == 3 and all(isinstance(x, Name) and x.is_letter for x in letters):
            word = "".join(letter.stem for letter in letters)  # type: ignore[attr-defined]
            script = (Name(word, UPRIGHT),) if word in ("old", "new") else script
    match tree, script:
        case Name(label=()), [Brackets("(")] if tree.stem != "e":
            return replace(tree, label=script)
        case Name(label=()), [Mark(sign)] if sign != r"\top":
            return replace(tree, label=script)
        case Name(label=()), [Name(word, font)] if font == UPRIGHT and len(word) > 1:
            return replace(tree, label=script)
    return Raised(tree, script[0] if len(script) == 1 else Brackets("(", script))


def _fraction(above: Tree, below: Tree) -> Tree:
    """Return a quotient, or a derivative. One that is still to be applied has an empty mark for its operand."""
    top, bottom = (_unglued(tree) for tree in (above, below))
    sign = top[0].base if isinstance(top[0], Raised) else top[0]
    if sign not in D or bottom[0] not in D or len(bottom) % 2:
        return Infix("/", above, below)
    variables = []
    for variable in bottom[1::2]:
        is_repeated = isinstance(variable, Raised) and variable.exponent in (Number("2"), Number("3"))
        variables += [variable.base] * int(variable.exponent.digits) if is_repeated else [variable]  # type: ignore[attr-defined]
    slope = partial(Slope, total=sign != Mark(r"\partial"))
    return reduce(slope, reversed(variables), _product(top[1:]) if top[1:] else Mark(""))


def _unglued(tree: Tree) -> list[Tree]:
    factors = list(tree.factors) if isinstance(tree, Factors) else [tree]
    return [factors[0].head, factors[0].arguments, *factors[1:]] if isinstance(factors[0], Call) else factors


def _applied(operator: Tree, operand: Tree) -> Tree:
    return replace(operator, operand=_applied(operator.operand, operand)) if isinstance(operator, Slope) else operand
