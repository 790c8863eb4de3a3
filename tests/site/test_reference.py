import prml_core.rvm
from prml_core.site import api, tables
from prml_core.site.citations import cited_labels


def test_docstrings_cite_lists_and_ranges():
    docstring = "Not (1.1). PRML (7.87), (C.7) and (13.59)-(13.62), unlike (2.2)."
    assert sorted(cited_labels(docstring)) == ["13.59", "13.60", "13.61", "13.62", "7.87", "C.7"]


def test_index_is_in_prmls_order_and_names_the_function_and_the_test(tmp_path):
    (tmp_path / "test_x.py").write_text('def test_rule():\n    """PRML (7.87)."""')
    labels = ["ex7.9", "7.100", "7.87/a", "7.87", "C.7"]
    ledger = [{"label": label, "kind": "proved", "page": "a.html"} for label in labels]
    html = tables.equation_index(ledger, {"a.html": "<Title>"}, tmp_path)
    assert sorted(set(labels) - {"7.87/a"}, key=lambda x: html.index(f'"{x}"')) == ["C.7", "7.87", "7.100", "ex7.9"]
    assert "7.87/a" not in html
    assert "<Title>" not in html
    [row] = [row for row in html.split("<tr>") if '"7.87"' in row]
    assert 'href="api.html#prml_core.rvm.reestimate_alpha"' in row
    assert "test_<wbr>rule" in row


def test_reference_holds_every_public_name_and_links_only_known_labels():
    html = api.reference("prml_core.rvm", {"7.87"})
    for name in [*prml_core.rvm.__all__, "RVMRegressor.predict"]:
        assert f'id="prml_core.rvm.{name}"' in html
    assert 'data-cite="7.87"' in html
    assert 'data-cite="7.88"' not in html
