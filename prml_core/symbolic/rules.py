"""Everything that the provers take on trust. A proof records which of these it used.

Beneath them lie SymPy's arithmetic of rational functions, the sign rules in `provers.signs`, and the printer.
"""

from enum import Enum


class Rule(Enum):
    ALGEBRA = (
        "Matrices add, multiply and transpose by the usual laws, scalars commute with them, "
        "and a 1×1 matrix is a scalar."
    )
    INVERSE = "X X⁻¹ = X⁻¹ X = I, wherever the inverse exists."
    ENTRIES = "Xᵢⱼ = eᵢᵀ X eⱼ, where eᵢᵀeⱼ is 1 if i = j and 0 otherwise, and ∑ᵢ eᵢeᵢᵀ = I."
    DIAGONAL = "Diagonal matrices commute, diag(a) eᵢ = aᵢ eᵢ, and |diag(a)| = ∏ᵢ aᵢ."
    CYCLIC_TRACE = "The trace is linear, Tr(XY) = Tr(YX), and Tr(Xᵀ) = Tr(X)."
    DETERMINANT_PRODUCT = "For square matrices of size M, |XY| = |X| |Y|, |Xᵀ| = |X| and |cX| = cᴹ |X|."
    DETERMINANT_IDENTITY = "|I + XY| = |I + YX|, whatever the shapes of X and Y."
    BLOCKS = "Partitioned matrices add, transpose and multiply block by block, and their traces add down the diagonal."
    ELIMINATION = (
        "Subtracting multiples of one row of blocks from the others, and likewise for columns, leaves a block and its "
        "Schur complement. Their determinants multiply, their inverses give its own, and it is definite if both are."
    )
    RANK_ONE = "If X is invertible, |X + uvᵀ| = |X| s and (X + uvᵀ)⁻¹ = X⁻¹ − X⁻¹uvᵀX⁻¹/s, where s = 1 + vᵀX⁻¹u."
    LOG_OF_PRODUCT = "The logarithm of a product of positive factors is the sum of their logarithms."
    CALCULUS = "Differentiation is linear, and obeys the product rule and, for scalars, the chain rule."
    INVERSE_DERIVATIVE = "∂(X⁻¹) = −X⁻¹ (∂X) X⁻¹."
    LOG_DETERMINANT_DERIVATIVE = "∂ ln|X| = Tr(X⁻¹ ∂X)."
    SIGMOID = "σ(a) lies between 0 and 1, σ(−a) = 1 − σ(a), and its derivative is σ(a)(1 − σ(a))."
    WRITING_OUT = (
        "σ(a) = 1/(1 + e⁻ᵃ), entry by entry. At sizes that are numbers, a sum is its terms, a matrix is its entries, "
        "and determinants and inverses follow from cofactors."
    )
    GAUSSIAN_INTEGRAL = (
        "If f is quadratic in w, with g = ∇f and a positive definite H = −∇∇f, "
        "then ln ∫ exp(f) dw = f + ½ (gᵀH⁻¹g + M ln 2π − ln|H|)."
    )
    INTEGRANDS = "A constant factor may enter an integral, and equal integrands have equal integrals, if any."
    GAUSSIAN_EXPECTATION = "If f is quadratic in w, which has mean m and covariance S, then E f = f(m) + ½ Tr(S ∇∇f)."
    GAUSSIAN_PAIRS = (
        "For a Gaussian w with mean zero, the expectation of a product of entries is the sum, "
        "over every way to pair them all off, of the product of the pairs' covariances."
    )
    EXPECTATION = (
        "An expectation is linear, a constant is its own expectation, and cov[a, b] = E[abᵀ] − E[a] E[b]ᵀ. "
        "Expectations over independent variables may be taken in any order."
    )
    MOMENTS = "Independent draws with mean μ and covariance Σ have E[xₙ] = μ and E[xₙxₘᵀ] = μμᵀ + Iₙₘ Σ."
    DERIVATIVE_INSIDE = (
        "A derivative may be taken inside an integral, or inside an expectation whose distribution stays fixed."
    )
    EQUIVALENCE = "An equation may be transposed, or multiplied by a non-zero scalar or an invertible matrix."
    LINEARITY = "Finite sums are linear and may be taken in any order. A constant sums to itself times the count."
    SUMS_AS_PRODUCTS = "∑ₙ aₙ xₙ yₙᵀ = X diag(a) Yᵀ, where the xₙ are the columns of X and the yₙ those of Y."
    LIMITS = "A sum or a product keeps its value when its index is shifted, or its range is cut in two."
    POWER_SUMS = "The sum of a power of the index is a polynomial in the limits, as 1 + … + N = N(N + 1)/2."
    FUNCTIONS = "A function has equal values at equal arguments. Those of a kernel may change places."
    SPLIT = "A sum over paths is a sum over some of the variables, of a sum over the rest."
    PRODUCT_RULE = "p(a, b) = p(a | b) p(b), where p(b) > 0."
    SUM_RULE = "∑ₐ p(a, b) = p(b), and a distribution sums to one."
    ONE_OF_K = "In the 1-of-K coding, ∑ₖ zₖ f(k) is f at the state of z. So is the product of f(k) to the powers zₖ."
    MARKOV_FACTORS = (
        "In a hidden Markov model p(X, Z) = p(z₁) ∏ p(zₙ | zₙ₋₁) ∏ p(xₙ | zₙ). "
        "A mixture has p(zₙ) for p(zₙ | zₙ₋₁), and a Markov chain has no xₙ. At order M, zₙ is conditioned on the "
        "last M states, and in any other model each variable is conditioned on all those before it. "
        "Each factor is positive, and sums to one over its first variable."
    )
    MERGING = (
        "Neighbouring steps of any such model merge into one step with more states. "
        "So a claim holds for every n and N if it holds for each order in which its positions can stand."
    )
    TELESCOPING = "If F(m) = F(m − 1) f(m) for m from a to b, then the product of those f(m) is F(b) / F(a − 1)."
    MAXIMUM = (
        "Maxima may be taken in any order. A positive factor or a term that does not depend on the variable "
        "may leave its maximum, and max ln f = ln max f."
    )
    HYPOTHESIS = (
        "What is given may be used once the derivatives are carried out: equals replace equals, "
        "and what holds for every k holds for each, and for a weighted sum over k."
    )
    STRUCTURE = (
        "A simplex and a 1-of-K code sum to one, the code has zⱼzₖ = Iⱼₖzₖ, and orthonormal columns have UᵀU = I."
    )
    SQUARES = (
        "A square is not negative, and nor is XᵀSX if S is semidefinite. Sums, averages, positive multiples, "
        "inverses, traces, determinants and entrywise products keep that sign."
    )
    ORDER = "A sum of terms that are not negative is at least any one of them. If Y ≥ X > 0, then X⁻¹ ≥ Y⁻¹."
    TANGENT = "ln t ≤ t − 1: a logarithm lies below each of its tangents, and an exponential above."
