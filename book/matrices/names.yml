# The name of each of PRML's equations on this part's pages, for the index and the search.
C.1: The transpose of a product
C.2: The inverse of a matrix
C.3: The inverse of a product
C.4: The inverse of a transpose
C.5: The push-through identity, with two covariances
C.6: The push-through identity
C.7: The Woodbury identity
C.8: The trace of a product of two
C.9: The cyclic property of the trace
C.10: The determinant as a sum over permutations
C.11: The determinant of a 2×2 matrix
C.12: The determinant of a product
C.13: The determinant of an inverse
C.14: Sylvester's determinant identity
C.15: The determinant of a rank-one update
C.16: The derivative of a vector by a scalar
C.17: The derivative of a scalar by a vector
C.18: The Jacobian matrix
C.19: The gradient of a linear form
C.20: The product rule for matrices
C.21: The derivative of an inverse
C.22: The derivative of a log determinant
C.23: The derivative of a trace by one entry
C.24: The gradient of the trace of a product
C.25: The gradient of a trace with a transpose
C.26: The gradient of the trace
C.27: The gradient of a quadratic trace
C.28: The gradient of a log determinant
2.43: The multivariate Gaussian density
2.71: Completing the square
