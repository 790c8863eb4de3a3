"""nbval can fail: in a copy of the project, a wrong step and a wrong number are both caught."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NOTEBOOK = "book/rvm/alpha-update.ipynb"


@pytest.mark.parametrize(
    ("path", "right", "wrong", "symptom"),
    [
        (NOTEBOOK, "(-(m[i] ** 2), ", "(m[i] ** 2, ", "step 5 of (10) fails: it is refuted"),
        (
            "prml_core/linear/evidence.py",
            "float(residual @ residual)",
            "float(2 * residual @ residual)",
            "Not equal to tolerance",
        ),
        ("prml_core/symbolic/notes.py", '"> 0"', '"> 1"', "mismatch 'text/"),
    ],
    ids=["a flipped sign in a step", "a changed number in the library", "a changed output that nothing asserts"],
)
def test_nbval_catches(tmp_path, path, right, wrong, symptom):
    for folder in ("book", "prml_core"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    source = (tmp_path / path).read_text(encoding="utf-8")
    assert source.count(right) == 1
    (tmp_path / path).write_text(source.replace(right, wrong), encoding="utf-8")

    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "--exitfirst", NOTEBOOK]
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"}
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert run.returncode == pytest.ExitCode.TESTS_FAILED
    assert symptom in run.stdout
