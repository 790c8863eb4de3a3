"""The progress bar that long fits share."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

DELAY_SECONDS = 3.0


def with_progress(steps: Iterable[T], description: str, *, show: bool, total: int | None = None) -> Iterator[T]:
    """Yield the steps, and show a bar once they have taken more than a few seconds."""
    return iter(tqdm(steps, description, total, leave=False, delay=DELAY_SECONDS) if show else steps)
