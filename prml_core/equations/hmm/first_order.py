"""A Markov chain of observations that remembers one step. PRML 13.1."""

from sympy import Expr

from prml_core.equations.hmm.inference import X
from prml_core.equations.hmm.model import N, m, n
from prml_core.symbolic import Result, markov_chain, product

first = markov_chain(X)


def first_order(last: Expr) -> Expr:
    """Return the factors of the observations up to this one."""
    return first(X[1]) * product(m, 2, last, first(X[m], given=X[m - 1]))


chain = Result("13.2", first(X), first_order(N))
forgetting = Result("13.3", first(X[n], given=X.span(1, n - 1)), first(X[n], given=X[n - 1]))
