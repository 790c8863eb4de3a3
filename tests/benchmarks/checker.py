"""Time the checker on the book's own steps: `python -m tests.benchmarks.checker`. Exits 1 if the target is missed."""

import time

from sympy.core.cache import clear_cache

from prml_core.symbolic import check
from tests.book_steps import MAIN_DERIVATIONS, deriving_notebooks, steps_of

TARGET_SECONDS = 10


def seconds(before, after):
    start = time.process_time()
    assert check(before, after)
    return time.process_time() - start


def main():
    steps = [step for path in deriving_notebooks() for step in steps_of(path)]
    steps.sort(key=lambda step: not step[0].startswith(MAIN_DERIVATIONS))  # these go first, with nothing warm
    clear_cache()
    times = [(seconds(before, after), label) for label, before, after in steps]
    main_times = [time for time, label in times if label.startswith(MAIN_DERIVATIONS)]
    print(f"exercise 7.12 and (13.17): {len(main_times)} steps in {sum(main_times):.1f} s (target {TARGET_SECONDS} s)")
    print(f"the whole book: {len(times)} steps in {sum(time for time, _ in times):.1f} s")
    print("the slowest steps:", ", ".join(f"({label}) {time:.2f} s" for time, label in sorted(times)[:-6:-1]))
    return sum(main_times) <= TARGET_SECONDS


if __name__ == "__main__":
    raise SystemExit(not main())
