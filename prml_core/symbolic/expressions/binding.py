"""Which variables an expression depends on, and how to substitute for them. Every binder and prover goes through here.

A variable is a SymPy symbol or an `Unknown`: a matrix, a family, a function, a law, or the states of a chain.
"""

from collections.abc import Callable, Mapping, Set
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, ClassVar

from sympy import Basic, Expr, Symbol, sympify

from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.expressions.traversal import map_arguments, parts


class Unknown:
    """A node that is a variable in its own right. Its first argument is its name."""


class Binder:
    """A node that lets a variable run, or vary, inside one of its arguments.

    If it `closes`, its value no longer depends on the variable, which may be renamed at will. A derivative still
    depends on its variable, and a sum over some states of a chain on the others, so these do not close.
    """

    if TYPE_CHECKING:
        args: tuple[Basic, ...]
        func: Callable[..., Expr]

    places: ClassVar[tuple[int, int]]  # among the arguments: of what names the variable, and of its scope
    closes: ClassVar[bool] = True

    @property
    def bound(self) -> Expr:
        return self.args[self.places[0]]

    @property
    def scope(self) -> Expr:
        return self.args[self.places[1]]

    def with_scope(self, scope: Expr) -> Expr:
        return self.func(*(scope if place == self.places[1] else x for place, x in enumerate(self.args)))

    def opened(self, value: Any) -> Expr:
        """Return the scope with a value in place of the variable."""
        return substitute(self.scope, {self.bound: value})

    def rebound(self, variable: Expr) -> Expr:
        """Return the same expression in terms of another variable, which must be new to it."""
        changed = dict(zip(self.places, (variable, self.opened(variable)), strict=True))
        return self.func(*(changed.get(place, x) for place, x in enumerate(self.args)))


class JointBinder:
    """A node that binds several variables in all its arguments. They cannot be renamed, since a law is theirs alone."""

    @property
    def binds(self) -> frozenset[Expr]:
        raise NotImplementedError


@lru_cache(maxsize=50_000)
def free_variables(expr: Basic) -> frozenset[Expr]:
    """Return the variables on which the value may depend, sizes and indices among them."""
    inside = [free_variables(argument) for argument in expr.args]
    if isinstance(expr, Binder) and expr.closes:
        for place in expr.places:
            inside[place] -= {expr.bound}
    elif isinstance(expr, JointBinder):
        inside = [variables - expr.binds for variables in inside]
    return frozenset([expr] if isinstance(expr, Symbol | Unknown) else []).union(*inside)


def substitute(expr: Expr, replacements: Mapping[Expr, Any]) -> Expr:
    """Make all the replacements at once, wherever what they replace is free.

    A bound variable that would capture part of a value is renamed. One that cannot be renamed raises Unsupported.
    """
    return _replaced(tuple((old, sympify(new, strict=True)) for old, new in replacements.items()), expr)


@lru_cache(maxsize=50_000)
def _replaced(pairs: tuple[tuple[Expr, Expr], ...], expr: Expr) -> Expr:
    if expr in (values := dict(pairs)):
        return values[expr]
    if not any(_may_occur(old, expr) for old in values):
        return expr
    if isinstance(expr, JointBinder):
        return _under_joint(expr, values)
    if not isinstance(expr, Binder):
        return map_arguments(partial(_replaced, pairs), expr)
    return (_under_closed if expr.closes else _under_open)(expr, values, partial(_replaced, pairs))


def primed(variable: Expr, *nearby: Basic) -> Expr:
    """Return a variable of the same kind, with as many primes as make its name new among those nearby."""
    taken = {part.name for expr in nearby for part in parts(expr) if hasattr(part, "name")}
    name = variable.name
    while name in taken:
        name += "'"
    return Symbol(name, **variable.assumptions0) if variable.is_Symbol else variable.func(name, *variable.args[1:])


def _may_occur(old: Expr, expr: Basic) -> bool:
    return old in free_variables(expr) if isinstance(old, Symbol | Unknown) else old in parts(expr)


def _brought_in(values: Mapping[Expr, Expr], scope: Expr) -> set[Expr]:
    """Return the variables that the values add to a scope. What replaces a function of x may be one itself."""
    used = [old for old in values if _may_occur(old, scope)]
    return {variable for old in used for variable in free_variables(values[old]) - free_variables(old)}


def _unshadowed(values: Mapping[Expr, Expr], bound: Set[Expr]) -> dict[Expr, Expr]:
    """Return the replacements that still apply where these variables are bound."""
    mentions = {old: {old} if isinstance(old, Unknown) else free_variables(old) for old in values}
    return {old: new for old, new in values.items() if bound.isdisjoint(mentions[old])}


def _under_joint(binder: Any, values: Mapping[Expr, Expr]) -> Expr:
    inside = _unshadowed(values, binder.binds)
    result = map_arguments(lambda argument: substitute(argument, inside), binder)
    if not result.binds.isdisjoint(_brought_in(inside, binder) | free_variables(binder)):
        raise Unsupported(f"this substitution would change the meaning of {binder}, whose variables are random")
    return result


def _under_closed(binder: Any, values: Mapping[Expr, Expr], replaced: Callable[[Expr], Expr]) -> Expr:
    inside = _unshadowed(values, {binder.bound})
    variable = substitute(binder.bound, inside)  # a vector's size may change
    if variable in _brought_in(inside, binder.scope):
        variable = primed(variable, binder, *inside.values())
    if variable != binder.bound:
        renaming = {binder.bound: variable}
        functions = [old for old in inside if binder.bound in free_variables(old)]
        inside |= renaming | {old: substitute(inside[old], renaming) for old in functions}
    changed = dict(zip(binder.places, (variable, substitute(binder.scope, inside)), strict=True))
    return binder.func(*(changed[place] if place in changed else replaced(x) for place, x in enumerate(binder.args)))


def _under_open(binder: Any, values: Mapping[Expr, Expr], replaced: Callable[[Expr], Expr]) -> Expr:
    result = map_arguments(replaced, binder)
    others = {old: new for old, new in values.items() if binder.bound not in free_variables(old)}
    kept = {x for x in free_variables(binder.scope) - {binder.bound} if replaced(x) == x}
    if result.bound in _brought_in(others, binder.scope) | kept:
        raise Unsupported(f"this substitution would change the meaning of {binder}, in which {result.bound} varies")
    return result
