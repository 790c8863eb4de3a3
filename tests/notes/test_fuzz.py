"""Damaged notes are read, or refused with a ValueError. For a longer run: python -m tests.notes.test_fuzz SECONDS"""

import sys
import time
from contextlib import suppress
from importlib.resources import files
from itertools import count
from random import Random

from prml_core.notes.documents import Unreadable, items
from prml_core.notes.items import Run
from prml_core.symbolic.reading.parser import parse
from prml_core.symbolic.reading.tokens import SIGNS, tokenised

NOTES = r"""\newcommand{\V}[2][n]{\bm{#2}_{#1}} \def\P(#1|#2){p(#1 \mid #2)} \let\T\top
% let \V x : D, positive
\section{Evidence (7.85)} Let $a = 2$, and so
\begin{align} \pdv{\beta} \ln\left|{\bf A}\right| &= \sum_{n=1}^N \frac{\V x^\T \V x}{\norm{w}^2} \tag{1} \\
&= \underbrace{\Tr(A^{-1})}_{=b} + \text{const} && \text{by $x$} \\ \iff \P(z_n|x_{1:n}) &\propto β⁻¹, j \geq 1
\end{align} $$ \begin{pmatrix} 1 & 0 \\ 0 & x' \end{pmatrix} = \int \mathbb{E}[w] \exp\{-w\} \, dw $$
"""
PRELUDE = (files("prml_core.symbolic.reading") / "prelude.tex").read_text(encoding="utf-8")
VOCABULARY = sorted({x.text + " " for x in tokenised(PRELUDE + NOTES) if x.text[0] != "%"} | set("$`\n%#\\\0\u200b"))


def damaged(random):
    pieces = [
        x + " " * x[1:].isalpha() for line in NOTES.splitlines() for x in [*(y.text for y in tokenised(line)), "\n"]
    ]
    for _ in range(random.choice([1, 2, 5, 30])):
        place, other = random.randrange(len(pieces)), random.randrange(len(pieces))
        copied = pieces[other : other + random.randint(1, 8)]
        pieces[place : place + random.randint(0, 2)] = random.choice([[], [random.choice(VOCABULARY)], copied])
    return "".join(pieces)


def read(seed):
    """Return how many relations were read."""
    random, relations = Random(seed), 0
    text = damaged(random)
    with suppress(Unreadable):
        for run in (item for item in items(text, markdown=random.random() < 0.5) if isinstance(item, Run)):
            relations += len(run.relations)
            for relation in run.relations:
                assert relation.sign in SIGNS
                assert 1 <= relation.line <= text.count("\n") + 1
            for side in (run.first, *(relation.right for relation in run.relations)):
                with suppress(ValueError):
                    parse(side, other_scope=random.random() < 0.5)
    return relations


def test_damaged_notes():
    assert sum(map(read, range(500))) > 1000


if __name__ == "__main__":
    end = time.monotonic() + float(sys.argv[1])
    for seed in count():
        try:
            read(seed)
        except Exception as error:
            print(f"seed {seed}: {error!r}")
        if time.monotonic() > end:
            sys.exit(print(f"{seed + 1} documents"))
