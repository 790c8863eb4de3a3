"""Products in which a 1-of-K vector selects one factor."""

from functools import reduce

from sympy import Expr, Symbol

from prml_core.symbolic.expressions import Indicator, Power, Product, Sum, Times, factors, unfold


def product_as_sum(loop: Product) -> Sum | None:
    """Return ∏ₖ f(k)^zₖ as ∑ₖ zₖ f(k), or None if the product does not run over all the states of such a z."""
    match _selector(loop.body, loop.index):
        case z, selected if (loop.first, loop.last) == (1, z.chain.states):
            return Sum(loop.index, loop.first, loop.last, Times(z, selected))
    return None


def _selector(body: Expr, state: Symbol) -> tuple[Indicator, Expr] | None:
    """Write the body as f^z, where z says whether one fixed variable is in this state. Return z and f."""
    match unfold(body):
        case Power(base, exponent):
            others = list(factors(exponent))
            for z in others:
                if isinstance(z, Indicator) and z.state == state and not z.position.has(state):
                    others.remove(z)
                    return z, Power(base, reduce(Times, others)) if others else base
        case Product(index, first, last, inner):
            match _selector(inner, state):
                case z, selected if index not in z.free_symbols:
                    return z, Product(index, first, last, selected)
    return None
