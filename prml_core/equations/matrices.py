"""PRML's Appendix C. Each identity has letters of its own, which `Result.at` fills in."""

from sympy import Symbol, symbols

from prml_core.symbolic import Result, d, det, identity, ln, matrix, trace, varying, vector

N, M, L = symbols("N M L", integer=True, positive=True)
x = Symbol("x", real=True)

A, B, C, D = matrix("A", N, N), matrix("B", N, M), matrix("C", M, N), matrix("D", M, M)
woodbury = Result("C.7", (A + B * D.I * C).I, A.I - A.I * B * (D + C * A.I * B).I * C * A.I)

A, B = matrix("A", N, N), matrix("B", N, N)
determinant_of_product = Result("C.12", det(A * B), det(A) * det(B))

A, B = matrix("A", N, M), matrix("B", N, M)
determinant_identity = Result("C.14", det(identity(N) + A * B.T), det(identity(M) + A.T * B))

a, b = vector("a", N), vector("b", N)
rank_one_determinant = Result("C.15", det(identity(N) + a * b.T), 1 + a.T * b)

A, B = varying("A", N, M, x), varying("B", M, L, x)
product_rule = Result("C.20", d(A * B, x), d(A, x) * B + A * d(B, x))

A = varying("A", N, N, x)
inverse_derivative = Result("C.21", d(A.I, x), -A.I * d(A, x) * A.I)
log_determinant_derivative = Result("C.22", d(ln(det(A)), x), trace(A.I * d(A, x)))

del A, B, C, D, a, b
