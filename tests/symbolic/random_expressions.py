"""Random expressions over a few square matrices and scalars."""

from hypothesis import strategies as st
from sympy import Integer, Symbol, symbols

from prml_core.symbolic import d, det, identity, ln, matrix, total, trace
from prml_core.symbolic.expressions import Inverse, Minus, Negative, Plus, Power, Quotient, Times, Transpose

M = Symbol("M", integer=True, positive=True)
i = Symbol("i", integer=True)
a, b = symbols("a b", positive=True)
X, Y = matrix("X", M, M), matrix("Y", M, M)


def scalars(depth):
    leaves = st.sampled_from([a, b, Integer(2), Integer(3)])
    if depth == 0:
        return leaves
    x, A = scalars(depth - 1), matrices(depth - 1)
    return st.one_of(
        *(st.builds(kind, x, x) for kind in (Plus, Minus, Times, Times, Quotient)),
        *(st.builds(kind, x) for kind in (Negative, Inverse, ln, lambda x: Power(x, 2), lambda x: d(x, a))),
        *(st.builds(kind, A) for kind in (trace, det, lambda A: total(i, 1, M, A[i, i]))),
        leaves,
    )


def matrices(depth):
    leaves = st.sampled_from([X, Y, identity(M)])
    if depth == 0:
        return leaves
    x, A = scalars(depth - 1), matrices(depth - 1)
    return st.one_of(
        *(st.builds(kind, A, A) for kind in (Plus, Minus, Times, Times)),
        st.builds(Times, x, A),
        st.builds(Times, A, x),
        *(st.builds(kind, A) for kind in (Negative, Inverse, Transpose, lambda A: d(A, a))),
        leaves,
    )


def expressions(depth):
    return scalars(depth) | matrices(depth)
