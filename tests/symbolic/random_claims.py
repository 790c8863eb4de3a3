"""Random claims, each an expression beside what a hasty student might turn it into. Some are true, and some false.

For a long run: `python -m tests.symbolic.random_claims MINUTES [FIRST_SEED [FAMILY ...]]`.
It exits 1 if the judges ever disagree, or one of them crashes.
"""

import itertools
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from random import Random
from typing import NamedTuple

from prml_core.symbolic import (
    equation,
)
from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.expressions import as_expression, parts, shape
from prml_core.symbolic.well_formed import well_formed
from tests.symbolic.judges import proves, refutes
from tests.symbolic.random_language import LAWS, SIGNS, RichWriter
from tests.symbolic.random_steps import NO_VALUE, guesses, rewritings
from tests.symbolic.random_writer import (
    MODELS,
    ONE,
    M,
    N,
    Writer,
)

SLOW_SECONDS = 5


class Claim(NamedTuple):
    lhs: object
    rhs: object
    sign: str = "="
    given: tuple = ()

    def __str__(self):
        return f"{self.lhs}  {self.sign}  {self.rhs}" + "".join(f", given {y}" for y in self.given)


def rewritten(write, kind=Writer, extra=lambda start: ()):
    """Pair an expression with every rewriting of its top, and with a few of its parts, some of them in a row."""

    def draw(random):
        start = line = write(kind(random))
        yield from (Claim(start, y) for y in rewritings(start, start, random, extra(start)))
        for _ in range(4):
            line = random.choice([start, line])
            part = random.choice([line, *(y for y in parts(line) if y.args and isinstance(y, nodes.Node))])
            line = line if isinstance(part, nodes.Unknown | NO_VALUE) else next(rewritings(line, part, random), line)
            yield Claim(start, line)

    return draw


def under_hypotheses(random):
    """Put one side of a hypothesis for the other, wherever it stands, and then perhaps slip."""
    writer = RichWriter(random)
    given = tuple(writer.hypothesis())
    subject, value = (given[0].body if isinstance(given[0], nodes.ForAll) else given[0]).args
    for _ in range(3):
        state = random.getstate()
        start = writer.about(subject, depth := random.choice([0, 1, 1, 2]))
        random.setstate(state)
        line = writer.about(value, random.choice([0, 1, 1, 2]))
        yield Claim(start, line, "=", given)
        yield from (
            Claim(start, y, "=", given) for y in itertools.islice(rewritings(line, line, random, guesses(line)), 1)
        )
        other = writer.matrix(*shape(start), 0)
        yield from [Claim(equation(start, other), equation(line, other), "=", given)] * (depth == 1)


def inequalities(random):
    lhs, rhs, given = RichWriter(random).ordered()
    return (Claim(as_expression(lhs), as_expression(rhs), sign, tuple(given)) for sign in SIGNS)


FAMILIES = {
    "scalars": rewritten(lambda writer: writer.scalar(writer.pick(2, 3))),
    "matrices": rewritten(lambda writer: writer.matrix(writer.pick(N, M), writer.pick(N, M, ONE), writer.pick(2, 3))),
    "gaussians": rewritten(lambda writer: writer.gaussian(writer.pick(0, 1, 2))),
    "moments": rewritten(lambda writer: writer.moments(2)),
    "chains": rewritten(lambda writer: writer.chain(writer.pick(1, 2, 2, 3))),
    "markov": rewritten(lambda writer: writer.markov(writer.pick(0, 1, 2), writer.pick(*MODELS))),
    "equations": rewritten(lambda writer: writer.equation(writer.pick(1, 2))),
    "unknowns": rewritten(lambda writer: writer.matrix(writer.pick(N, ONE), writer.pick(N, M, ONE), 2), RichWriter),
    "members": rewritten(lambda writer: writer.by_member(writer.pick(0, 1, 1, 2)), RichWriter),
    "solved": rewritten(lambda writer: writer.equation(1), RichWriter),
    "structures": rewritten(RichWriter.structured, RichWriter, guesses),
    "blocks": rewritten(RichWriter.of_blocks, RichWriter),
    "laws": rewritten(lambda writer: writer.averaged(writer.pick(0, 0, 1), writer.pick(*LAWS)), RichWriter),
    "densities": rewritten(lambda writer: writer.under_gaussians(writer.pick(0, 0, 1)), RichWriter),
    "hypotheses": under_hypotheses,
    "inequalities": inequalities,
}


def claims(family, seed):
    """Return the well-formed claims that one seed gives."""
    drawn, kept = [], []
    with suppress(ValueError):
        drawn.extend(FAMILIES[family](Random(seed)))
    for claim in dict.fromkeys(drawn):
        with suppress(ValueError):
            kept += [claim] if well_formed(*claim) and claim.lhs != claim.rhs else []
    return kept


def judged(family, seeds):
    """Yield each claim with whether the provers prove it, and whether the refuter refutes it."""
    for seed in seeds:
        for claim in claims(family, seed):
            yield claim, proves(*claim), refutes(*claim)


def outcome(claim):
    start = time.process_time()
    try:
        proved, halfway, refuted = proves(*claim), time.process_time(), refutes(*claim)
    except Exception:
        print(traceback.format_exc(limit=-3))
        return "crashed"
    if max(times := (halfway - start, time.process_time() - halfway)) > SLOW_SECONDS:
        print(f"slow, {times[0]:.0f} s to prove and {times[1]:.0f} s to refute: {claim}")
    return ("both" if refuted else "proved") if proved else "refuted" if refuted else "neither"


def main(minutes, first_seed=0, *families):
    counts, end, faults = Counter(), time.monotonic() + 60 * float(minutes), ("both", "crashed")
    for seed in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(int(first_seed))):
        for family in families or FAMILIES:
            for claim in claims(family, seed):
                counts[family, (found := outcome(claim))] += 1
                if found in faults:
                    print(f"{found}, in {family} at seed {seed}: {claim}", flush=True)
    for family in families or FAMILIES:
        print(f"{family:12}", *(f"{counts[family, x]:6} {x}" for x in ("proved", "refuted", "neither", *faults)))
    print(f"{counts.total()} claims, from seeds {first_seed} to {seed}")
    return any(found in faults for _, found in counts)


if __name__ == "__main__":
    raise SystemExit(main(*sys.argv[1:]))
