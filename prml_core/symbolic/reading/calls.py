"""A name before a bracket: a density, an expectation, a function that nobody declared, or just a product."""

from contextlib import suppress
from dataclasses import replace

import sympy
from sympy import Expr, S, Tuple

from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions import SCALAR, free_variables, shape, substitute
from prml_core.symbolic.printing import text
from prml_core.symbolic.reading.context import Sense
from prml_core.symbolic.reading.moments import law_among, moment, unknown_law
from prml_core.symbolic.reading.names import Names
from prml_core.symbolic.reading.syntax import BOLD, UPRIGHT, Brackets, Call, Infix, Name, Number, Raised, Tree
from prml_core.symbolic.vocabulary import gamma_density, normal, sum_over

GAMMA = Name(r"\Gamma")


class Calls(Names):
    def is_call(self, call: Call) -> bool:
        """f(…) is a call if f is known as one, or else if the bracket holds a list, or one symbol and f is unknown."""
        if call.arguments.is_list or moment(call) or any(self.candidates(call)) or self.column_of(call):
            return True
        head = call.head.base if isinstance(call.head, Raised) else call.head
        assert isinstance(head, Name)
        if head.font == r"\mathbb" or (head.font == UPRIGHT and len(head.stem) > 1):
            return head.stem != "I"
        if any(self.candidates(head)) or head.stem in self.bound:
            return False
        if isinstance(call.head, Raised) and call.head.exponent != Number("2"):
            return False
        if call.head in (Name(r"\sigma"), GAMMA, Name("p")):
            return True
        return call.arguments.opening == "(" and isinstance(call.arguments.items[0], Name | Number | Call)

    def column_of(self, call: Call) -> Call | None:
        """Return φ(x) for φⱼ(x), if it is known."""
        if isinstance(head := call.head, Name) and head.subscripts and head.font != BOLD:
            whole = replace(call, head=replace(head.base, font=BOLD))
            return whole if any(shape(sense.meaning) != SCALAR for sense, _ in self.candidates(whole)) else None
        return None

    def call(self, call: Call) -> Expr:
        match call.head, call.arguments:
            case Name("N", r"\mathcal" | "" | r"\mathrm", subscripts=()), Brackets(_, [x], [mean, covariance]):
                return normal(*self.gaussian(self.value(x), mean, covariance))
            case Name("Gam", subscripts=()), Brackets(_, [x], [a, b]):
                return gamma_density(*map(self.scalar, (x, a, b, Call(GAMMA, Brackets("(", (a,))))))
            case Name(r"\sigma", "" | r"\mathrm", "", "", (), ()), Brackets(_, [operand], ()):
                return nodes.Sigmoid(self.sizes.fitted(column := self.value(operand), (shape(column)[0], S.One)))
            case Name("E", subscripts=[Infix(r"\sim", w, Call(Name("N"), Brackets(_, items, given)))]), Brackets(
                _, [body], ()
            ) if len(parameters := given or items) == 2:
                variable, mean, covariance = self.gaussian(self.value(w), *parameters)
                body, variable = over_a_column(*self.sizes.all_settled(self.value(body), variable))
                return nodes.Expectation(*self.sizes.all_settled(variable, body, mean, covariance))
            case Name(subscripts=subscripts), arguments if kind := moment(call):
                return self.under_a_law(call, subscripts, arguments, is_mean=kind == "mean")
            case Name("p" | "P" | "q" as letter, subscripts=()), arguments if (
                p := self.probabilities.probability(letter, arguments)
            ) is not None:
                return p
            case Name(subscripts=subscripts), _ if whole := self.column_of(call):
                if (entry := self.entry(self.value(whole), subscripts)) is not None:
                    return entry
        for sense, _ in self.context.candidates(call):
            if any(isinstance(x, nodes.Chain) for x in free_variables(sense.meaning)):
                raise Unsupported(f"this name is defined only for arguments like those of {text(sense.meaning)}")
        return self.unknown_function(call)

    def unknown_function(self, call: Call) -> Expr:
        """A function has equal values at equal arguments. If they cannot be read, the call is just a symbol."""
        if (row := self.row_of_a_capital(call)) is not None:
            return row
        used = len(self.used)
        with suppress(ValueError):
            self.used.append((call, None))
            arguments = [self.value(x) for x in (*call.arguments.items, *call.arguments.given)]
            if not any(isinstance(x, nodes.Statement) for x in arguments):
                return self.sizes.settled(self.guesses.applied(call, self.sizes.all_settled(*arguments), self.index))
        del self.used[used:]
        return self.guess(call)

    def gaussian(self, x: Expr, mean: Tree, covariance: Tree) -> list[Expr]:
        x, centre = self.alike(x, self.value(mean))
        spread = self.value(covariance)
        if shape(x) == SCALAR and shape(spread) != SCALAR:
            self.guesses.is_column(x, "column or number")
        self.guesses.is_a_covariance(spread)
        return self.sizes.all_settled(x, centre, self.sizes.fitted(spread, [shape(x)[0]] * 2))

    def under_a_law(self, tree: Tree, subscripts: tuple[Tree, ...], inside: Brackets, *, is_mean: bool) -> Expr:
        if inside.given or len(inside.items) > (1 if is_mean else 2):
            raise Unsupported("the checker has no conditional expectations, and none of a list")
        start = len(self.used)
        operands = self.sizes.all_settled(*map(self.value, inside.items))
        if not is_mean:
            operands = [self.sizes.fitted(x, (shape(x)[0], S.One)) for x in operands]
        if is_mean and (weights := self.probabilities.weights(subscripts, operands[0])) is not None:
            value = sum_over(weights.of, weights * operands[0])
            self.used.append((tree, Sense(tree, value, "" if subscripts else f"was taken under {text(weights)}")))
            return value
        laws = [law for law in self.context.laws if isinstance(law, nodes.Law)]
        law, variables = law_among(laws, subscripts, Tuple(*operands)), free_variables(Tuple(*operands))
        is_idle = law is not None and law.binds.isdisjoint(variables)
        if law is None or (is_idle and any(sense is None for _, sense in self.used[start:])):
            law, doubt = (
                unknown_law(subscripts),
                "was taken over its subscript, or else over what stands only inside expectations",
            )
        else:
            doubt = "holds nothing that was declared random" if is_idle else ""
        value = law(*operands) if is_mean else law.cov(*operands)
        self.used.append((tree, Sense(tree, value, doubt)))
        return value


def over_a_column(body: Expr, variable: Expr) -> tuple[Expr, Expr]:
    """The checker integrates over one number as a column of one."""
    if not isinstance(variable, sympy.Symbol):
        return body, variable
    if variable.is_positive:
        raise Unsupported(f"the checker can integrate only over all of space, and {variable} is positive")
    column = nodes.Matrix(variable.name, 1, 1, "general")
    return substitute(body, {variable: column}), column
