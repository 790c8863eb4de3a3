"""The reference tables that are generated from the ledger: the index of equations, the rules, kinds and slips."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from html import escape
from itertools import groupby
from pathlib import Path

from prml_core.site.citations import citing
from prml_core.site.ledger import Entry, position
from prml_core.site.outline import as_html
from prml_core.site.packages import LIBRARY, homes
from prml_core.symbolic import Rule

# What it holds is for a reader of the page's source, as in JupyterLab.
PLACEHOLDER = re.compile(r'<div data-generated="([\w.]+)">.*?</div>', re.DOTALL)
# The index names the functions that compute an equation, and not those that state, check or draw it.
NOT_NUMERICAL = ("equations", "notes", "plots", "site", "symbolic", "widgets")
KINDS = {
    "proved": "Derived in checked steps",
    "definition": "Says what a symbol means",
    "assumed": "A trusted rule or a modelling assumption",
    "approximation": "Close, with its error measured on the page",
    "argued": "Reasoned in prose and tested on numbers",
}


def equation_index(ledger: list[Entry], titles: Mapping[str, str], documented: Mapping[str, str], tests: Path) -> str:
    """Return a table for each of PRML's chapters.

    `titles` names each page, `documented` has the address of each name on the API page, and `tests` need not exist.
    """
    functions = citing(
        path for path in LIBRARY.rglob("*.py") if path.relative_to(LIBRARY).parts[0] not in NOT_NUMERICAL
    )
    public = {(member.__module__, name.rpartition(".")[2]): name for member, name in homes().items()}
    tested = citing(tests.rglob("*.py"))

    def code(label: str) -> Iterable[str]:
        for path, name in functions[label]:
            module = ".".join(["prml_core", *path.relative_to(LIBRARY).with_suffix("").parts])
            owner, dot, method = name.partition(".")
            full_name = public.get((module, owner), f"{module}.{owner}") + dot + method
            shown = f"<code>{full_name.removeprefix('prml_core.')}</code>"
            if full_name in documented:
                yield f'<a href="{documented[full_name]}">{shown}</a>'
            elif "._" not in full_name:
                yield shown
        for path, name in [(path, name) for path, name in tested[label] if name.startswith("test_")][:1]:
            yield f"{path.relative_to(tests.parent).as_posix()}::<wbr>{name.replace('_', '_<wbr>')}"

    def row(entry: Entry) -> list[str]:
        label = entry["label"]
        link = f'<a data-cite="{escape(label)}">{escape(label.removeprefix("ex"))}</a>'
        name = f"<strong>{escape(entry['name'])}</strong>" if "name" in entry else ""
        says = as_html(entry["question"]) if "question" in entry else entry.get("statement", "")
        small_print = " · ".join([entry["kind"], escape(titles[entry["page"]]), *code(label)])
        return [link, f'{name}<div class="prml-statement">{says}</div><small>{small_print}</small>']

    numbered = sorted((entry for entry in ledger if "/" not in entry["label"]), key=position)
    chapters = {heading: list(map(row, entries)) for heading, entries in groupby(numbered, _heading)}
    ids = {heading: heading.lower().replace(" ", "-") for heading in chapters}
    contents = " · ".join(f'<a href="#{id}">{heading}</a>' for heading, id in ids.items())
    return f"<p>{contents}</p>" + "".join(
        f'<h2 id="{ids[heading]}">{heading}</h2>' + _table(["Number", "What it says"], rows, "prml-index")
        for heading, rows in chapters.items()
    )


def rules(ledger: list[Entry]) -> str:
    uses = Counter(rule for entry in ledger for rule in entry.get("rules", []))
    rows = (
        [rule.name.replace("_", " ").capitalize().replace(" k", " K"), escape(rule.value), str(uses[rule.name])]
        for rule in Rule
    )
    return _table(["Rule", "Statement", "Used"], rows)


def kinds(ledger: list[Entry]) -> str:
    """Return the count of results and of steps of each kind. An exercise's steps are counted where they stand."""
    results = [entry for entry in ledger if "parts" not in entry]
    counts = Counter(entry["kind"] for entry in results)
    steps = {kind: sum(max(entry["steps"], 1) for entry in results if entry["kind"] == kind) for kind in KINDS}
    return _table(
        ["Kind", "Meaning", "Results", "Steps"], ([k, KINDS[k], str(counts[k]), str(steps[k])] for k in KINDS)
    )


def slips(entries: list[Entry]) -> str:
    return "".join(f'<div class="prml-listed">{slip["html"]}</div>' for slip in sorted(entries, key=position))


def _heading(entry: Entry) -> str:
    is_exercise, number, chapter, _ = position(entry)
    return "Exercises" if is_exercise else f"Chapter {chapter}" if number else f"Appendix {chapter}"


def _table(headings: list[str], rows: Iterable[list[str]], style: str = "") -> str:
    head = "".join(f'<th class="head">{heading}</th>' for heading in headings)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table class="table prml-generated {style}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
