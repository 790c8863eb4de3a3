"""Sources to an archive of bytecode. This runs in the browser's Python, since each version has bytecode of its own."""

import gzip
import marshal
import warnings
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from zipfile import ZipFile, ZipInfo

HEADER = MAGIC_NUMBER + bytes(12)  # with no source beside it, bytecode is not checked for its date
ZSTD = {"compression_level": 12, "window_log": 26}  # level 19 saves a tenth, in ten times as long

warnings.simplefilter("ignore", SyntaxWarning)  # the style of other packages is their own affair


def archived(marshalled: bytes, name: str) -> bytes:
    """Return a dictionary of files in Zstandard, which takes Python to open, or else a zip for Python to start from."""
    files = dict(_compiled(*file) for file in marshal.loads(marshalled).items())
    if name.endswith(".zst"):
        zstd = import_module("compression.zstd")
        options = {zstd.CompressionParameter[option]: value for option, value in ZSTD.items()}
        return zstd.compress(marshal.dumps(files), options=options)
    with ZipFile(result := BytesIO(), "w") as archive:
        for path, content in files.items():
            archive.writestr(ZipInfo(path), content)
    return gzip.compress(result.getvalue(), compresslevel=6)


def _compiled(path: str, content: bytes) -> tuple[str, bytes]:
    """Only our own docstrings are kept: the checker reads them to find the sections of PRML."""
    if not path.endswith(".py"):
        return path, content
    code = compile(content, path, "exec", optimize=0 if path.startswith("prml_core/") else 2)
    return f"{path}c", HEADER + marshal.dumps(code)
