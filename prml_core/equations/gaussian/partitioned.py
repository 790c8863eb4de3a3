"""A Gaussian in two parts, given by the blocks of its covariance. PRML 2.3.1, 2.3.2."""

from sympy import Expr, symbols

from prml_core.symbolic import Result, blocks, define, identity, inequality, matrix, normal, vector, zeros

M, K = symbols("M K", integer=True, positive=True)  # PRML's D is M + K

x_a, mu_a, Sigma_aa = vector("x_a", M), vector("mu_a", M), matrix("Sigma_aa", M, M, "positive definite")
x_b, mu_b, Sigma_bb = vector("x_b", K), vector("mu_b", K), matrix("Sigma_bb", K, K, "positive definite")
Sigma_ab = matrix("Sigma_ab", M, K)
Sigma_ba = define("Sigma_ba", Sigma_ab.T)

x = define("x", blocks(x_a, x_b), "2.65")
mu = define("mu", blocks(mu_a, mu_b), "2.66")
Sigma = define("Sigma", blocks([Sigma_aa, Sigma_ab], [Sigma_ba, Sigma_bb]), "2.67")
Lambda = define("Lambda", Sigma.I, "2.68")


def blocks_of(name: str, whole: Expr) -> list[Expr]:
    """Return the blocks aa, ab, ba and bb of a matrix, each under its name."""
    pick = {"a": blocks(identity(M), zeros(K, M)), "b": blocks(zeros(M, K), identity(K))}
    return [define(f"{name}_{row}{col}", pick[row].T * whole * pick[col]) for row in "ab" for col in "ab"]


Lambda_aa, Lambda_ab, Lambda_ba, Lambda_bb = blocks_of("Lambda", Lambda)
mu_given = define("mu_{a|b}", mu_a - Lambda_aa.I * Lambda_ab * (x_b - mu_b))
Sigma_given = define("Sigma_{a|b}", Lambda_aa.I)

# These are spelt out, so that a special case shows its own blocks.
_Sigma = blocks([Sigma_aa, Sigma_ab], [Sigma_ab.T, Sigma_bb])
is_covariance = inequality(_Sigma, ">", zeros(M + K, M + K))

conditional_mean = Result("2.81", mu_given, mu_a + Sigma_ab * Sigma_bb.I * (x_b - mu_b), given=is_covariance)
conditional_covariance = Result("2.82", Sigma_given, Sigma_aa - Sigma_ab * Sigma_bb.I * Sigma_ba, given=is_covariance)
conditional = Result(
    "2.82/a",
    normal(x.body, mu.body, _Sigma) / normal(x_b, mu_b, Sigma_bb),
    normal(x_a, conditional_mean.rhs, Sigma_aa - Sigma_ab * Sigma_bb.I * Sigma_ab.T),
    given=is_covariance,
)
