"""Making a link of each number that a page mentions: (13.36), (7.88a), the part (6), or exercise 7.12."""

import re
from collections.abc import Callable, Iterable
from posixpath import dirname

from prml_core.site.ledger import Entry
from prml_core.symbolic.printing.panel import tag

# What is not prose, or cannot hold a link: these elements, a player's caption, a result's own number, and any tag.
UNLINKED = (
    r"<(?P<element>a|button|code|h[1-6]|label|math|pre|script|style|summary|svg|template|textarea)\b.*?</(?P=element)>"
    r'|<(?P<box>span|div) class="(?:math|prml-tag|prml-transport)\b.*?</(?P=box)>'
    r"|<[^>]*>"
)
EQUATION = r"(?<![\w)])\((?:Ex\. )?(?:\d+|[A-E])(?:\.\d+)*[a-z]?\)"
EXERCISES = r"[Ee]xercises? \d+\.\d+(?:(?:,| and| to) \d+\.\d+)*"
MENTION = re.compile(rf"{UNLINKED}|(?P<equation>{EQUATION})|(?P<exercises>{EXERCISES})", re.DOTALL)


def link_mentions(body: str, page: str, ledger: list[Entry], link: Callable[[Entry, str], str]) -> str:
    """Return a page's HTML, with `link(entry, words)` for each mention of an entry. Other numbers stay as they are.

    Raises ValueError if a part's number could mean two results.
    """
    in_full = {tag(entry["label"], in_full=True): entry for entry in ledger}

    def linked(words: str, entry: Entry | None) -> str:
        return link(entry, words) if entry else words

    def replace(found: re.Match[str]) -> str:
        if found["equation"]:
            return linked(found[0], in_full.get(found[0]) or part(found[0], page, ledger))
        if found["exercises"]:
            return re.sub(r"\d+\.\d+", lambda number: linked(number[0], in_full.get(f"(Ex. {number[0]})")), found[0])
        return found[0]

    return MENTION.sub(replace, body)


def part(number: str, page: str, ledger: Iterable[Entry]) -> Entry | None:
    """Return what "(6)" means on a page: a part of its own, or of a derivation that it continues, or of its folder."""
    parts = [entry for entry in ledger if re.search(r"/\d+$", entry["label"]) and not entry.get("in_solution")]
    continued = {_whole(entry) for entry in parts if entry["page"] == page}
    candidates = [entry for entry in parts if tag(entry["label"]) == number]
    nearest = (
        [entry for entry in candidates if entry["page"] == page]
        or [entry for entry in candidates if _whole(entry) in continued]
        or [entry for entry in candidates if dirname(entry["page"]) == dirname(page)]
    )
    if len(nearest) > 1:
        choices = " or ".join(tag(entry["label"], in_full=True) for entry in nearest)
        raise ValueError(f"{number} in {page} is ambiguous: write {choices}")
    return nearest[0] if nearest else None


def _whole(entry: Entry) -> str:
    return entry["label"].partition("/")[0]
