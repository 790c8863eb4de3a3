"""The inverse of a partitioned matrix. It has letters of its own, which `Result.at` fills in."""

from sympy import symbols

from prml_core.symbolic import Result, blocks, define, matrix

P, Q = symbols("P Q", integer=True, positive=True)

A, B, C, D = matrix("A", P, P), matrix("B", P, Q), matrix("C", Q, P), matrix("D", Q, Q)
M = define("M", (A - B * D.I * C).I, "2.77")

partitioned_inverse = Result(
    "2.76", blocks([A, B], [C, D]).I, blocks([M, -M * B * D.I], [-D.I * C * M, D.I + D.I * C * M * B * D.I])
)
