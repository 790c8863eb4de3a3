"""The words in which a derivation is written. Products, sums, `.T`, `.I` and entries are Python's operators."""

from functools import reduce
from typing import Any

from sympy import E, Expr, Rational, Symbol, pi

from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.expressions.matrices import Structure
from prml_core.symbolic.expressions.probability import Block, as_blocks

# Each of these takes the operands that its name suggests.
det = nodes.Determinant
diag = nodes.Diagonal
entrywise = nodes.Entrywise
equation = nodes.Equation
fraction = nodes.Quotient
identity = nodes.Identity
inverse = nodes.Inverse
ln = nodes.Log
power = nodes.Power
sigmoid = nodes.Sigmoid
squared_norm = nodes.SquaredNorm
trace = nodes.Trace
unit = nodes.Unit

# SymPy alone turns `-N + M` into `M - N`, and `as_written(-N) + M` keeps its order.
as_written = nodes.as_expression


def matrix(name: str, rows: Any, cols: Any, structure: Structure = "general") -> nodes.Matrix:
    """Return any matrix of a shape and a structure, such as "symmetric", "positive definite" or "orthogonal"."""
    return nodes.Matrix(name, rows, cols, structure)


def vector(name: str, size: Any, structure: Structure = "general") -> nodes.Matrix:
    """Return any column of a size."""
    return nodes.Matrix(name, size, 1, structure)


def family(name: str, members: Any, rows: Any, cols: Any = 1, structure: Structure = "general") -> nodes.Family:
    """Return any family of columns or matrices: with `x = family("x", N, D)`, `x[n]` is xₙ and `x[n][i]` its entry."""
    return nodes.Family(name, members, rows, cols, structure)


def function(name: str, rows: Any = 1, cols: Any = 1, structure: Structure = "general") -> nodes.Function:
    """Return any function with values of a shape: with `phi = function("phi", M)`, `phi(x[n])` is a column."""
    return nodes.Function(name, rows, cols, structure, "ordered")


def kernel(name: str) -> nodes.Function:
    """Return any scalar function with k(x, x′) = k(x′, x)."""
    return nodes.Function(name, 1, 1, "general", "exchangeable")


def blocks(*rows: Any) -> nodes.Blocks:
    """Return a partitioned matrix, as in `blocks([A, B], [C, D])`, or a stacked column, as in `blocks(x, y)`."""
    return nodes.Blocks(row if isinstance(row, list | tuple) else [row] for row in rows)


def varying(name: str, rows: Any, cols: Any, variable: Symbol) -> nodes.Varying:
    """Return any matrix that is a smooth function of a variable."""
    return nodes.Varying(name, rows, cols, variable)


def define(name: str, body: Any, label: str = "") -> nodes.Named:
    """Return a symbol that prints as its name and means the body. With a label, a step can cite it."""
    return nodes.Named(name, body, label)


def gamma_density(x: Expr, a: Expr, b: Expr, gamma_of_a: Expr) -> Expr:
    """Return Gam(x | a, b), PRML (2.146), from a stand-in for Γ(a)."""
    density = power(b, a) / gamma_of_a * (power(x, a - 1) * exp(-b * x))
    return notation(r"\operatorname{Gam}(#1 \mid #2, #3)", density, x, a, b)


def notation(
    template: str, body: Any, *shown: Expr, indices: tuple[Symbol, ...] = (), label: str = ""
) -> nodes.Notation:
    """Return a symbol that prints as a LaTeX template, in which `#1`, `#2` … stand for what is shown.

    Calling the result replaces its `indices`: `gamma(j)` is γⱼ.
    """
    return nodes.Notation(template, body, label, shown, indices)


def d(operand: Any, variable: Expr) -> nodes.Derivative:
    """Return the partial derivative by a symbol, an entry or a matrix, as in `d(Sigma, alpha[i])`."""
    return nodes.Derivative(operand, variable)


def gradient(operand: Any, variable: nodes.Matrix) -> nodes.Gradient:
    """Return the derivative by a vector or a matrix, written with ∇. Taken twice, it is the Hessian."""
    return nodes.Gradient(operand, variable)


def at(operand: Any, variable: Symbol, value: Any) -> nodes.At:
    """Return an expression, such as a derivative, at one value of a symbol."""
    return nodes.At(operand, variable, value)


def exp(exponent: Any) -> nodes.Power:
    return nodes.Power(E, exponent)


def normal(x: Expr, mean: Expr, covariance: Expr) -> nodes.Notation:
    """Return the Gaussian density N(x | mean, covariance), of a column or of a scalar."""
    x, mean, covariance = map(nodes.as_expression, (x, mean, covariance))  # so that it equals its own LaTeX, read back
    offset, size = nodes.Minus(x, mean), nodes.shape(x)[0]
    nodes.common_shape("take this for the covariance", covariance, identity(size))
    height = exp(-Rational(1, 2) * offset.T * inverse(covariance) * offset)
    density = height / (power(2 * pi, size / 2) * power(det(covariance), Rational(1, 2)))
    return notation(r"\mathcal{N}(#1 \mid #2, #3)", density, x, mean, covariance)


def integral(body: Any, variable: nodes.Matrix) -> nodes.Integral:
    """Return the integral over every value of a vector. The checker can do a Gaussian times a polynomial."""
    return nodes.Integral(variable, body)


def expectation(body: Any, variable: nodes.Matrix, mean: Expr, covariance: Expr) -> nodes.Expectation:
    """Return the expectation over a Gaussian vector. The checker can do it if the body is a polynomial in it."""
    return nodes.Expectation(variable, body, mean, covariance)


def law(*variables: nodes.Matrix | nodes.Family, mean: Any = None, covariance: Any = None, name: str = "") -> nodes.Law:
    """Return any joint distribution E of some variables, to be used as in `E(x * x.T)` and `E.cov(x)`.

    With a mean and a covariance it is any distribution that has them, and a family's members are independent draws.
    `name` is the subscript of 𝔼.
    """
    if mean is None and covariance is None:
        return nodes.Law(name, variables)
    if mean is None or covariance is None:
        raise TypeError("give both a mean and a covariance; for one alone, write given=equation(E(x), mean)")
    return nodes.LawWithMoments(name, variables, mean, covariance)


def inequality(left: Any, sign: nodes.Sign, right: Any) -> nodes.Inequality:
    """Return a hypothesis such as `inequality(a, "<=", b)`. For a matrix, "> zeros(M, M)" means positive definite."""
    return nodes.Inequality(left, sign, right)


def for_all(index: Symbol, first: Any, last: Any, statement: Any) -> nodes.ForAll:
    """Return the hypothesis that an equation or an inequality holds for the index from first to last."""
    return nodes.ForAll(index, first, last, statement)


def ones(rows: Any, cols: Any = 1) -> nodes.Ones:
    return nodes.Ones(rows, cols)


def zeros(rows: Any, cols: Any = 1) -> nodes.Zero:
    return nodes.Zero(rows, cols)


def total(index: Symbol, first: Any, last: Any, body: Any) -> nodes.Sum:
    """Return Σ body for the index from first to last, both included."""
    return nodes.Sum(index, first, last, body)


def product(index: Symbol, first: Any, last: Any, body: Any) -> nodes.Product:
    """Return ∏ body for the index from first to last, both included."""
    return nodes.Product(index, first, last, body)


def sum_over(blocks: Block | tuple[Block, ...], body: Any) -> nodes.SumOver:
    """Return the sum over every setting of some of a chain's variables, the first block outermost."""
    return _over_states(nodes.SumOver, blocks, body)


def max_over(blocks: Block | tuple[Block, ...], body: Any) -> nodes.MaxOver:
    """Return the largest value over every setting of some of a chain's variables."""
    return _over_states(nodes.MaxOver, blocks, body)


def hidden_markov(states: nodes.Chain, observations: nodes.Observations, context: str = "") -> nodes.HiddenMarkov:
    """Return any hidden Markov model p, to be called as in `p(X.span(1, n), given=Z[n])`.

    `context` is the LaTeX for what every probability is conditioned on, such as parameters or inputs.
    """
    return nodes.HiddenMarkov(states, observations, context)


def mixture(states: nodes.Chain, observations: nodes.Observations, context: str = "") -> nodes.Mixture:
    """Return any mixture p(X, Z) = ∏ p(zₙ) p(xₙ | zₙ), to be called as a hidden Markov model is."""
    return nodes.Mixture(states, observations, context)


def markov_chain(chain: nodes.Chain, context: str = "", *, order: int = 1) -> nodes.MarkovChain:
    """Return any Markov chain, of states or of `Observations`: each variable depends on the last `order` before it."""
    return nodes.MarkovChain(chain, context, order)


def any_joint(states: nodes.Chain, observations: nodes.Observations, context: str = "") -> nodes.AnyJoint:
    """Return any positive p(X, Z), in which nothing is independent of anything else."""
    return nodes.AnyJoint(states, observations, context)


def variational(states: nodes.Chain, context: str = "") -> nodes.Variational:
    """Return any distribution q(Z) over a chain's paths."""
    return nodes.Variational(states, context)


def _over_states(kind: type[nodes.OverStates], blocks: Block | tuple[Block, ...], body: Any) -> Any:
    return reduce(lambda inner, block: kind(block, inner), reversed(as_blocks(blocks)), body)
