"""The Gaussian of `partitioned`, given instead by the blocks of its precision, from which those of Σ follow."""

from sympy import Rational, pi

from prml_core.equations.gaussian.partitioned import K, M, blocks_of, mu, mu_a, mu_b, x, x_a, x_b
from prml_core.symbolic import Result, blocks, define, det, exp, inequality, integral, matrix, notation, power, zeros

half = Rational(1, 2)

Lambda_aa, Lambda_bb = matrix("Lambda_aa", M, M, "positive definite"), matrix("Lambda_bb", K, K, "positive definite")
Lambda_ab = matrix("Lambda_ab", M, K)
Lambda_ba = define("Lambda_ba", Lambda_ab.T)
Lambda = define("Lambda", blocks([Lambda_aa, Lambda_ab], [Lambda_ba, Lambda_bb]), "2.69")
is_precision = inequality(Lambda, ">", zeros(M + K, M + K))
Sigma_aa, Sigma_ab, Sigma_ba, Sigma_bb = blocks_of("Sigma", Lambda.I)

f = define("f", -half * (x - mu).T * Lambda * (x - mu))
Z = define("Z", power(2 * pi, (M + K) / 2) * power(det(Lambda), -half))
joint = notation(r"p(\mathbf{x}_a, \mathbf{x}_b)", exp(f) / Z)
conditional = notation(r"p(\mathbf{x}_a \mid \mathbf{x}_b)", joint / integral(joint, x_a))
mean_given = notation(r"\mathbb{E}[\mathbf{x}_a \mid \mathbf{x}_b]", integral(x_a * conditional, x_a))

_a, _b = x_a - mu_a, x_b - mu_b
four_terms = Result(
    "2.70",
    f,
    -half * _a.T * Lambda_aa * _a
    - half * _a.T * Lambda_ab * _b
    - half * _b.T * Lambda_ba * _a
    - half * _b.T * Lambda_bb * _b,
)
conditional_mean = Result("2.75", mean_given, mu_a - Lambda_aa.I * Lambda_ab * _b, given=is_precision)
