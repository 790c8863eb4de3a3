"""Families, functions, moments, blocks and names, as PRML prints them."""

import pytest
from sympy import Symbol, symbols

from prml_core.symbolic import (
    blocks,
    define,
    entrywise,
    family,
    for_all,
    function,
    gradient,
    inequality,
    kernel,
    law,
    matrix,
    notation,
    ones,
    sigmoid,
    total,
    vector,
    zeros,
)
from prml_core.symbolic.printing import latex, latex_pieces, text
from prml_core.symbolic.printing.ambiguity import require_clear_names

N, D, K, i, j, k, m, n = symbols("N D K i j k m n", integer=True, positive=True)
x, Sigma, mu = family("x", N, D), family("Sigma", K, D, D, "positive definite"), family("mu", K, D)
phi, kern, A = function("phi", K), kernel("k"), matrix("A", D, D)
z, y, s = vector("z", D), vector("y", D), Symbol("s", real=True)
E, E_D = law(z, y), law(x, name="Dcal")
NAMES = {
    "x_a": r"\mathbf{x}_{a}",
    "Sigma_ab": r"\boldsymbol{\Sigma}_{ab}",
    "mu_ML": r"\boldsymbol{\mu}_{\mathrm{ML}}",
    "m_N": r"\mathbf{m}_{N}",
    "S_0": r"\mathbf{S}_{0}",
    "C_{N+1}": r"\mathbf{C}_{N+1}",
    "mu_{a|b}": r"\boldsymbol{\mu}_{a|b}",
    "x'": r"\mathbf{x}'",
    "tbar": r"\bar{\mathbf{t}}",
    "muhat_k": r"\hat{\boldsymbol{\mu}}_{k}",
    "Phidagger": r"\boldsymbol{\Phi}^{\dagger}",
    "wstar": r"\mathbf{w}^{*}",
    "Dcal": r"\mathcal{D}",
    "mu_k^old": r"\boldsymbol{\mu}_{k}^{\mathrm{old}}",
    "w^(tau+1)": r"\mathbf{w}^{(\tau+1)}",
}
LINES = {
    x[n].T: "x_nᵀ",
    Sigma[k].I: "Σ_k⁻¹",
    x[n][i]: "x_ni",
    x[n + 1][i]: "x_(n+1,i)",
    Sigma[k][i, j]: "(Σ_k)_ij",
    phi(x[n]).T: "φ(x_n)ᵀ",
    phi(x[n])[j] ** 2: "φ_j(x_n)²",
    kern(x[n], x[m]): "k(x_n, x_m)",
    E(z * z.T) - E(z) * E(z).T: "E[z zᵀ] - E[z] E[z]ᵀ",
    E.cov(z) + E.cov(z, y): "cov[z] + cov[z, y]",
    E_D.cov(x[n][i]): "var_D[x_ni]",
    blocks([A, z], [blocks([y.T]), s]).I: "[A z; [yᵀ] s]⁻¹",
    ones(1, D) * ones(D, N) * ones(N): "1_Dᵀ 1_(D × N) 1_N",
    entrywise(A.T, A * A) * z: "(Aᵀ ⊙ (A A)) z",
    inequality(A, ">", zeros(D, D)): "A ≻ 0",
    for_all(i, 1, D, inequality(z[i], ">=", 0)): "z_i ≥ 0 for i = 1, …, D",
    matrix("Phidagger", D, D).T: "(Φ†)ᵀ",
    family("mu^new", K, D)[k].T: "(μ^new_k)ᵀ",
    vector("wstar", D)[i] ** 2: "(w^*_i)²",
}


@pytest.mark.parametrize("name", NAMES)
def test_a_simple_name_prints_as_in_the_book(name):
    assert latex(vector(name, D)) == NAMES[name]


@pytest.mark.parametrize("line", LINES, ids=LINES.values())
def test_each_kind_of_line_as_text(line):
    assert text(line) == LINES[line]
    assert all(piece.count("{") == piece.count("}") for piece in latex_pieces(line))


def test_a_member_is_bold_and_its_entry_is_not():
    assert latex(x[n][i] * phi(x[n])[j] * x[n]) == r"x_{ni} \phi_{j}(\mathbf{x}_{n}) \mathbf{x}_{n}"
    assert latex(law(z, name="z")(z)) == r"\mathbb{E}_{\mathbf{z}}[\mathbf{z}]"


MISLEADING = {
    "a member and a vector": x[n] + vector("x_n", D),
    "the last member and a vector": total(n, 1, N, x[n]) + vector("x_N", D),
    "two families": x[n] + family("x", K, D)[k],
    "an entry and a member": family("z", D, 1)[i] + z[j],
    "an entry of a member and of a matrix": x[n][i] + matrix("x", N, D)[m, j],
    "a function and a factor": function("s")(z) + s * (s + 1),
    "a function and the sigmoid": function("sigma")(s) + sigmoid(2 * s),
    "a function and a notation": function("f")(z) + notation("f(#1)", s, z),
    "two laws": E(z) + law(z)(z),
    "a constant that looks random": E(notation(r"f(\mathbf{z})", s)),
    "a constant that looks like a draw": E_D(vector("x_m", D)),
    "a constant that another law averages": law(y, name="y")(law(z)(z.T * y)),
    "a law named after a constant": law(z, name="y")(z.T * y),
    "a name that hides the variable": E(define("z", y)),
    "a constant that looks like the member that varies": gradient(vector("mu_k", D).T * z, mu[j]),
    "a family that shows the index": total(n, 1, N, family("c_n", K, 1)[k]),
}
CLEAR = {
    "a test point beside the data": gradient(kern(vector("x", D), x[n]) + x[n].T * vector("x", D), vector("x", D)),
    "the next point": total(n, 1, N, kern(x[n], vector("x_{N+1}", D))),
    "a prior mean": gradient((mu[k] - vector("mu_0", D)).T * vector("mu", D), mu[k]),
    "an estimator": E_D(define("mu_ML", total(n, 1, N, x[n]) / N) - vector("x", D)),
    "a named moment": E_D(x[n] - notation(r"\mathbb{E}[\mathbf{x}_{#1}]", z, n)),
    "two named laws": law(y, name="y")(law(z, name="z")(z.T * y)),
}


@pytest.mark.parametrize("case", MISLEADING)
def test_a_line_that_would_mislead_is_refused(case):
    with pytest.raises(ValueError, match=r"both written|reads? as"):
        require_clear_names(MISLEADING[case])


@pytest.mark.parametrize("case", CLEAR)
def test_the_books_habits_are_allowed(case):
    require_clear_names(CLEAR[case])
