"""Run a Python program in a process of its own, without importing the same heavy packages for every run.

Only other people's packages are loaded beforehand, so each program imports `prml_core` for itself.
"""

import gc
import multiprocessing
import os
import runpy
import shutil
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

HEAVY = [
    *["jupyter_book.cli.main", "jupyter_book.sphinx", "myst_nb.sphinx_ext", "sphinx.builders.epub3"],
    *["sphinx.builders.latex", "sphinx_book_theme", "nbval.plugin"],
    *["ipywidgets", "matplotlib.figure", "numba", "sklearn.base", "sympy"],
]

CONTEXT = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
if sys.platform == "linux":
    CONTEXT.set_forkserver_preload(HEAVY)


def installed(command):
    """Return the script of one of this environment's commands."""
    return shutil.which(command, path=Path(sys.executable).parent)


def _run(arguments, folder, environment, logs):
    gc.freeze()  # or every walk through the heap would copy what was loaded
    gc.set_threshold(500_000)  # as in the tests' own process
    for stream, log in zip((sys.stdout, sys.stderr), logs, strict=True):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), stream.fileno())
        stream.reconfigure(encoding="utf-8")
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment, PYTHONPATH=folder)
    sys.path.insert(0, folder)
    sys.argv = arguments
    runpy.run_path(arguments[0], run_name="__main__")


def run_program(arguments, folder):
    """Run a script with its arguments, in a folder whose packages it prefers."""
    with TemporaryDirectory() as scratch:
        logs = [Path(scratch, name) for name in ("stdout", "stderr")]
        process = CONTEXT.Process(target=_run, args=(list(map(str, arguments)), str(folder), dict(os.environ), logs))
        process.start()
        process.join()
        return CompletedProcess(arguments, process.exitcode, *(log.read_text(encoding="utf-8") for log in logs))
