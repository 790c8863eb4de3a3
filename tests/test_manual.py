"""Every code block of the README and the manual runs.

A page's Python blocks run in order, as one program. Commands run in a small checkout that has the real library and
configuration, with pip offline and changing nothing: `.ci/install-routes` installs for real.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from nbformat.v4 import new_code_cell

from prml_core.site.runtime_downloads import FOLDER, download
from tests.programs import run_program
from tests.site.small_book import ROOT, copy_library, write_book

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("book/reference/*.md"))]
PIP = {"PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "false"}
# What would run for minutes or for ever is stopped once it has printed this.
UNDER_WAY = {r"\blab\b": r"is running at", r"\bserve\b": r"Serving HTTP", r"tests.benchmarks": r"\d"}


def blocks(page, *languages):
    """Return a page's code blocks, fenced or indented, in these languages or else in any."""
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    code = [x for x in tokens if x.type in ("fence", "code_block") and not x.info.startswith("{")]
    return [x for x in code if not languages or x.info in languages]


def commands(block):
    """Return the lines to type. A console block has a prompt before each, and its other lines are output."""
    lines = block.content.splitlines()
    return [line[2:] for line in lines if line.startswith("$ ")] if block.info == "console" else lines


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_block_is_in_a_language_that_is_run(page):
    assert blocks(page) == blocks(page, "python", "sh", "console")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_runs(page, tmp_path):
    program = "\n".join(block.content for block in blocks(page, "python"))
    (tmp_path / "page.py").write_text(program, encoding="utf-8")
    ran = run_program(["page.py"], tmp_path)
    assert ran.returncode == 0, ran.stderr


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    cell = new_code_cell("import prml_core")
    write_book(folder, {"book/welcome": [cell], "book/hmm/em": [cell]})
    copy_library(folder)
    shutil.copytree(ROOT / "tests/benchmarks", folder / "tests/benchmarks")
    for name in ".gitignore", "Makefile", "README.md", "pyproject.toml", "requirements.txt", "book/my-notes.tex":
        shutil.copy(ROOT / name, folder / name)
    (folder / "tests/test_library.py").write_text("def test_import():\n    import prml_core\n")
    commit = "git init -q && git add . && git -c user.name=test -c user.email=test@example.org commit -qm Test"
    subprocess.run(commit, shell=True, cwd=folder, check=True)
    download(folder / FOLDER)  # the commands' pip may not use the network
    (folder / ".venv").mkdir()
    for name in "bin", "lib", "pyvenv.cfg":
        (folder / ".venv" / name).symlink_to(Path(sys.prefix, name))
    (folder / ".venv/.installed").touch()
    (folder / ".jupyter").mkdir()
    (folder / ".jupyter/jupyter_server_config.py").write_text("c.ServerApp.allow_root = True\n")
    return folder


def run(command, folder):
    """Return whether a command succeeded or got under way, and what it printed."""
    sign = next((sign for pattern, sign in UNDER_WAY.items() if re.search(pattern, command)), None)
    environment = os.environ | PIP | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    environment |= {"JUPYTER_CONFIG_DIR": str(folder / ".jupyter"), "BROWSER": "true", "PYTHONPATH": str(folder)}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    printed = ""
    with subprocess.Popen(command, shell=True, cwd=folder, env=environment, process_group=0, **streams) as process:
        for line in process.stdout:
            printed += line
            if sign and re.search(sign, line) and "Traceback" not in printed:
                os.killpg(process.pid, signal.SIGKILL)
                return True, printed
    return process.returncode == 0, printed


@pytest.mark.skipif(os.name != "posix", reason="needs make and a POSIX shell")
@pytest.mark.parametrize(
    "block",
    [pytest.param(x, id=f"{page.name}:{x.map[0] + 1}") for page in PAGES for x in blocks(page, "sh", "console")],
)
def test_commands_run(block, checkout):
    for command in commands(block):
        worked, printed = run(command.replace("/path/to/this/repository", str(checkout)), checkout)
        if not worked and command.startswith("pip install") and "==" in command:
            pytest.skip(f"the benchmark's peers are absent: {command}")
        if command.startswith("prml-check") and block.info == "console":  # it fails, having found a wrong step
            worked = block.content == f"$ {command}\n{printed}"
        assert worked, f"{command}\n{printed}"
