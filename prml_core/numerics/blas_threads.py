"""Fits run BLAS on one thread.

A fit is thousands of small products, shared between NumPy's BLAS and SciPy's. The idle threads of one spin against
the busy threads of the other, which can make a fit many times slower than it is on one thread.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

_LOCK = Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS to one thread. Fits that overlap in time leave the limits as the first of them found them."""
    with ExitStack() as stack:
        with _LOCK:  # A fit that found another's limit must not restore it later.
            if any((library.get_num_threads() or 1) > 1 for library in _blas().lib_controllers):
                stack.enter_context(_blas().limit(limits=1))
        yield


def each_on_one_thread(items: Iterator[T]) -> Iterator[T]:
    """Limit BLAS while each item is computed, but not while the caller uses it."""
    while True:
        with one_blas_thread():
            item = next(items, None)
        if item is None:
            return
        yield item


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
