import signal

from hypothesis import settings

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore the tests' Ctrl-C

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
