from prml_core.site.citations import cited_labels


def test_docstrings_cite_lists_ranges_and_any_appendix():
    docstring = "Not (1.1). PRML (7.87), (C.7), (B.41)-(B.43) and (13.59)-(13.61), unlike (2.2)."
    assert sorted(cited_labels(docstring)) == ["13.59", "13.60", "13.61", "7.87", "B.41", "B.42", "B.43", "C.7"]
