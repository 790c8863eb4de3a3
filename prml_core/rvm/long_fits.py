"""Running solvers to their end, in sight of the user and under their control."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from time import monotonic
from typing import TypeVar

from prml_core.progress import with_progress

T = TypeVar("T")

BRIEF_SECONDS = 0.1
"""A fit that is over by then is spared the making of a progress bar, which costs a tenth of a small fit."""


def last_of_each(solvers: Iterable[Iterator[T]], description: str, show_progress: bool) -> list[T]:
    """Return the last step of each solver, with one progress bar for them all."""
    steps = ((k, step) for k, solver in enumerate(solvers) for step in solver)
    last, start = {}, monotonic()
    for k, step in steps:
        last[k] = step
        if monotonic() - start > BRIEF_SECONDS:
            last.update(with_progress(steps, description, show=show_progress))
    return list(last.values())


def _result(future: Future[T]) -> T:
    """Wait in short spells: one long wait can miss a Ctrl-C that comes just as it begins."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(BRIEF_SECONDS)
    return future.result()


def interruptible(steps: Iterator[T]) -> Iterator[T]:
    """Take each step in another thread, so that Ctrl-C need not wait for the end of a long matrix product.

    A step that is interrupted runs on in the background, and is then dropped.
    """
    worker = ThreadPoolExecutor(max_workers=1)
    try:
        while (step := _result(worker.submit(next, steps, None))) is not None:
            yield step
    finally:
        worker.shutdown(wait=False)
