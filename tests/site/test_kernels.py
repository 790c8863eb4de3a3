"""A forked kernel is a new one: it has its own folder and environment, and nothing that another notebook did."""

import os
import sys

import pytest
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from prml_core.site.kernels import fork_kernels

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its kernels")


def printed(code, folder):
    fork_kernels()
    notebook = NotebookClient(new_notebook(cells=[new_code_cell(code)]), coalesce_streams=True).execute(cwd=folder)
    return "".join(output.text for output in notebook.cells[0].outputs).strip()


def test_the_library_is_loaded_but_no_notebook_sees_what_another_did(tmp_path):
    assert printed("import sys; print('prml_core.hmm' in sys.modules, 'np' in dir())", tmp_path) == "True False"
    printed("import prml_core.hmm; prml_core.hmm.spoilt = True", tmp_path)
    assert printed("import prml_core.hmm; print(hasattr(prml_core.hmm, 'spoilt'))", tmp_path) == "False"


def test_each_kernel_has_the_folder_and_the_environment_of_its_own_start(tmp_path, monkeypatch):
    code = "import os, mine; print(os.getcwd(), os.environ.get('COLOUR'))"
    (tmp_path / "mine.py").touch()
    with monkeypatch.context() as patch:
        patch.setenv("COLOUR", "red")
        assert printed(code, tmp_path) == f"{tmp_path} red"
    assert printed(code, tmp_path) == f"{tmp_path} None"


def test_a_kernel_that_dies_is_noticed_and_one_that_is_done_is_gone(tmp_path):
    with pytest.raises(DeadKernelError):
        printed("import os; os._exit(1)", tmp_path)
    with pytest.raises(ProcessLookupError):
        os.kill(int(printed("import os; print(os.getpid())", tmp_path)), 0)


def test_pyplot_draws_in_the_notebook(tmp_path):
    assert "inline" in printed("import matplotlib.pyplot as plt; print(plt.get_backend())", tmp_path)
