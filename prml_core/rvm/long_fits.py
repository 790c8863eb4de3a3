"""Running solvers to their end, in sight of the user and under their control."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from prml_core.numerics.progress import with_progress

T = TypeVar("T")

SPELL_SECONDS = 0.1


def last_of_each(solvers: Iterable[Iterator[T]], description: str, show_progress: bool) -> list[T]:
    """Return the last step of each solver, with one progress bar for them all."""
    steps = ((k, step) for k, solver in enumerate(solvers) for step in solver)
    return list(dict(with_progress(steps, description, show=show_progress)).values())


def _result(future: Future[T]) -> T:
    """Wait in short spells: one long wait can miss a Ctrl-C that comes just as it begins."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(SPELL_SECONDS)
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
