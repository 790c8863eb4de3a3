import re

from prml_core.site import tables


def test_index_is_in_prmls_order_and_names_the_function_and_the_test(tmp_path):
    (tmp_path / "test_x.py").write_text('def test_rule():\n    """PRML (7.87)."""')
    labels = ["ex7.9", "13.2", "7.100", "7.87/a", "7.87", "E.4", "C.7", "B.41"]
    ledger = [{"label": label, "kind": "proved", "page": "a"} for label in labels]
    html = tables.equation_index(
        ledger, {"a": "<Title>"}, {"prml_core.linear.reestimate_alpha": "api.html#it"}, tmp_path
    )

    assert re.findall('data-cite="(.*?)"', html) == ["B.41", "C.7", "E.4", "7.87", "7.100", "13.2", "ex7.9"]
    headings = ["Appendix B", "Appendix C", "Appendix E", "Chapter 7", "Chapter 13", "Exercises"]
    assert re.findall("<h2 .*?>(.*?)</h2>", html) == headings
    assert "<Title>" not in html
    [row] = [row for row in html.split("<tr>") if '"7.87"' in row]
    assert '<a href="api.html#it"><code>linear.reestimate_alpha</code></a>' in row
    assert "test_<wbr>rule" in row
    assert "plots." not in row


def test_index_shows_an_equation_with_its_name_and_an_exercise_with_its_question(tmp_path):
    ledger = [
        {"label": "C.7", "name": "<Woodbury>", "statement": "<i>both sides</i>"},
        {"label": "ex7.9", "question": "Is ⟦a<b⟧ & why?"},
    ]
    html = tables.equation_index([x | {"kind": "proved", "page": "a"} for x in ledger], {"a": ""}, {}, tmp_path)
    assert "<strong>&lt;Woodbury&gt;</strong>" in html
    assert "<i>both sides</i>" in html
    assert r'Is <span class="math">\(a&lt;b\)</span> &amp; why?' in html
