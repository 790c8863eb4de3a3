"""Numba's cache of compiled code, made safe for loops that span several files.

Numba notices an edit only in a function's own file, though it inlines code and constants from others. It also numbers
a function's signatures without a lock, so two processes that compile at once can swap them.
"""

import ast
import hashlib
import inspect
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

PACKAGE = Path(__file__).parents[1]


class CodeCache(FunctionCache):
    """A function's cache, valid while its file and all that it imports from this package are unchanged."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _fingerprint(Path(inspect.getfile(function)))
        self._cache_file: Any = _FilePerSignature(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load code without first setting up Numba's compiler, which would cost every process a third of a second."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


class _FilePerSignature:
    def __init__(self, folder: str, name: str, stamp: str) -> None:
        self.folder, self.name, self.stamp = folder, name, stamp

    def load(self, key: tuple[Any, ...]) -> Any:
        return self._file(key).load(key)

    def save(self, key: tuple[Any, ...], code: Any) -> None:
        self._file(key).save(key, code)

    def _file(self, key: tuple[Any, ...]) -> IndexDataCacheFile:
        signature = hashlib.sha256(repr(key[:2]).encode()).hexdigest()[:12]  # the argument types and the processor
        return IndexDataCacheFile(self.folder, f"{self.name}.{signature}", self.stamp)


def _fingerprint(file: Path) -> str:
    files = [file]
    for importer in files:
        files += [imported for imported in _imports(importer.read_bytes()) if imported not in files]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


@cache
def _imports(source: bytes) -> list[Path]:
    modules = [PACKAGE.parent.joinpath(*name.split(".")) for name in _imported_names(source)]
    candidates = [path for module in modules for path in (module.with_suffix(".py"), module / "__init__.py")]
    return sorted({path for path in candidates if path.is_relative_to(PACKAGE) and path.is_file()})


def _imported_names(source: bytes) -> Iterator[str]:
    for statement in ast.parse(source).body:
        match statement:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(str(module), names):
                yield from (module, *(f"{module}.{alias.name}" for alias in names))
