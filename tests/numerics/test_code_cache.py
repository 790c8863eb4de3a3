import shutil

import pytest

from tests.numerics.processes import ROOT, run

PROGRAM = "from prml_core.outer import f; print(f(1), len(f.stats.cache_hits))"
KERNEL = "from prml_core.numerics.compiled import kernel\n{}\n@kernel\ndef {}(x):\n    return {}\n"


@pytest.fixture
def package(tmp_path):
    """A package in which a compiled function calls one from a second file, which takes a constant from a third."""
    package = tmp_path / "prml_core"
    shutil.copytree(ROOT / "prml_core/numerics", package / "numerics", ignore=shutil.ignore_patterns("__pycache__"))
    (package / "__init__.py").touch()
    (package / "outer.py").write_text(KERNEL.format("from prml_core import inner", "f", "inner.g(x)"))
    (package / "inner.py").write_text(KERNEL.format("from prml_core.constant import C", "g", "C * x"))
    (package / "constant.py").write_text("C = 2")
    return package


def test_code_is_reused_until_a_file_that_it_rests_on_changes(package):
    assert run(PROGRAM, package.parent) == "2 0\n"
    (package / "unrelated.py").write_text("C = 4")
    assert run(PROGRAM, package.parent) == "2 1\n"
    (package / "constant.py").write_text("C = 3")
    assert run(PROGRAM, package.parent) == "3 0\n"


def test_cached_code_runs_without_the_compiler(package):
    program = f"{PROGRAM}; import sys; print('numba.np.linalg' in sys.modules)"
    assert [run(program, package.parent) for _ in range(2)] == ["2 0\nTrue\n", "2 1\nFalse\n"]


def test_constant_arguments_share_one_compilation(package):
    (package / "outer.py").write_text(KERNEL.format("from prml_core.inner import g", "f", "g(3) + g(4) + g(x)"))
    assert run("from prml_core.outer import f, g; print(f(1), len(g.signatures))", package.parent) == "16 1\n"


def test_signatures_share_no_file(package):
    run("from prml_core.inner import g; g(1); g(1.0)", package.parent)
    assert len(list(package.glob("__pycache__/inner.g*.nbi"))) == 2


def test_code_runs_where_no_folder_can_be_written_to(package):
    for folder in package, package / "numerics":  # A file in a folder's place stops even the superuser.
        (folder / "__pycache__").touch()
    nowhere = str(package / "constant.py")
    assert run(PROGRAM, package.parent, HOME=nowhere, XDG_CACHE_HOME=nowhere) == "2 0\n"
