"""Results from all over PRML, in the LaTeX that a student would write. Each is proved, and a slip in it is refuted."""

import re

import pytest

from prml_core.notes import check_notes

MIXTURE = r"""
% let \mathbf{x}_n : D, for n = 1..N
% let \boldsymbol{\mu}_k : D, for k = 1..K
% let \boldsymbol{\Sigma}_k : D x D, positive definite, for k = 1..K
% let \pi_k : positive, for k = 1..K
% let \gamma_{nk} : positive, for n = 1..N, k = 1..K
% let N_k := \sum_n \gamma_{nk}
% let Q := \sum_n \sum_k \gamma_{nk} \{\ln\pi_k + \ln\mathcal{N}(\mathbf{x}_n | \boldsymbol\mu_k, \boldsymbol\Sigma_k)\}
"""
# In each, «right¦slip» marks where the slip goes.
RESULTS = {
    "2.70": r"""
% let \bm{x}_a : M
% let \bm{\mu}_a : M
% let \bm{x}_b : L
% let \bm{\mu}_b : L
% let \bm{\Lambda}_{aa} : M x M, symmetric
% let \bm{\Lambda}_{ab} : M x L
% let \bm{\Lambda}_{bb} : L x L, symmetric
% let \bm{\Lambda}_{ba} := \bm{\Lambda}_{ab}^T
% let \bm{x} := \begin{pmatrix} \bm{x}_a \\ \bm{x}_b \end{pmatrix}
% let \bm{\mu} := \begin{pmatrix} \bm{\mu}_a \\ \bm{\mu}_b \end{pmatrix}
% let \bm\Lambda := \begin{pmatrix}\bm\Lambda_{aa} & \bm\Lambda_{ab} \\ \bm\Lambda_{ba} & \bm\Lambda_{bb}\end{pmatrix}
\[ -\frac12 (\bm{x} - \bm\mu)^T \bm\Lambda (\bm{x} - \bm\mu)
 = -\frac12 (\bm{x}_a - \bm\mu_a)^T \bm\Lambda_{aa} (\bm{x}_a - \bm\mu_a)
   «-¦+» \frac12 (\bm{x}_a - \bm\mu_a)^T \bm\Lambda_{ab} (\bm{x}_b - \bm\mu_b)
   - \frac12 (\bm{x}_b - \bm\mu_b)^T \bm\Lambda_{ba} (\bm{x}_a - \bm\mu_a)
   - \frac12 (\bm{x}_b - \bm\mu_b)^T \bm\Lambda_{bb} (\bm{x}_b - \bm\mu_b) \]""",
    "2.76": r"""
% let A : N x N
% let B : N x L
% let C : L x N
% let D : L x L
% let M := (A - B D^{-1} C)^{-1}
\[ \begin{bmatrix} A & B \\ C & D \end{bmatrix}
   \begin{bmatrix} M & -MBD^{-1} \\ -D^{-1}CM & D^{-1} «+¦-» D^{-1}CMBD^{-1} \end{bmatrix}
 = \left[\begin{array}{c|c} I & 0 \\ \hline 0 & I \end{array}\right] \]""",
    "2.105": r"""
% let \bm\Lambda : M x M, positive definite
% let \bm{L} : D x D, positive definite
% let \bm{A} : D x M
\[ \begin{pmatrix} \bm\Lambda + \bm{A}^T\bm{L}\bm{A} & -\bm{A}^T\bm{L} \\ -\bm{L}\bm{A} & \bm{L} \end{pmatrix}^{-1}
 = \begin{pmatrix} \bm\Lambda^{-1} & \bm\Lambda^{-1}\bm{A}^T \\
   \bm{A}\bm\Lambda^{-1} & \bm{L}^{-1} + \bm{A}«\bm\Lambda^{-1}¦\bm\Lambda»\bm{A}^T \end{pmatrix} \]""",
    "2.124": r"""
% let \bm\mu : D
% let \bm\Sigma : D x D, positive definite
% let \bm{x}_n : D, independent, mean \bm\mu, covariance \bm\Sigma, for n = 1..N
% let \bm\mu_{ML} := \frac1N \sum_{n=1}^N \bm{x}_n
% let \bm\Sigma_{ML} := \frac1N \sum_{n=1}^N (\bm{x}_n - \bm\mu_{ML})(\bm{x}_n - \bm\mu_{ML})^T
\[ \mathbb{E}[\bm\Sigma_{ML}] = \frac{N «-¦+» 1}{N} \bm\Sigma \]""",
    "3.64": r"""
% let \bm{x} : D
% let \bm{x}_n : D, for n = 1..N
% let \bm\phi(\bm{x}) : M
% let \bm{c} : M
% let \alpha : real
% let \beta : positive
% let \bm{S}_N := (\alpha\bm{I} + \beta \sum_n \bm\phi(\bm{x}_n)\bm\phi(\bm{x}_n)^T)^{-1}
% let k(\bm{x}, \bm{x}_n) := \beta \bm\phi(\bm{x})^T \bm{S}_N \bm\phi(\bm{x}_n)
% given \alpha = 0
% given \bm\phi(\bm{x}_n)^T \bm{c} = 1, \bm\phi(\bm{x})^T \bm{c} = 1
\[ \sum_{n=1}^N k(\bm{x}, \bm{x}_n) = «1¦N» \]""",
    "6.66": r"""
% let \bm{C}_N : N x N, positive definite
% let \bm{k} : N
% let \bm{t} : N
% let c : positive
% let \bm{C}_{N+1} := \begin{pmatrix} \bm{C}_N & \bm{k} \\ \bm{k}^T & c \end{pmatrix}
% let \bm{u} := \begin{pmatrix} \bm{0}_N \\ 1 \end{pmatrix}
\[ -\frac{\bm{u}^T \bm{C}_{N+1}^{-1} \begin{pmatrix} \bm{t} \\ 0 \end{pmatrix}}{\bm{u}^T \bm{C}_{N+1}^{-1} \bm{u}}
 = \bm{k}^T «\bm{C}_N^{-1}¦\bm{C}_N» \bm{t} \]""",
    "9.17": MIXTURE
    + r"""\[ \frac{\partial Q}{\partial \boldsymbol\mu_k} = 0
 \iff \boldsymbol\mu_k = \frac{1}{«N_k¦N»} \sum_{n=1}^N \gamma_{nk} \mathbf{x}_n \]""",
    "9.19": MIXTURE
    + r"""\[ \frac{\partial Q}{\partial \boldsymbol\Sigma_k} = 0 \iff \boldsymbol\Sigma_k
 = \frac{«1¦2»}{N_k} \sum_n \gamma_{nk} (\mathbf{x}_n - \boldsymbol\mu_k)(\mathbf{x}_n - \boldsymbol\mu_k)^T \]""",
    "9.22": MIXTURE
    + r"""% let \lambda : real
% given \lambda = -N
\[ \frac{\partial}{\partial \pi_k} \Big[ Q + \lambda \big(\sum_j \pi_j - 1\big) \Big] = 0
 \iff \pi_k = «\frac{N_k}{N}¦\frac{N}{N_k}» \]""",
    "13.113": r"""
% let \bm{z}_n : D, random, for n = 1..N
% let \bm{A} : D x D
% let \bm\Gamma : D x D, positive definite
\[ \nabla_{\bm{A}} \mathbb{E}\Big[ -\frac12 \sum_{n=2}^N
     (\bm{z}_n - \bm{A}\bm{z}_{n-1})^T \bm\Gamma^{-1} (\bm{z}_n - \bm{A}\bm{z}_{n-1}) \Big] = 0
 \iff \bm{A} = \Big(\sum_{n=2}^N \mathbb{E}[«\bm{z}_n \bm{z}_{n-1}^T¦\bm{z}_{n-1} \bm{z}_n^T»]\Big)
     \Big(\sum_{n=2}^N \mathbb{E}[\bm{z}_{n-1} \bm{z}_{n-1}^T]\Big)^{-1} \]""",
    "4.109": r"""
% let \bm{w}_k : M, for k = 1..K
% let \bm\phi_n : M, for n = 1..N
% let t_{nk} : real, for n = 1..N, k = 1..K
% let y_{nk} := \frac{\exp(\bm{w}_k^T \bm\phi_n)}{\sum_j \exp(\bm{w}_j^T \bm\phi_n)}
% given \sum_k t_{nk} = 1
\[ \nabla_{\bm{w}_j} \Big(-\sum_n \sum_k t_{nk} \ln y_{nk}\Big) = \sum_n (y_{nj} «-¦+» t_{nj}) \bm\phi_n \]""",
    "7.10": r"""
% let \bm{w} : M
% let b : real
% let a_n : real, for n = 1..N
% let t_n : real, for n = 1..N
% let \bm\phi_n : M, for n = 1..N
% given \bm{w} = \sum_n a_n t_n \bm\phi_n
% given \sum_n a_n t_n = 0
\[ \frac12 \|\bm{w}\|^2 - \sum_n a_n \{t_n (\bm{w}^T \bm\phi_n + b) - 1\}
 = \sum_n a_n «-¦+» \frac12 \sum_n \sum_m a_n a_m t_n t_m \bm\phi_n^T \bm\phi_m \]""",
    "12.6": r"""
% let \bm{S} : D x D, symmetric
% let \bm{u} : D
% let \lambda : real
% given \bm{S}\bm{u} = \lambda\bm{u}
% given \bm{u}^T\bm{u} = 1
\[ \bm{u}^T \bm{S} \bm{u} = \lambda«¦^2» \]""",
    "centring": r"""
% let \bm{x} : N
% let \bm{H} := \bm{I}_N - \frac1N \bm{1}\bm{1}^T
\[ \bm{x}^T \bm{H}\bm{H} \bm{x} = \bm{x}^T\bm{x} «-¦+» \frac{(\bm{1}^T \bm{x})^2}{\bm{1}^T\bm{1}} \]""",
    "entrywise": r"""
% let A : N x M
% let B : N x M
\[ \mathbf{1}^T (A \odot B) \mathbf{1} = «¦2» \mathrm{Tr}(A^T B) \]""",
    "covariance": r"""
% let x : D, random
% let A : D x D
\[ \mathrm{Cov}(Ax) = A \left(E[x x^T] - E[x] E[x]^T\right) A«^T¦» \]""",
    "variance": r"""
% let y : random
% let c : real
\[ \mathbb{E}\{(y - c)^2\} = \mathrm{var}[y] «+¦-» (\mathbb{E}[y] - c)^2 \]""",
    "kernel": r"""
% let k(x, x') : kernel
% let \bm{x}_n : D, for n = 1..N
\[ k(\bm{x}_n, \bm{x}_m) + k(\bm{x}_m, \bm{x}_n) = 2 k(\bm{x}_n, \bm{x}_«m¦n») \]""",
    "entries": r"""
% let \bm\phi(x) : M
% let \bm{x}_n : M, for n = 1..N
\[ \bm{x}_n^T \bm\phi(\bm{x}_m) = \sum_j x_{«n¦m»j} \phi_j(\bm{x}_m) \]""",
    "1-of-K": r"""
% let \bm{z} : K, 1-of-K
% let \pi_k : simplex, for k = 1..K
\[ 2 \sum_k (z_k + \pi_k) = «4¦2» \]""",
    "definite": r"""
% let \bm\Phi : N x M
% let \alpha : positive
\[ \alpha \bm{I} «+¦-» \bm\Phi^T \bm\Phi \succ 0 \]""",
    "an inequality": r"""
% let a : real
% let b : real
% given 0 < a \leq b
\[ 2 a «\leq¦\geq» a + b \]""",
}
CHOICE = re.compile("«(.*?)¦(.*?)»")


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_proved(name):
    steps = check_notes(CHOICE.sub(r"\1", RESULTS[name])).steps
    assert [step.status for step in steps] == ["proved"], [step.message for step in steps]


@pytest.mark.parametrize("name", RESULTS)
def test_a_slip_in_it_is_refuted(name):
    [step] = check_notes(CHOICE.sub(r"\2", RESULTS[name])).steps
    assert step.status in ("wrong", "doubtful"), step.message
    assert "Refuted" in step.message
    assert "guessed" not in step.message
