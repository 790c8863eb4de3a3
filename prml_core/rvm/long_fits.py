"""Running a solver to its end, in sight of the user and under their control."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

from prml_core.progress import with_progress
from prml_core.rvm.solver import Step

BRIEF_SECONDS = 0.1
"""A fit that is over by then is spared the making of a progress bar, which costs a tenth of a small fit."""


def last_step(steps: Iterator[Step], description: str, show_progress: bool) -> Step:
    """Return the last of at least one step."""
    start = monotonic()
    for step in steps:
        last = step
        if monotonic() - start > BRIEF_SECONDS:
            for step in with_progress(steps, description, show=show_progress):
                last = step
    return last


def interruptible(steps: Iterator[Step]) -> Iterator[Step]:
    """Take each step in another thread, so that Ctrl-C need not wait for the end of a long matrix product.

    A step that is interrupted runs on in the background, and is then dropped.
    """
    worker = ThreadPoolExecutor(max_workers=1)
    try:
        while (step := worker.submit(next, steps, None).result()) is not None:
            yield step
    finally:
        worker.shutdown(wait=False)
