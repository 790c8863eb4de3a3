"""The posterior over the weights, under any Gaussian prior. PRML 3.3.1."""

from prml_core.equations.linear.symbols import I_N, M, Phi, beta, n, phi_n, t, w
from prml_core.symbolic import Result, define, integral, inverse, matrix, normal, notation, vector

m_0, S_0 = vector("m_0", M), matrix("S_0", M, M, "positive definite")

prior = notation(r"p(\mathbf{w})", normal(w, m_0, S_0), label="3.48")
likelihood = notation(r"p(\mathbf{t} \mid \mathbf{w})", normal(t, Phi * w, inverse(beta) * I_N))
posterior = notation(r"p(\mathbf{w} \mid \mathbf{t})", likelihood * prior / integral(likelihood * prior, w))
likelihood_n = notation(r"p(t_{#1} \mid \mathbf{w})", normal(t[n], w.T * phi_n, inverse(beta)), n, indices=(n,))

S_N = define("S_N", (S_0.I + beta * Phi.T * Phi).I, "3.51")
m_N = define("m_N", S_N * (S_0.I * m_0 + beta * Phi.T * t), "3.50")

gaussian_posterior = Result("3.49", posterior, normal(w, m_N, S_N))
