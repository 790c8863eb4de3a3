"""The Sphinx extension that puts the checker in the pages. It uses no network: see `runtime_downloads`."""

import hashlib
import json
import os
import re
import shutil
from base64 import b64decode
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.display import progress_message
from sphinx.util.osutil import relative_uri

from prml_core.site.packages import LIBRARY
from prml_core.site.runtime_downloads import FOLDER, PINS, downloaded
from prml_core.site.runtime_packing import licences, pack

logger = logging.getLogger(__name__)

SOURCES = LIBRARY / "online/static"
SCRIPTS = ("answers.js", "checker.js", "box.js", "progress.js")
ONLINE = "_static/online"
ADDRESS = re.compile(r"data:application/x-prml-(\w+);base64,([\w+/=]+)")
UNKEYED = re.compile(r'(data-[\w-]+) data-key=""')

Runtime = dict[str, str | int] | None


def prepare(app: Sphinx) -> None:
    """Have the notebooks' kernels make boxes, and put the scripts and the runtime in the site."""
    os.environ["PYTHONSTARTUP"] = str(Path(__file__).with_name("runtime_startup.py"))
    if app.builder.format != "html":
        return
    shutil.rmtree(folder := Path(app.outdir, ONLINE), ignore_errors=True)
    (folder / "boxes").mkdir(parents=True)
    for name in ("worker.js", "online.css"):
        shutil.copy(SOURCES / name, folder)
    # The runtime is packed while the notebooks run.
    runtime = ThreadPoolExecutor(1).submit(copy_runtime, Path(app.outdir).parent / FOLDER.name, folder)
    app.connect("env-updated", lambda *_: write_script(folder, runtime))
    app.add_js_file("online/online.js", loading_method="defer")
    app.add_css_file("online/online.css")

    exercises: dict[str, list[str]] = {}
    app.connect("doctree-resolved", partial(settle_boxes, exercises))
    app.connect("build-finished", lambda *_: (folder / "exercises.json").write_text(json.dumps(exercises)))


def write_script(folder: Path, packing: Future[Runtime]) -> None:
    """Join the scripts, since a browser loads no module from a file:// address, where a box must keep its text."""
    with progress_message("packing the checker for browsers"):
        runtime = packing.result()
    if runtime is None:
        logger.info("The boxes will mark nothing. For that, first run: python -m prml_core.site.runtime_downloads")
    settings = f'"use strict";\nconst FOLDER = document.currentScript.src;\nconst RUNTIME = {json.dumps(runtime)};\n'
    scripts = [(SOURCES / name).read_text(encoding="utf-8") for name in SCRIPTS]
    (folder / "online.js").write_text("\n".join(["(() => {", settings, *scripts, "})();\n"]), encoding="utf-8")


def copy_runtime(cache: Path, folder: Path) -> Runtime:
    """Return what worker.js needs to know of the runtime, or None if it has not been downloaded."""
    if len(downloads := downloaded(cache)) < len(PINS):
        return None
    python, checker = pack(downloads, cache)
    for packed in (python, checker):
        shutil.copytree(packed, folder / packed.name, ignore=shutil.ignore_patterns("python_stdlib.zip"))
    (folder / "licences.txt").write_bytes(licences(downloads))
    archives = (python / "stdlib.zip.bin", python / "packages.zst", checker / "checker.zst")
    return {"python": python.name, "checker": checker.name, "bytes": sum(path.stat().st_size for path in archives)}


def settle_boxes(exercises: dict[str, list[str]], app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Key each box by its page and its cell's id, which outlive edits, and move what it carries to a file."""
    source = Path(app.env.doc2path(page))
    cells = json.loads(source.read_bytes())["cells"] if source.suffix == ".ipynb" else []
    seen: Counter[str] = Counter()

    def keyed(cell: str, box: re.Match[str]) -> str:
        seen[cell] += 1
        key = f"{page}#{cell}" + (f"/{seen[cell]}" if seen[cell] > 1 else "")
        if box[1] == "data-exercise":
            exercises.setdefault(page, []).append(key)
        return f'{box[1]} data-key="{key}"'

    def moved(address: re.Match[str]) -> str:
        content = b64decode(address[2])
        path = f"{ONLINE}/boxes/{hashlib.sha256(content).hexdigest()[:16]}.{address[1]}"
        Path(app.outdir, path).write_bytes(content)
        return relative_uri(app.builder.get_target_uri(page), path)

    for container in doctree.findall(lambda node: isinstance(node, nodes.container) and "cell_index" in node):
        place = container["cell_index"]
        cell = cells[place].get("id", str(place)) if cells else str(place)
        for raw in container.findall(nodes.raw):
            raw[:] = [nodes.Text(ADDRESS.sub(moved, UNKEYED.sub(partial(keyed, cell), raw.astext())))]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", prepare)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
