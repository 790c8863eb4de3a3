"""Sources to archives of bytecode. This runs in the browser's Python, since each version has bytecode of its own."""

import marshal
import warnings
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from zipfile import ZipFile, ZipInfo

HEADER = MAGIC_NUMBER + bytes(12)  # with no source beside it, bytecode is not checked for its date

warnings.simplefilter("ignore", SyntaxWarning)  # the style of other packages is their own affair


def archives(marshalled: bytes) -> list[tuple[str, bytes]]:
    return [(name, _archived(name, sources)) for name, sources in marshal.loads(marshalled).items()]


def _archived(name: str, sources: dict[str, bytes]) -> bytes:
    """Return a dictionary of files, which takes Python to open, or else a zip for Python to start from."""
    files = dict(_compiled(*file) for file in sources.items())
    if name.endswith(".zst"):
        return marshal.dumps(files)
    with ZipFile(result := BytesIO(), "w") as archive:
        for path, content in files.items():
            archive.writestr(ZipInfo(path), content)
    return result.getvalue()


def _compiled(path: str, content: bytes) -> tuple[str, bytes]:
    """Only our own docstrings are kept: the checker reads them to find the sections of PRML."""
    if not path.endswith(".py"):
        return path, content
    code = compile(content, path, "exec", optimize=0 if path.startswith("prml_core/") else 2)
    return f"{path}c", HEADER + marshal.dumps(code)
