"""The moments of two successive states, given all the data. PRML 13.3.2."""

from sympy import Expr

from prml_core.equations.lds import pairs
from prml_core.equations.lds.filtering import P, V_last
from prml_core.equations.lds.model import A, Gamma, z_last, z_n
from prml_core.symbolic import define, integral, notation

J = define("J_{n-1}", V_last * A.T * P.I)
W = define("W_{n-1}", (V_last.I + A.T * Gamma.I * A).I)
_smoothers = {pairs.J: J, pairs.W: W}

mu_hat_last, V_hat_last = pairs.mu_hat_last.xreplace(_smoothers), pairs.V_hat_last.xreplace(_smoothers)
covariance = pairs.cross_covariance.lhs.xreplace(_smoothers)
_both = pairs.backwards.xreplace(_smoothers) * pairs.gamma


def _average(body: Expr) -> Expr:
    return notation(r"\mathbb{E}[#1]", integral(integral(body * _both, z_last), z_n), body)


mean, last_mean = _average(z_n), _average(z_last)
square, last_square = _average(z_n * z_n.T), _average(z_last * z_last.T)
lagged, leading = _average(z_n * z_last.T), _average(z_last * z_n.T)
