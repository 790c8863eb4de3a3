"""Running the notebooks side by side, into a cache that lasts only as long as the library stays the same.

MyST-NB then finds each notebook in the cache. One that failed is not there, so MyST-NB runs it and reports the error.
"""

import hashlib
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from pathlib import Path

import nbformat
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from jupyter_cache.executors.utils import ExecutionResult, single_nb_execution
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util.display import status_iterator

from prml_core.site.kernels import fork_kernels
from prml_core.site.packages import LIBRARY
from prml_core.site.static import NO_PROGRESS_BARS, STATIC_FLAG

MAX_KERNELS = 4


def fingerprint(library: Path) -> str:
    """Return a hash of what a notebook's outputs depend on besides its own code: the library and all that it uses."""
    versions = sorted({(package.name, package.version) for package in distributions()}, key=str)
    files = sorted(path for path in library.rglob("*") if path.is_file() and path.parent.name != "__pycache__")
    contents = [(path.relative_to(library).as_posix(), path.read_bytes()) for path in files]
    return hashlib.sha256(repr((sys.version, versions, contents)).encode()).hexdigest()[:16]


def choose_cache(app: Sphinx, config: Config) -> None:
    """Name the cache after the library, and delete the others. When the name changes, Sphinx reads every page again."""
    cache = Path(app.outdir).parent / ".jupyter_cache" / f"library-{fingerprint(LIBRARY)}"
    for stale in set(cache.parent.glob("library-*")) - {cache}:
        shutil.rmtree(stale)
    config.nb_execution_mode, config.nb_execution_cache_path = "cache", str(cache)


def flag_kernels(app: Sphinx) -> None:
    """Tell the notebooks, whose kernels inherit this environment, that they run for the static site."""
    os.environ.update({STATIC_FLAG: "1", **NO_PROGRESS_BARS})
    # Each core has a notebook already. More threads would fight for them, and spoil the timings that pages draw.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def notebooks(env: BuildEnvironment) -> dict[str, Path]:
    """Return the file of each page that is a notebook to be run."""
    paths = {name: Path(env.doc2path(name)) for name in sorted(env.found_docs)}
    excluded = env.config.nb_execution_excludepatterns
    return {
        name: path for name, path in paths.items() if path.suffix == ".ipynb" and not any(map(path.match, excluded))
    }


def executed(env: BuildEnvironment) -> dict[str, NotebookNode]:
    """Return the code cells and outputs of each notebook that has run to its end since it was last edited."""
    cache, found = get_cache(env.config.nb_execution_cache_path), {}
    for name, path in notebooks(env).items():
        try:
            record = cache.match_cache_notebook(nbformat.read(path, as_version=4))
        except KeyError:
            continue
        found[name] = cache.get_cache_bundle(record.pk).nb
    return found


def run_notebooks(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    """Run the notebooks that the cache lacks, one on each core. Return their names, for Sphinx to read them again."""
    config, paths = env.config, notebooks(env)
    missing = sorted(paths.keys() - executed(env).keys())

    def run(name: str) -> tuple[str, ExecutionResult]:
        notebook, folder = nbformat.read(paths[name], as_version=4), str(paths[name].parent)
        timeout, allow_errors = config.nb_execution_timeout, config.nb_execution_allow_errors
        # Otherwise a printed table would be cut wherever the kernel happened to flush.
        return name, single_nb_execution(notebook, folder, timeout, allow_errors, coalesce_streams=True)

    if len(missing) > MAX_KERNELS:
        fork_kernels()
    cache = get_cache(config.nb_execution_cache_path)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_KERNELS)) as pool:
        results = pool.map(run, missing)
        for name, result in status_iterator(results, "running... ", length=len(missing), stringify_func=lambda x: x[0]):
            if result.err is None:
                bundle = CacheBundleIn(result.nb, str(paths[name]), data={"execution_seconds": result.time})
                cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
    return missing
