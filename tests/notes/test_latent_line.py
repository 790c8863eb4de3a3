"""A student's notes on mixtures, Markov chains and Kalman filters, with no declaration but the section."""

import re
from pathlib import Path

import pytest

from prml_core.notes.documents import items
from prml_core.notes.judging import judge
from tests.notes.test_judging import findings, said, statuses

CHOICE = re.compile("«(.*?)¦(.*?)»")
SECTIONS = ["9", "13.1", "13.3"]


def notes(section):
    return (Path(__file__).parent / "latent" / f"{section}.tex").read_text(encoding="utf-8")


@pytest.mark.parametrize("section", SECTIONS)
def test_every_true_step_is_proved(section):
    found = list(judge(items(CHOICE.sub(r" \1 ", notes(section))), section))
    assert len(found) > 7
    assert [(x.line, said(x)) for x in found if x.status != "proved"] == []


@pytest.mark.parametrize("section", SECTIONS)
def test_every_planted_slip_is_refuted(section, monkeypatch):
    monkeypatch.setattr("prml_core.notes.judging.REMEMBERED_CONDITIONS", 0)  # no slip is built on another
    monkeypatch.setattr("prml_core.notes.statuses.repair", lambda *_: None)  # the search takes most of the time
    text = notes(section)
    refuted = {x.line for x in judge(items(CHOICE.sub(r" \2 ", text)), section) if "Refuted" in said(x)}
    slips = [n for n, line in enumerate(text.split("\n"), 1) if n > 1 and CHOICE.search(line)]
    assert len(slips) > 6
    assert [n for n in slips if refuted.isdisjoint({n - 1, n})] == []  # the sign may be on the row before


@pytest.mark.parametrize(
    ("section", "formula", "repair"),
    [
        ("13.3", r"J_n P_n = V_n A", "a lost transpose"),
        ("13.3", r"K_{n+1} \Sigma = (I + K_{n+1} C) P_n C^T", "a wrong sign"),
        ("9", r"\frac{\partial Q}{\partial \pi_k} = N_k \pi_k", "a lost inverse"),
    ],
)
def test_a_slip_is_wrong_and_mended(section, formula, repair):
    [finding] = findings(formula, section=section)
    assert (finding.status, repair in said(finding)) == ("wrong", True), said(finding)


@pytest.mark.parametrize(
    "formula",
    [
        r"p(z_{n-1} | z_n) = \mathcal{N}(z_{n-1} | A z_n, \Gamma)",
        r"p(z_n) = \mathcal{N}(z_n | \mu_0, P_0)",
        r"\gamma(z_{n-1}) = \mathcal{N}(z_{n-1} | \hat\mu_n, \hat{V}_n)",
        r"\mathrm{cov}[z_n, z_{n-1}] = J_{n-1} \hat{V}_n",
        r"\mathbb{E}[\mu_{n-1}] = \hat\mu_n",
        r"K_{n+1} = P_{n-1} C^T (C P_{n-1} C^T + \Sigma)^{-1}",
    ],
)
def test_a_name_at_one_time_is_not_that_at_another(formula):
    assert statuses(formula, section="13.3") != "proved"


def test_the_writers_own_names_are_not_moved_in_time():
    gain = r"K_{n+1} = P_n C^T S^{-1}"
    assert statuses(r"S := C P_{n-1} C^T + \Sigma", gain, section="13.3").split()[-1] != "proved"


@pytest.mark.parametrize(
    ("before", "formula"),
    [
        ("% let x : D\n", r"p(x) = \sum_k \pi_k \mathcal{N}(x | \mu_k, \Sigma_k) \cdot 1 + 0 \cdot \gamma(z_k)"),
        ("", r"p(x) = p(x_n)"),
        ("", r"\mathbb{E}_q[z_{nk}] = \gamma(z_{nk})"),
        ("", r"\ln p(X | \theta) > \mathcal{L}(q, \theta)"),
        ("", r"\ln p(X | \theta^{\mathrm{old}}) \geq \mathcal{L}(q, \theta)"),
    ],
)
def test_what_only_looks_like_the_books_is_not_proved(before, formula):
    assert statuses(formula, before=before, section="9") != "proved"


def test_a_proof_about_a_markov_chain_names_its_order():
    [finding] = findings(r"p(x_n | x_1, \ldots, x_{n-1}) = p(x_n | x_{n-1})", section="13.1")
    assert "a Markov chain of order 1" in said(finding)


def test_notes_that_cite_nothing_are_known_by_their_notation_and_never_accused():
    likelihood = r"\ln p(X | \pi, \mu, \Sigma) = \sum_n \ln \sum_k \pi_k \mathcal{N}(x_n | \mu_k, \Sigma_k)"
    found = findings(likelihood, r"\sum_k \gamma(z_{nk}) = 1", r"2 \sum_k \gamma(z_{nk}) = 2 = 3 - \sum_k N_k")
    assert [x.status for x in found] == ["proved", "proved", "proved", "doubtful"]
    assert "section 9.2, which yours resemble" in said(found[1])


@pytest.mark.parametrize(
    ("section", "formula", "condition"),
    [
        ("9.2", r"\sum_k N_k + \lambda \sum_k \pi_k = N + \lambda", "π_k = 1"),
        ("9.3.3", r"\sum_n \gamma(z_{nk}) x_{ni}^2 = \sum_n \gamma(z_{nk}) x_{ni}", "x_ni² = x_ni"),
        ("9.3.3", r"\mu_{ki}^2 \le \mu_{ki}", "μ_ki < 1"),
    ],
)
def test_a_step_may_use_the_constraints_of_the_model(section, formula, condition):
    [finding] = findings(formula, section=section)
    assert (finding.status, condition in said(finding)) == ("proved", True), said(finding)


def test_a_constraint_holds_only_in_its_model_and_not_under_a_derivative():
    assert statuses("x_{ni}^2 = x_{ni}", section="9.2") == "wrong"
    assert statuses(r"\sum_n \gamma(z_{nk}) x_{ni}^2 = \sum_n \gamma(z_{nk}) x_{ni}", section="9.3") == "doubtful"
    assert statuses(r"\frac{\partial}{\partial \pi_k} \sum_j \pi_j = 0", section="9.2") != "proved"


def test_a_step_after_the_e_step_is_not_accused():
    posterior = r"p(Z | X, \theta^{old})"
    lifted = rf"\sum_Z {posterior} \ln p(X, Z | \theta) - \sum_Z {posterior} \ln {posterior}"
    right, wrong = (findings(rf"2 \mathcal{{L}}(q, \theta) = {c} ({lifted})", section="9.4")[0] for c in ("2", "-2"))
    assert (right.status, "It holds if q(Z) = p(Z | X, θ^old)" in said(right)) == ("doubtful", True), said(right)
    assert "Refuted" in said(wrong)
    assert "It holds" not in said(wrong)


def test_a_wrong_moment_is_compared_with_the_books():
    [finding] = findings(r"\mathbb{E}[z_n z_{n-1}^T] = J_{n-1} \hat V_n + \hat\mu_n \hat\mu_{n-1}^T", section="13.3")
    assert "It is not what this name means here" in said(finding)


def test_a_tick_says_so_if_it_holds_the_responsibilities_still():
    [finding] = findings(r"\frac{\partial}{\partial \mu_k} \gamma(z_{nk}) = 0", section="9")
    assert "θ^old" in said(finding)


def test_the_writers_definition_is_never_replaced_by_the_books():
    own = r"\gamma(z_{nk}) = \pi_k \mathcal{N}(x_n | \mu_k, \Sigma_k)"
    *_, direct, built_on = findings(own, r"p(z_{nk} = 1) = \pi_k", r"\sum_k \gamma(z_{nk}) = 1", r"\sum_k N_k = N")
    assert direct.status != "proved"
    assert "does not use your definitions" in said(built_on)


def test_a_wrong_rearrangement_is_refuted_beside_a_constraint():
    assert statuses(r"\frac{N_k}{\pi_k} - N = 0 \iff \pi_k = \frac{N}{N_k}", section="9.2") == "wrong"
