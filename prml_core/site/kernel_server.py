"""A process that loads the library once, and forks a new Jupyter kernel for each line of its input.

A line holds the kernel's arguments, environment and folder as JSON, and the answer is the kernel's process id.
It comes once the kernel listens: a client that came sooner would wait before it tried again.
"""

import gc
import json
import os
import signal
import sys
from contextlib import redirect_stdout
from importlib import import_module

from ipykernel.kernelapp import IPKernelApp


def warm_up() -> None:
    """Do what every notebook would: import the library, and start its checker, its compiler and its renderer."""
    os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")  # a kernel would set it too late
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # no one debugs these kernels

    from prml_core.hmm import HMM, Poisson
    from prml_core.plots import Panel, Picture
    from prml_core.site.packages import public_packages
    from prml_core.symbolic import check, det, ln, matrix

    public_packages()
    for late in "ipykernel.debugger", "sympy.physics.units":  # every kernel, and SymPy's `simplify`, would load these
        import_module(late)
    A = matrix("A", 2, 2, "positive definite")
    check(ln(det(2 * A)), ln(det(A)) + ln(4))._repr_mimebundle_()
    HMM([1], [[1]], Poisson([1])).log_likelihood([1])
    Picture(Panel("A line.", lambda ax: ax.plot([0, 1], label="$x$")))


def run_kernel(arguments: list[str], environment: dict[str, str], folder: str) -> None:
    os.setsid()
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        kernel = IPKernelApp.instance(parent_handle=os.getppid())  # it ends when this server does
        kernel.initialize(arguments)
    finally:  # the client is to notice a kernel that has died
        with answers:
            print(os.getpid(), file=answers)
    kernel.start()


def serve() -> None:
    gc.set_threshold(500_000)  # SymPy makes so many objects that the default spends much of the time collecting
    with redirect_stdout(sys.stderr):
        warm_up()
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that a kernel which has ended leaves no process behind
    for line in sys.stdin:
        if not os.fork():
            run_kernel(*json.loads(line))
            sys.exit()
