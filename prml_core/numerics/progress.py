"""The progress bar that long fits share."""

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

DELAY_SECONDS = 3.0


def with_progress(steps: Iterable[T], description: str, *, show: bool) -> Iterator[T]:
    """Yield the steps, and show a bar once they have taken a few seconds. Making one would slow a small fit."""
    steps, start = iter(steps), monotonic()
    for count, step in enumerate(steps, 1):
        yield step
        if show and monotonic() - start >= DELAY_SECONDS:
            yield from tqdm(steps, description, leave=False, initial=count)
