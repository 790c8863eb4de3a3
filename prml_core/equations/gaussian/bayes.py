"""Bayes' theorem for the linear-Gaussian model. PRML 2.3.3. `Result.at` fills in x, y, mu, Lambda, A, b and L."""

from sympy import symbols

from prml_core.symbolic import Result, blocks, define, integral, matrix, normal, notation, vector

M, D = symbols("M D", integer=True, positive=True)

x, mu, Lambda = vector("x", M), vector("mu", M), matrix("Lambda", M, M, "positive definite")
y, A, b, L = vector("y", D), matrix("A", D, M), vector("b", D), matrix("L", D, D, "positive definite")

prior = notation(r"p(\mathbf{x})", normal(x, mu, Lambda.I), label="2.99")
likelihood = notation(r"p(\mathbf{y} \mid \mathbf{x})", normal(y, A * x + b, L.I), label="2.100")

z = define("z", blocks(x, y), "2.101")
R = define("R", blocks([Lambda + A.T * L * A, -A.T * L], [-L * A, L]))
Sigma = define("Sigma", (Lambda + A.T * L * A).I)

# The results spell out their densities, so that a special case shows its own.
_joint = likelihood.body * prior.body
_mean = Sigma * (A.T * L * (y - b) + Lambda * mu)

joint = Result(
    "2.108/a",
    _joint,
    normal(
        z.body,
        blocks(mu, A * mu + b),
        blocks([Lambda.I, Lambda.I * A.T], [A * Lambda.I, L.I + A * Lambda.I * A.T]),
    ),
)
marginal = Result("2.115", integral(_joint, x), normal(y, A * mu + b, L.I + A * Lambda.I * A.T))
posterior = Result("2.116", _joint / integral(_joint, x), normal(x, _mean, Sigma))
factorised = Result("2.116/a", _joint, posterior.rhs * marginal.rhs)
posterior_covariance = Result(
    "2.117",
    notation(r"\operatorname{cov}[#1 \mid #2]", integral((x - _mean) * (x - _mean).T * posterior.lhs, x), x, y),
    Sigma.body,
)
