"""Timing two calls side by side, and reporting their ratio."""

import time
import tracemalloc


def timed(call):
    """Return the least CPU time of one or more calls, and the result."""
    times = []
    while sum(times) < 0.2 and len(times) < 20:
        start = time.process_time()
        result = call()
        times.append(time.process_time() - start)
    return min(times), result


def peak_mib(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def report(name, figures, met):
    print(f"{name:42}{figures}{'' if met else '  MISS'}", flush=True)
    return met


def compare(name, ours, theirs, wanted, quality="", good=True):
    """Report two times, and return whether ours is the wanted factor faster with a good result."""
    figures = f"{1e3 * ours:9.2f} ms {1e3 * theirs:9.1f} ms {theirs / ours:6.1f}x (want {wanted})  {quality}"
    return report(name, figures, theirs / ours >= wanted and good)
