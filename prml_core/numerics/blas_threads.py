"""Fits run BLAS on one thread.

A fit is thousands of small products, shared between NumPy's BLAS and SciPy's. The idle threads of one spin against
the busy threads of the other, which can make a fit many times slower than it is on one thread.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import LibController, ThreadpoolController

T = TypeVar("T")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS to one thread. Fits that overlap in time leave the limits as the first of them found them."""
    threaded = [(library, count) for library in _libraries() if (count := library.get_num_threads() or 1) > 1]
    try:
        for library, _ in threaded:
            library.set_num_threads(1)
        yield
    finally:
        for library, count in threaded:
            library.set_num_threads(count)


def each_on_one_thread(items: Iterator[T]) -> Iterator[T]:
    """Limit BLAS while each item is computed, but not while the caller uses it."""
    while True:
        with one_blas_thread():
            item = next(items, None)
        if item is None:
            return
        yield item


@cache
def _libraries() -> list[LibController]:
    return ThreadpoolController().select(user_api="blas").lib_controllers
