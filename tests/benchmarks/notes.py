"""Measure `prml-check` on notes that are right: `python -m tests.benchmarks.notes FILE [SLIPS [SEED]]`.

It times the notes against the same steps checked from Python, and against ten copies of themselves. Then it plants
slips, one at a time, in the steps that were proved. Exits 1 if a target is missed.
"""

import sys
import time
from collections import Counter
from pathlib import Path
from random import Random

from sympy.core.cache import clear_cache

from prml_core.notes.documents import items
from prml_core.notes.items import Run
from prml_core.notes.judging import judge
from prml_core.symbolic import check
from prml_core.symbolic.reading.tokens import Token, source

SLIPS = [
    (["-"], "+"),
    (["+"], "-"),
    (["^", r"\top"], ""),
    (["^", "T"], ""),
    (["^", "{", "-", "1", "}"], ""),
    (["^", "2"], ""),
    (["{", "2", "}"], "{ 4 }"),
    ([r"\ln"], ""),
    ([r"\beta"], r"{ \beta ^ 2 }"),
    (["N"], "M"),
    (["_", "i"], "_ j"),
    (["_", "k"], "_ j"),
    (["_", "n"], "_ m"),
    (["n", "-", "1"], "n"),
]


def cold_seconds(function):
    """Time a call with every cache of the project and of SymPy empty."""
    clear_cache()
    for module in [module for name, module in sys.modules.items() if name.startswith("prml_core.")]:
        for member in vars(module).values():
            if module.__name__ != "prml_core.notes.sections" and hasattr(member, "cache_clear"):
                member.cache_clear()
    start = time.process_time()
    function()
    return time.process_time() - start


def timings(text):
    findings = list(judge(items(text)))
    steps = [x.read for x in findings if x.status == "proved" and x.read]
    direct = cold_seconds(lambda: [check(*step) for step in steps])
    once = cold_seconds(lambda: list(judge(items(text))))
    # Each copy is checked cold too, or repeated steps would cost nothing.
    tenfold = cold_seconds(
        lambda: [cold_seconds(list) for n, _ in enumerate(judge(items(text * 10))) if n % len(findings) == 0]
    )
    print(
        f"{len(steps)} steps: {direct:.2f} s from Python, and {once:.2f} s from LaTeX, {once / direct:.2f} times that"
    )
    print(f"ten copies: {tenfold:.1f} s, {tenfold / once:.1f} times one")
    return once <= 2 * direct and tenfold <= 12 * once


def planted(text, count, seed=0):
    """Yield what is said of each slip. Of the other runs, only the lone equations before it are kept, to save time."""
    document = items(text)
    statuses = iter(finding.status for finding in judge(document))
    runs = [(place, run) for place, run in enumerate(document) if isinstance(run, Run)]
    steps = [(place, run, step) for place, run in runs for step in range(len(run.relations))]
    choices = [
        (number, start, slip)
        for number, (_, run, step) in enumerate(steps)
        if next(statuses) == "proved" and not run.inline
        for words in [[token.text for token in run.relations[step].right]]
        for start in range(len(words))
        for slip in SLIPS
        if words[start : start + len(slip[0])] == slip[0]
    ]
    for number, start, (old, new) in Random(seed).sample(choices, min(count, len(choices))):
        place, run, step = steps[number]
        right, relations = run.relations[step].right, list(run.relations)
        typed = tuple(Token(text, right[start].line) for text in new.split())
        relations[step] = relations[step]._replace(right=right[:start] + typed + right[start + len(old) :])
        others = [x for x in document[:place] if not isinstance(x, Run) or x.inline or len(x.relations) == 1]
        after = [x for x in document[place:] if not isinstance(x, Run)]
        findings = list(judge([*others, run._replace(relations=tuple(relations)), *after]))
        finding = findings[step - len(relations)]
        yield finding, f"line {finding.line}: {' '.join(old)} → {new or 'nothing'} in {source(relations[step].right)}"


def main(path, count=100, seed=0):
    text = Path(path).read_text(encoding="utf-8")
    in_time, counts = timings(text), Counter()
    for finding, slip in planted(text, int(count), int(seed)):
        counts[finding.status] += 1
        if finding.status != "wrong":
            print(f"{finding.status}, {slip}")
    print(f"{counts.total()} planted slips:", ", ".join(f"{n} {status}" for status, n in counts.most_common()))
    print("A slip that is proved has left its step true, or is a fault: read each one above.")
    return in_time and counts["wrong"] >= 0.9 * (counts.total() - counts["proved"])


if __name__ == "__main__":
    raise SystemExit(not main(*sys.argv[1:]))
