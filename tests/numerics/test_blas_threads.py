from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info, threadpool_limits

from prml_core.numerics.blas_threads import one_blas_thread
from tests.numerics.processes import run


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def other_threads_can_still_limit_blas():
    def limited():
        with threadpool_limits(1, "blas"):
            return threads()

    before = threads()
    with one_blas_thread():
        assert threads() == {1}
    with ThreadPoolExecutor(1) as other:
        assert other.submit(limited).result() == {1}
    assert threads() == before


def overlapping_fits_restore_the_limit():
    before, first, second = threads(), one_blas_thread(), one_blas_thread()
    with ThreadPoolExecutor(1) as other:
        first.__enter__()
        other.submit(second.__enter__).result()
        first.__exit__(None, None, None)
        other.submit(second.__exit__, None, None, None).result()
    assert threads() == before


def test_limits_in_a_process_with_two_blas_threads():
    program = """
        import scipy.linalg
        from tests.numerics.test_blas_threads import *
        other_threads_can_still_limit_blas()
        overlapping_fits_restore_the_limit()
    """
    run(program, OPENBLAS_NUM_THREADS="2")
