"""Time the checker: `python -m tests.benchmarks.checker`. Exits 1 if a target is missed.

It times the book's own steps, and then one step of each kind in the language against the book's median step.
"""

import time
from statistics import median
from unittest import mock

from sympy.core.cache import clear_cache

from prml_core.notes import check_notes, claims
from prml_core.symbolic import Verdict, check
from tests.book_steps import MAIN_DERIVATIONS, claims_of, deriving_notebooks
from tests.notes.test_language import CHOICE, RESULTS

TARGET_SECONDS = 10
TARGET_RATIO = 10


def seconds(claim):
    start = time.process_time()
    assert check(claim.lhs, claim.rhs, sign=claim.sign, given=claim.given)
    return time.process_time() - start


def claim_in(notes):
    """Return the one claim that some notes make, without checking it. It is first put without its hypotheses."""
    found = []

    def record(lhs, rhs, *, sign, given):
        status = "undecided" if "% given" in notes and not given else "proved"
        found.append(claim := Verdict(lhs, rhs, status, sign=sign, given=tuple(given)))
        return claim

    with mock.patch.object(claims, "check", record):
        check_notes(notes)
    return next(filter(None, found))


def book():
    """Return whether the target is met, and the median time of a step."""
    steps = [step for path in deriving_notebooks() for step in claims_of(path)]
    steps.sort(key=lambda step: not step[0].startswith(MAIN_DERIVATIONS))  # these go first, with nothing warm
    clear_cache()
    times = [(seconds(claim), label) for label, claim in steps]
    main_times = [time for time, label in times if label.startswith(MAIN_DERIVATIONS)]
    typical = median(time for time, _ in times)
    print(f"exercise 7.12 and (13.17): {len(main_times)} steps in {sum(main_times):.1f} s (target {TARGET_SECONDS} s)")
    print(f"the whole book: {len(times)} steps in {sum(time for time, _ in times):.1f} s, median {typical:.3f} s")
    print("the slowest steps:", ", ".join(f"({label}) {time:.2f} s" for time, label in sorted(times)[:-6:-1]))
    return sum(main_times) <= TARGET_SECONDS, typical


def kinds(typical):
    times = {name: seconds(claim_in(CHOICE.sub(r"\1", notes))) for name, notes in RESULTS.items()}
    print(f"each kind of step, and its ratio to the median (target {TARGET_RATIO}):")
    for name in sorted(times, key=times.get, reverse=True):
        print(f"  {name:<14}{times[name]:6.3f} s {times[name] / typical:6.1f}")
    return max(times.values()) <= TARGET_RATIO * typical


def main():
    is_fast, typical = book()
    return kinds(typical) and is_fast


if __name__ == "__main__":
    raise SystemExit(not main())
