"""The inverse of a partitioned matrix. It has letters of its own, which `Result.at` fills in."""

from sympy import symbols

from prml_core.symbolic import Form, Result, blocks, define, matrix
from prml_core.symbolic.expressions import Blocks

P, Q = symbols("P Q", integer=True, positive=True)

A, B, C, D = matrix("A", P, P), matrix("B", P, Q), matrix("C", Q, P), matrix("D", Q, Q)
M = define("M", (A - B * D.I * C).I, "2.77")

partitioned_inverse = Result(
    "2.76", blocks([A, B], [C, D]).I, blocks([M, -M * B * D.I], [-D.I * C * M, D.I + D.I * C * M * B * D.I])
)

one_block_matrix = Form(
    ["that is one matrix of four blocks"],
    lambda line: isinstance(line, Blocks) and len(line.heights) == len(line.widths) == 2,
)
