"""Filling each `<div data-generated="NAME"></div>` of the reference pages."""

from pathlib import Path

from sphinx.environment import BuildEnvironment

from prml_core.site import api, tables
from prml_core.site.ledger import Ledger, position


def generate(name: str, ledger: Ledger, env: BuildEnvironment) -> str:
    match name:
        case "equations":
            titles = {f"{page}.html": title.astext() for page, title in env.titles.items()}
            return tables.equation_index(ledger.entries, titles, Path(env.srcdir, "tests"))
        case "rules":
            return tables.rules(ledger.entries)
        case "kinds":
            return tables.kinds(ledger.entries)
        case "slips":
            return "".join(f'<div class="prml-listed">{x["html"]}</div>' for x in sorted(ledger.slips, key=position))
    return api.reference(name, {entry["label"] for entry in ledger.entries})
