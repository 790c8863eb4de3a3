"""What the student's own symbols mean at one place in the notes."""

from contextlib import suppress

from sympy import Expr

from prml_core.notes.claims import Reading
from prml_core.notes.declarations import declared, hypotheses, without_ranges
from prml_core.notes.findings import Finding
from prml_core.notes.items import Run
from prml_core.symbolic.expressions import Law, LawWithMoments, Named, parts
from prml_core.symbolic.reading.context import Context, Formula, Sense
from prml_core.symbolic.reading.definitions import defined, parameters
from prml_core.symbolic.reading.lines import read_lines
from prml_core.symbolic.reading.parser import parse
from prml_core.symbolic.reading.syntax import Brackets, Call, Name, Number, Prefix, Raised, Slot, Tree, branches
from prml_core.symbolic.reading.tokens import Tokens, spelling

Meaning = Sense | Formula
INVERSE = Prefix("-", Number("1"))


class Scope:
    def __init__(self) -> None:
        self.declared: list[Meaning] = []  # the latest first; they hold to the end
        self.in_passing: list[Meaning] = []  # definitions in the text, which hold until the next heading
        self.contradicted: list[Meaning] = []  # those among them that only cast doubt on an earlier meaning
        self.definite: set[Tree] = set()  # undeclared matrices that have served as covariances since then
        self.laws: list[Law] = []  # of each random variable alone
        self.given: list[Tree] = []

    def begin_passage(self) -> None:
        self.in_passing, self.contradicted, self.definite = [], [], set()

    def context(self, outer: Context | None) -> Context:
        meanings = [*(self._doubted(x, outer) for x in self.in_passing), *self.declared]
        meanings += self._built_on(meanings, outer) if outer else []
        senses, formulas = ([x for x in meanings if isinstance(x, kind)] for kind in (Sense, Formula))
        laws = [*filter(None, [self._joint_law()]), *(x for x in self.laws if isinstance(x, LawWithMoments))]
        return Context(senses, laws, outer, formulas=formulas, definite=self.definite)  # type: ignore[arg-type]

    def _built_on(self, meanings: list[Meaning], book: Context) -> list[Sense]:
        """Return, with a doubt, each of the book's names whose body holds one that the writer defines otherwise."""
        own = [x[0] for x in meanings if isinstance(x, Formula) or (isinstance(x.meaning, Named) and not x.doubt)]
        hidden = {x.meaning.name for name in own for x, _ in book.candidates(name) if isinstance(x.meaning, Named)}
        return [
            sense._replace(doubt="is the book's, and so does not use your definitions")
            for sense in (book.senses if hidden else ())
            if isinstance(sense.meaning, Named) and sense.meaning.name not in hidden
            if any(isinstance(x, Named) and x.name in hidden for x in parts(sense.meaning.body))
        ]

    def _doubted(self, meaning: Meaning, outer: Context | None) -> Meaning:
        """A doubt about one of the book's names passes to what that name means in each section."""
        if meaning in self.contradicted and outer and not any(x[0] == meaning[0] for x in self.declared):
            return next((x._replace(doubt=meaning.doubt) for x in outer.senses if x.pattern == meaning[0]), meaning)
        return meaning

    def let(self, tokens: Tokens, outer: Context | None) -> None:
        cut = next((n for n, token in enumerate(tokens) if token.text in (":", ":=", "=")), None)
        if cut is None:
            raise ValueError("write % let name : shape, or % let name := expression")
        name, rest, context = parse(tokens[:cut]), tokens[cut + 1 :], self.context(outer)
        if tokens[cut].text == ":":
            senses, law = declared(name, rest, context)
            self._set_law(senses[-1].meaning, law)
            new: list[Meaning] = [*senses]
        elif isinstance(name, Name | Call):
            new = [_definition(name, parse(without_ranges(rest)[0]), context, "")]
        else:
            raise ValueError("only a name can be defined")
        self.in_passing = _without(self.in_passing, name, new[-1][0])
        self.declared = [*new, *_without(self.declared, name, new[-1][0])]

    def give(self, tokens: Tokens, outer: Context | None) -> None:
        if spelling(tokens).rstrip(".") == "nothing":
            self.given = []
            return
        stated = hypotheses(tokens)
        for line in read_lines([], self.context(outer), stated)[0]:
            if isinstance(line.value, ValueError):
                raise line.value
        self.given += stated

    def learn(self, run: Run, reading: Reading, found: list[Finding]) -> None:
        """Take in definitions. The book's meaning wins unless the sign is :=, but is in doubt once contradicted."""
        self.definite |= {x.pattern for x in reading.guesses if getattr(x.meaning, "symmetric", False)}
        for step, finding in enumerate(found):
            if finding.sign in ("=", ":=") and not reading.is_loose(step, step + 1) and (step or run.first):
                is_first_new = reading.new_name(step, step + 1) or reading.new_name(step + 1, step) is None
                self._learn(run, reading, finding, *((step, step + 1) if is_first_new else (step + 1, step)))

    def _learn(self, run: Run, reading: Reading, finding: Finding, place: int, other: int) -> None:
        name, body = reading.sides[place].tree, reading.sides[other].tree
        if isinstance(name, Raised) and name.exponent == INVERSE and isinstance(body, Tree):
            name, body = name.base, Raised(Brackets("(", (body,)), INVERSE)
        is_new = reading.new_name(place, other) == name
        if not (isinstance(name, Tree) and isinstance(body, Tree)):
            return
        if not (is_new or (place == 0 and isinstance(name, Name | Call))):
            return
        if (finding.status == "proved" and not is_new) or reading.mentions(other, name):
            return
        is_own = any(isinstance(x, Formula) and x.name == name for x in self.in_passing)
        if finding.sign == ":=" or ((is_new or is_own) and _is_formula(body)):
            doubt = "" if finding.sign == ":=" else f"was taken to be defined on line {finding.line}"
            with suppress(ValueError):
                new = _definition(name, body, reading.context, doubt)
                self.in_passing = [new, *_without(self.in_passing, name, new[0])]
                return
        if finding.status in ("given", "doubtful") and not (run.inline and isinstance(body, Number)) and not is_own:
            sense = next((sense for tree, sense in reading.lines[place].names if sense and tree == name), None)
            if sense and not sense.doubt and not any(isinstance(x, Slot) for x in branches(sense.pattern)):
                self.in_passing.insert(0, sense._replace(doubt=f"is given another meaning on line {finding.line}"))
                self.contradicted.append(self.in_passing[0])

    def _joint_law(self) -> Law | None:
        """Variables that have no moments may depend on each other in any way."""
        variables = tuple(law.variables[0] for law in self.laws if not isinstance(law, LawWithMoments))
        return Law("", variables) if variables else None

    def _set_law(self, meaning: Expr, law: Law | None) -> None:
        """Earlier definitions go on under the law of all the variables."""
        before, name = self._joint_law(), getattr(meaning, "name", None) or meaning.args[0].name
        self.laws = [*(x for x in self.laws if x.variables[0].name != name), *filter(None, [law])]
        if before and (after := self._joint_law()) and before.binds < after.binds:
            self.declared = [
                x._replace(meaning=x.meaning.xreplace({before: after})) if isinstance(x, Sense) else x
                for x in self.declared
            ]


def _without(meanings: list[Meaning], *names: Tree) -> list[Meaning]:
    return [x for x in meanings if x[0] not in names]


def _is_formula(body: Tree) -> bool:
    return any(isinstance(branch, Name) for branch in branches(body)) and not isinstance(body, Name)


def _definition(name: Tree, body: Tree, context: Context, doubt: str) -> Meaning:
    """Return the sense of a defined name or, if it rests on a guess, the formula from which to make one."""
    shown = parameters(name)
    (line, *arguments), _ = read_lines([body], context, shown)
    if isinstance(line.value, ValueError):
        raise line.value
    values = {tree: x.value for tree, x in zip(shown, arguments, strict=True) if isinstance(x.value, Expr)}
    sense = defined(name, line.open_value, doubt, values)
    if line.guessed or any(x.doubt for _, x in line.names if x):
        return Formula(name, body, doubt or "is defined by symbols whose meanings were guessed")
    return sense
