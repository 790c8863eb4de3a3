"""The contracts of `make lint` hold for a package that they do not name."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.site.small_book import ROOT, copy_library


@pytest.mark.parametrize(
    ("imports", "contract"),
    [
        ({"toy/a": "prml_core.toy.b", "toy/b": "prml_core.toy.a"}, "No circle"),
        ({"toy/a": "prml_core.hmm", "hmm/extra": "prml_core.toy"}, "No circle"),
        ({"toy/a": "prml_core.symbolic"}, "The numerics use no checker"),
        ({"linear/extra": "prml_core.toy"}, "What the models share knows no model"),
        ({"toy/a": "matplotlib"}, "Only what makes the pages needs the book's extra"),
        ({"equations/toy": "prml_core.toy"}, "The checker uses no numerics, and knows no chapter"),
    ],
)
def test_an_import_inside_a_function_of_a_new_package_is_caught(tmp_path, imports, contract):
    library = copy_library(tmp_path)
    (library / "toy").mkdir()
    (library / "toy/__init__.py").touch()
    for module, imported in imports.items():
        (library / f"{module}.py").write_text(f"def hidden():\n    import {imported}\n")
    command = [Path(sys.executable).with_name("lint-imports"), "--config", ROOT / "pyproject.toml"]
    run = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONUTF8": "1"}, capture_output=True)
    assert f"{contract} BROKEN".encode() in run.stdout
