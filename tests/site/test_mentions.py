import pytest

from prml_core.site.mentions import link_mentions

PAGES = {
    "rvm/a": ["7.88", "7.88/a", "C.7", "ex7.12", "ex7.13", "ex7.12/1", "ex7.12/2"],
    "rvm/b": ["ex7.12/3"],
    "rvm/c": ["3.86/1"],
    "hmm/a": ["13.17/1", "13.17/2"],
}
LEDGER = [{"label": label, "page": page} for page, labels in PAGES.items() for label in labels]
LEDGER.append({"label": "ex7.13/3", "page": "rvm/c", "in_solution": True})


def linked(body, page="rvm/a"):
    return link_mentions(body, page, LEDGER, lambda entry, words: f"[{words} → {entry['label']}]")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("<p>By (7.88)–(C.7),</p>", "<p>By [(7.88) → 7.88]–[(C.7) → C.7],</p>"),
        ("(see (7.88a))", "(see [(7.88a) → 7.88/a])"),
        ("(Ex. 7.12.2), (13.17.2)", "[(Ex. 7.12.2) → ex7.12/2], [(13.17.2) → 13.17/2]"),
        ("exercises 7.12, 7.88 and 7.13.", "exercises [7.12 → ex7.12], 7.88 and [7.13 → ex7.13]."),
    ],
)
def test_a_known_number_is_linked(text, wanted):
    assert linked(text) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "(7.8), (7.12), (9), O(1) and f(x)(2)",
        '<img alt="(7.88)">',
        '<a href="x">the <em>rule (7.88)</em></a>',
        '<span class="math notranslate">\\(x^{(1)}\\)</span>',
        '<span class="prml-tag">(7.88)</span>',
        "<pre>\n(7.88)</pre><svg><text>(7.88)</text></svg><h2>(7.88)</h2><template><p>(1)</p></template>",
    ],
)
def test_anything_else_is_left_alone(text):
    assert linked(text) == text


@pytest.mark.parametrize(
    ("page", "number", "label"),
    [("hmm/a", 1, "13.17/1"), ("rvm/c", 1, "3.86/1"), ("rvm/b", 1, "ex7.12/1"), ("rvm/c", 3, "ex7.12/3")],
    ids=["its own", "its own, beside another", "the derivation that it continues", "its folder's, not a solution's"],
)
def test_a_part_is_the_nearest_of_its_number(page, number, label):
    assert linked(f"({number})", page) == f"[({number}) → {label}]"


def test_a_part_that_could_be_two_is_refused():
    with pytest.raises(ValueError, match=r"write \(Ex. 7.12.1\) or \(3.86.1\)"):
        linked("(1)", "rvm/d")
