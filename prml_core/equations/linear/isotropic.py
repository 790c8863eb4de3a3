"""The posterior, the prediction and the equivalent kernel, under a prior with one precision α. PRML 3.3."""

from sympy import Symbol

from prml_core.equations.linear.bayesian import likelihood
from prml_core.equations.linear.symbols import I_M, M, Phi, beta, n, phi_n, t, w
from prml_core.symbolic import define, integral, inverse, normal, notation, vector, zeros

alpha = Symbol("alpha", positive=True)

prior = notation(r"p(\mathbf{w} \mid \alpha)", normal(w, zeros(M), inverse(alpha) * I_M), label="3.52")
posterior = notation(r"p(\mathbf{w} \mid \mathbf{t})", likelihood * prior / integral(likelihood * prior, w))

S_N = define("S_N", (alpha * I_M + beta * Phi.T * Phi).I, "3.54")
m_N = define("m_N", beta * S_N * Phi.T * t, "3.53")

phi = notation(r"\boldsymbol{\phi}(\mathbf{x})", vector("phi", M))
phi_prime = notation(r"\boldsymbol{\phi}(\mathbf{x}')", vector("phi'", M))

predictive_variance = notation(r"\sigma_N^2(\mathbf{x})", 1 / beta + phi.T * S_N * phi, label="3.59")
k = notation(r"k(\mathbf{x}, \mathbf{x}')", beta * phi.T * S_N * phi_prime, label="3.62")
k_n = notation(r"k(\mathbf{x}, \mathbf{x}_{#1})", beta * phi.T * S_N * phi_n, n, indices=(n,))
