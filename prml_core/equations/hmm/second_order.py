"""A Markov chain of observations that remembers two steps. PRML 13.1."""

from sympy import Expr

from prml_core.equations.hmm.inference import X
from prml_core.equations.hmm.model import N, m
from prml_core.symbolic import Result, markov_chain, product

second = markov_chain(X, order=2)


def second_order(last: Expr) -> Expr:
    """Return the factors of the observations up to this one."""
    start = second(X[1]) * second(X[2], given=X[1])
    return start * product(m, 3, last, second(X[m], given=(X[m - 1], X[m - 2])))


longer_chain = Result("13.4", second(X), second_order(N))
