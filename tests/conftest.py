import gc
import signal

from hypothesis import settings

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore the tests' Ctrl-C
gc.set_threshold(500_000)  # SymPy makes so many objects that the default spends much of the time collecting

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_sessionfinish():
    """Spare pytest's last collections, and Python's, a walk through all that SymPy has kept."""
    gc.freeze()
