from prml_core.site.ledger import Ledger, faults


def entry(label, *cites, page="a.html"):
    return {"label": label, "cites": list(cites), "page": page}


def test_citations_may_point_forwards_and_meet_again():
    assert list(faults([entry("1", "2", "3"), entry("2", "4"), entry("3", "4"), entry("4")])) == []


def test_repeated_label_names_both_pages():
    assert list(faults([entry("1"), entry("1", page="b.html")])) == ["(1) appears twice: in a.html and in b.html"]


def test_absent_citation_is_named():
    assert list(faults([entry("1", "C.7")])) == ["(1) in a.html cites (C.7), which is not in the ledger"]


def test_an_exercise_stands_where_it_is_asked_and_must_be_asked():
    ledger = Ledger([entry(label) | {"parts": 0} for label in ("ex7.9", "ex7.10")])
    ledger.describe({}, {"ex7.9": ("b.html", "Why?")})
    assert ledger.entries[0]["page"] == "b.html"
    (fault,) = faults(ledger.entries)
    assert "**PRML 7.10.**" in fault


def test_circle_is_spelled_out_in_the_order_of_citation():
    (fault,) = faults([entry("1", "2"), entry("2", "3"), entry("3", "1")])
    assert fault == "the argument is circular: (1) cites (2) cites (3) cites (1)"


def test_result_may_not_cite_itself():
    assert list(faults([entry("1", "1")])) == ["the argument is circular: (1) cites (1)"]


def test_an_exercise_is_proved_only_if_all_its_parts_are():
    kinds = {"1": "proved", "2": "definition", "3": "argued"}
    parts = [entry(label) | {"kind": kind, "steps": 2 * (kind == "proved")} for label, kind in kinds.items()]
    exercises = [entry("ex", *cites) | {"kind": "exercise"} for cites in ("12", "13", "2", "14")]
    Ledger(parts + exercises).settle_exercises()
    assert [(x["kind"], x["steps"]) for x in exercises] == [("proved", 2), ("argued", 2), ("argued", 0), ("argued", 2)]
