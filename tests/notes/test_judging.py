"""What each step is called. Above all, no tick is false, and nobody is accused for want of context."""

import pytest

from prml_core.notes.documents import items
from prml_core.notes.judging import judge
from prml_core.notes.sections import named, sections
from prml_core.symbolic.printing.panel import phrase_text

LETTERS = "% let A : N x N\n% let B : N x N\n% let u : N\n% let v : N\n% let a : positive\n"


def findings(*formulae, before="", section=None):
    return list(judge(items(before + "\n\n".join(f"\\[ {formula} \\]" for formula in formulae)), section))


def statuses(*formulae, **options):
    return " ".join(finding.status for finding in findings(*formulae, **options))


def said(finding):
    return " ".join(map(phrase_text, finding.notes))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(AB)^T = B^T A^T", "proved"),
        ("AB = BA", "doubtful"),
        ("u v^T = v^T u", "doubtful"),
        (r"x^T A x = \mathrm{Tr}(A x x^T)", "proved"),
        (r"\sum_n (t_n - w^T \phi(x_n)) \phi(x_n) = \sum_n t_n \phi(x_n) - \sum_n \phi(x_n) \phi(x_n)^T w", "proved"),
        (r"\sum_{n=1}^N x_n = N x_n", "doubtful"),
        (r"\sum_{n=1}^N f(x_n) = N f(x_n)", "doubtful"),
        (r"\frac{d}{dx} A^{-1} = -A^{-1} \frac{dA}{dx} A^{-1}", "proved"),
        (r"\frac{d}{dx} A^{-1} = -A^{-2} \frac{dA}{dx}", "doubtful"),
        (r"\frac{d}{dx} \sum_i \ln c_i = \sum_i \frac{d}{dx} c_i", "doubtful"),
        (r"\frac{d}{dx} \sum_i c_i^2 = \sum_i 2 c_i \frac{d}{dx} c_i", "proved"),
        (r"\frac{\partial f(x)}{\partial x} = 0", "undecided"),
        (r"\frac{\partial x_j}{\partial x_i} = 0", "doubtful"),
        (r"\sum_z z_k = \sum_z z_k + 0", "undecided"),
        ("2 p(x, y) = 2 p(x | y) p(y)", "undecided"),
        (r"a + b \geq a", "doubtful"),
        (r"a + b^2 \geq a", "proved"),
        (r"a + b \approx a", "undecided"),
        (r"a \oplus b = c + 1", "unread"),
        ("M = 25", "given"),
    ],
)
def test_inference_may_prove_but_never_accuses(formula, expected):
    assert statuses(formula) == expected


def test_a_proof_says_what_was_guessed():
    assert "Read as any matrix: A and B." in said(*findings("(AB)^T = B^T A^T"))


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("u^T A v = v^T A u", r"% let \mathbf{A} : N x N, symmetric"),
        ("A u = a u", "stands alone"),
        ("(A + B) u = A u + B u = 0", "one side is 0"),
        ("2 u = u + u = A v", "on one side only"),
        ("2 u = u + u = C u", "% let C : "),
        (r"\frac{\partial}{\partial a} (a^2) a = 3 a^2", "Add brackets"),
        (r"2 u^T v = \sum_i u_i v_i + u_i v_i", "Add brackets"),
        (r"\nabla_u u^T v = v^T", "a gradient is a row"),
    ],
)
def test_a_doubt_says_what_would_settle_it(formula, advice):
    finding = findings(formula, before=LETTERS)[-1]
    assert finding.status == "doubtful"
    assert advice in said(finding)


def test_a_wrong_line_between_two_right_ones_is_one_finding():
    found = findings("(A + B)(A + B) = A^2 + 2AB + B^2 + B^2 = A^2 + AB + BA + B^2", before=LETTERS)
    assert [finding.status for finding in found] == ["wrong", "undecided"]


def test_a_shape_error_that_spreads_is_one_finding():
    assert statuses("2 A u = 2 u A = u A + u A", before=LETTERS) == "wrong undecided"


def test_a_slip_is_mended():
    [finding] = findings("(AB)^{-1} A = B", before=LETTERS)
    assert finding.status == "wrong"
    assert "inverse" in said(finding)


def test_an_index_that_changes_is_wrong():
    assert statuses("2 u_i = u_i + u_i = 2 u_j", before=LETTERS) == "proved wrong"


def test_equivalences_and_implications():
    assert statuses(r"A u = v \iff u = A^{-1} v \iff u^T = v^T A^{-1}", before=LETTERS) == "proved wrong"
    assert statuses(r"A u = v \iff u = A^{-1} v \iff u = A v", before=LETTERS) == "proved wrong"
    assert statuses(r"u = v \implies A u = A v", before=LETTERS) == "proved"
    assert statuses(r"A u = A v \implies u = -v", before=LETTERS) == "undecided"


def test_constants_and_proportions():
    square = r"\|u - v\|^2 = (u - v)^2 = u \cdot u - %s u^T v + \text{const}"
    assert statuses(square % 2, square % 3, before=LETTERS + "% const in u\n") == "proved proved proved wrong"
    assert "as functions of u." in said(findings(square % 2, before=LETTERS)[-1])
    assert "% const in" in said(findings(square % 3, before=LETTERS)[-1])
    density = r"p(w | \alpha) \propto \exp(-\frac{\alpha}{2} w^T w) \propto \exp(-\alpha w^T w)"
    assert statuses(density, section="3.5") == "proved doubtful"
    assert statuses(density, before="% const in w\n", section="3.5") == "proved wrong"


def test_the_section_is_recognised_from_a_number():
    slip = r"\Sigma^{-1} m = \beta \Sigma^{-1} \Sigma \Phi^T t = \Phi^T t"
    assert statuses(slip, before="By (7.82),") == statuses(slip, section="7.2") == "proved wrong"
    assert "wrong" not in statuses(slip)
    assert statuses(slip, before=r"By (7.82). \section{Next}") == "proved doubtful"


def test_the_classifier_has_its_own_sigma():
    assert statuses(r"\Sigma^{-1} - A = \Phi^T B \Phi", before="(7.113)") == "proved"
    assert (
        statuses(
            r"\frac{\partial \Sigma}{\partial \alpha_i} = -\Sigma \frac{\partial \Sigma}{\partial \alpha_i} \Sigma",
            section="7.2",
        )
        != "proved"
    )


def test_a_line_with_a_number_is_compared_with_the_books():
    assert statuses(r"m = \beta \Sigma \Phi^T t \tag{7.82}", r"m = \Sigma \Phi^T t \tag{7.82}") == "proved wrong"
    assert statuses(r"m = \Sigma \Phi^T t \quad(7.82)") == "wrong"
    update = r"\alpha_i^{\rm new} = \frac{\gamma_i}{%s} \tag{7.87}"
    assert statuses(update % "m_i^2", update % "m_i") == "proved wrong"
    woodbury = r"(A + B D^{-1} C)^{-1} = A^{-1} - A^{-1} B (D + C A^{-1} B)^{-1} C A^{-1} \tag{C.7}"
    assert statuses(woodbury, section="7.2") == "proved"


def test_a_general_identity_may_borrow_the_sections_letters():
    assert statuses("(AB)^T = B^T A^T", section="7.2") == "doubtful"


@pytest.mark.parametrize(
    "formula", [r"\pdv{\beta} (\beta \Sigma) = \Sigma", r"\pdv{\alpha_i} (\alpha_i m_i^2) = m_i^2 + 0 m_i"]
)
def test_a_forgotten_dependence_is_never_ticked(formula):
    assert statuses(formula, section="7.2") in ("wrong", "doubtful")


def test_a_constant_that_nobody_declared_is_constant_in_what_every_term_holds():
    evidence = r"\ln p(t | X, \alpha, \beta) = %s \frac12 \ln|C| - \frac12 t^T C^{-1} t + \text{const}"
    assert statuses(evidence % "-", evidence % "+", section="7.2") == "proved doubtful"


def test_an_update_is_compared_as_an_update():
    em = r"\alpha_j^{new} = \frac{1}{m_j^2 + \Sigma_{jj}} \tag{%s}"
    assert statuses(em % "9.67") == "proved"
    assert statuses(em % "7.87") == "wrong"
    assert (
        statuses(r"\alpha_i^{new} = \gamma_i / m_i^2 = (1 - \alpha_i \Sigma_{ii}) / m_i^2 \tag{7.87}")
        == "proved proved"
    )


def test_a_step_may_hold_only_at_a_value_that_the_prose_gives():
    step = r"\gamma(z_n) = p(z_n | X) = \alpha(z_n) / p(X)"
    assert statuses(step, before="For $n = N$,", section="13.2") == "given proved doubtful"


def test_a_name_with_arguments_that_do_not_fit_is_not_guessed():
    [finding] = findings(r"2 \gamma(z_n) = 2 \sum_{z_{n-2}} \xi(z_{n-2}, z_n)", section="13.2")
    assert finding.status == "undecided"
    assert "arguments like those of ξ(z_(n-1), z_n)" in said(finding)


def test_a_lone_recursion_with_a_slip_is_not_taken_on_trust():
    slip = r"\alpha(z_n) = p(x_n | z_n) \sum_{z_{n-1}} \alpha(z_{n-1}) p(z_{n-1} | z_n)"
    [finding] = findings(slip, section="13.2")
    assert finding.status == "doubtful"
    assert "proved after mending" in said(finding)


def test_a_students_own_meaning_wins_if_declared_and_casts_doubt_if_not():
    own, use = r"A %s \Phi^T \Phi", r"2A = A + A = 2 \Phi^T \Phi"
    assert statuses(own % ":=", use, section="7.2") == "given proved proved"
    assert statuses(own % "=", use, section="7.2") == "doubtful proved doubtful"


def test_a_definition_with_an_index_holds_at_others():
    assert statuses("g_i := a u_i", r"\sum_j g_j v_j = a u^T v", before=LETTERS) == "given proved"


def test_a_step_may_rest_on_an_earlier_condition():
    step = r"(\alpha m_N^T m_N + t^T t) \cdot 2 = 2 \alpha m_N^T m_N + 2 t^T t = 2 \gamma + 2 t^T t"
    assert statuses(step, section="3.5") == "proved wrong"
    assert statuses(r"\alpha m_N^T m_N = \gamma", step, section="3.5") == "doubtful proved proved"
    assert "from the equation on line 1." in said(findings(r"\alpha m_N^T m_N = \gamma", step, section="3.5")[-1])
    other_size = r"\mathrm{Tr}(A A^{-1}) = \mathrm{Tr}(I_M) = \mathrm{Tr}(I_N)"
    assert statuses(r"\alpha m_N^T m_N = \gamma", other_size, section="3.5") == "doubtful proved wrong"


def test_nothing_is_wrong_after_a_hypothesis_that_cannot_be_used():
    step = "2 A = A + A = 2 A^2"
    assert statuses(step, before=LETTERS + "% given A is idempotent\n") == "unread proved doubtful"
    assert statuses(step, before=LETTERS + "% given A^2 = A\n") == "proved proved"
    assert statuses(step, before=LETTERS + "% given A^2 = A\n% given nothing\n") == "proved wrong"


@pytest.mark.parametrize(
    ("declaration", "words"),
    [
        ("A : N x M, symmetric", "must be square"),
        ("A : symmetric", "needs one"),
        ("A : rather large", "write a shape"),
        ("A", "write % let"),
        ("A + B : N", "only a name"),
        ("x : D, for n = 1..N", "its index for a subscript"),
        ("x_n : D, for n = 0..N", "count from 1"),
        ("x : D, mean m", "both a mean and a covariance"),
        ("x : D, mean m, covariance I", "declare m first"),
    ],
)
def test_a_bad_declaration_is_reported(declaration, words):
    [finding] = findings(before=f"% let {declaration}\n")
    assert finding.status == "unread"
    assert words in said(finding)


@pytest.mark.parametrize(
    ("before", "right", "slip"),
    [
        ("S^{-1} = A + B", "S (A + B) u = u", "S (A + B)^{-1} u = u"),
        (r"f(w) = w^T A w", "f(u) + f(u) = 2 u^T A u", "f(u) + f(u) = 2 w^T A w"),
        (r"y(x) = \sum_i c_i x_i", "2 y(x) = y(x) + y(x)", "2 y(x) = y(x) + y(z)"),
        (
            r"p(t | w) = \mathcal{N}(t | w, 1)",
            r"2 \ln p(t | w) = -(t - w)^2 - \ln 2\pi",
            r"2 \ln p(w | t) = -(t - w)^2",
        ),
        ("", r"\sum_n t_n \bm\phi(x_n) = \bm\Phi^T \bm{t}", r"\sum_n t_n^2 \bm\phi(x_n) = \bm\Phi^T \bm{t}"),
        ("", r"\sum_j a_{ij} x_j = (\bm{A}\bm{x})_i", r"\sum_j a_{ji} x_j = (\bm{A}\bm{x})_i"),
        ("", r"\sum_k \mathrm{Tr}(\bm{A}_k) = \mathrm{Tr}(\sum_k \bm{A}_k^T)", r"\sum_k \bm{A}_k = \sum_k \bm{A}_k^T"),
        ("", r"E[(x - c)^2] = E[x^2] - 2 c E[x] + c^2", r"E[x y] = E[x] E[y]"),
        ("", r"\mathrm{var}[x] = E[x^2] - E[x]^2", "E[x^2] = x^2"),
        ("", r"\ln|2 \bm{A}| = M \ln 2 + \ln|\bm{A}|", r"\ln|2 \bm{A}| = 2 M \ln 2 + \ln|\bm{A}|"),
        ("", r"2 \int f(x) g(x) dx = \int 2 g(x) f(x) dx", r"\int f(x) \sqrt{x^2} dx = \int f(x) x dx"),
        ("", r"2 \int f(x) dx = \int (f(x) + f(x)) dx", r"x \int f(x) dx = \int x f(x) dx"),
        (r"X^T (X w - y) = 0", "X^T X w = X^T y", "X^T X w = -X^T y"),
        (
            "",
            r"\ln \mathcal{N}(\bm{w} | \bm{m}, \bm{S}) = \bm{w}^T \bm{S}^{-1} (\bm{m} - \bm{w} / 2) + \text{const}",
            r"\ln \mathcal{N}(\bm{w} | \bm{m}, \bm{S}) = \bm{w}^T \bm{S}^{-1} (\bm{m} - \bm{w}) + \text{const}",
        ),
    ],
)
def test_what_is_inferred_proves_a_step_but_not_its_slip(before, right, slip):
    assert findings(before, right)[-1].status == "proved"
    assert findings(before, slip)[-1].status not in ("proved", "wrong")


def test_variables_with_moments_of_their_own_are_not_taken_for_independent():
    own = "% let x : mean 0, variance 1\n% let y : mean 1, variance 2\n"
    assert statuses("2 E[y^2] = 6 E[x^2]", "2 E[x y] = 2 E[x]", before=own) == "proved undecided"


def test_a_hypothesis_holds_over_the_range_that_it_names():
    own = "% let c_n : real, for n = 1..N\n% given c_n = 1, for n = 2..N\n"
    assert statuses(r"1 + \sum_{n=2}^N c_n = N", r"2 \sum_n c_n = 2 N", before=own) == "proved doubtful"


def test_what_lies_beside_a_family_is_no_member_of_it():
    own = "% let x_n : D, for n = 1..N\n"
    assert statuses("2 x_0 + x_{N+1} = x_{N+1} + 2 x_0", before=own) == "proved"


def test_sections_are_discovered():
    assert {x.number[:2] for x in sections() if x.number} >= {(3, 5), (7, 2), (13, 2)}
    assert named("7") == named("7.2")
    with pytest.raises(ValueError, match=r"no symbols for section 99; it has those of .*3\.5, .*13\.2"):
        named("99")


def test_a_transpose_may_follow_a_label():
    own = "% let w^{(\\tau)} : N\n% let u : N\n"
    assert statuses(r"w^{(\tau)T} u = u^T w^{(\tau)} = 2 w^{(\tau)\top} u", before=own) == "proved wrong"


def test_a_counter_example_shows_no_size_that_nobody_named():
    [finding] = findings(r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}")
    assert "Refuted" in said(finding)
    assert "d_" not in said(finding)


def test_a_name_may_hide_an_index_until_that_is_summed():
    own = "% let w : N\n% let c := w_i\n"
    assert statuses("2 c = 2 w_i", r"\sum_{i=1}^N c = N c", before=own) == "proved undecided"


def test_an_index_that_picks_from_nothing_runs_to_its_capital():
    assert statuses(r"\sum_n a = N a", before=LETTERS) == "proved"


def test_an_entry_of_a_member_may_have_two_indices():
    own = "% let \\mu_k : D x M, for k = 1..K\n"
    step = r"\mathrm{Tr}(\mu_k^T \mu_k) = \sum_i \sum_j \mu_{kij}^2"
    assert statuses(step, before=own) == "proved"


def test_a_range_in_the_text_is_a_condition():
    assert [x.status for x in judge(items(r"Let $0 \le x \le 1$."))] == ["given", "given"]


def test_a_tiny_number_in_a_counter_example_is_typeset():
    [finding] = findings(r"\exp(-30 - a) = 2 \exp(-30 - a)", before=LETTERS)
    assert "× 10^(-" in said(finding)
