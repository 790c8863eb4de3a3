import ast
import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from prml_core.cli.files import copy_book, find_book, update_book

RELEASED_PAGE = Path(__file__).with_name("beta-update-0.2.json")
PLACEHOLDER = "# Your lines go here, with commas between them."


def test_a_changed_file_is_kept_and_a_missing_one_restored(tmp_path):
    source, folder = tmp_path / "release", tmp_path / "my book"
    for name in ("_toc.yml", "book/a.ipynb", "book/b.ipynb", "book/.ipynb_checkpoints/a.ipynb"):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(name)

    assert copy_book(source, folder) == []
    assert sorted(path.name for path in folder.rglob("*.*")) == ["_toc.yml", "a.ipynb", "b.ipynb"]

    (folder / "book/a.ipynb").write_text("my notes")
    (folder / "book/b.ipynb").unlink()
    assert copy_book(source, folder) == [folder / "book/a.ipynb"]
    assert (folder / "book/a.ipynb").read_text() == "my notes"
    assert (folder / "book/b.ipynb").read_text() == "book/b.ipynb"


def test_a_checkout_gives_its_present_book_and_nothing_else(tmp_path):
    assert find_book().samefile(Path(__file__).parents[2])
    copy_book(find_book(), tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["_config.yml", "_toc.yml", "book"]


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def prml_book(*arguments):
    return subprocess.run([Path(sys.executable).with_name("prml-book"), *arguments], capture_output=True, text=True)


@pytest.fixture
def copy(tmp_path):
    """A copy from release 0.2, with an attempt at its first exercise and a page of the reader's own."""
    (tmp_path / "book/rvm").mkdir(parents=True)
    page = RELEASED_PAGE.read_text(encoding="utf-8").replace(PLACEHOLDER, "-N / beta * power(beta, -N),  # ½ sure", 1)
    (tmp_path / "book/rvm/beta-update.ipynb").write_text(page, encoding="utf-8")
    (tmp_path / "book/mine.ipynb").write_text("my own")
    (tmp_path / "_toc.yml").write_text("my contents")
    return tmp_path


def test_a_released_copy_is_backed_up_and_then_runs_with_its_attempt(copy):
    before = files_in(copy)
    assert "prml-book --update" in prml_book(copy).stdout
    assert prml_book("--update", copy).returncode == 0

    [backup] = (copy / "backups").iterdir()
    assert files_in(backup) | {"book/mine.ipynb": (copy / "book/mine.ipynb").read_bytes()} == before
    for name in "_toc.yml", "book/welcome.ipynb":
        assert (copy / name).read_bytes() == (find_book() / name).read_bytes()
    notebook = nbformat.read(copy / "book/rvm/beta-update.ipynb", as_version=4)
    nbformat.validate(notebook)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    [attempt] = [place for place, source in enumerate(code) if "# ½ sure" in source]
    *statements, call = ast.parse("\n".join(code[: attempt + 1])).body
    exec(ast.unparse(statements), names := {})
    assert "Solved" in repr(eval(ast.unparse(call), names))

    updated = files_in(copy)
    assert prml_book("--update", copy).returncode == 0
    assert files_in(copy) == updated


def test_a_later_update_keeps_the_earlier_backup(copy):
    update_book(find_book(), copy)
    (copy / "_toc.yml").write_text("changed again")
    update_book(find_book(), copy)
    assert sorted(path.read_text() for path in copy.glob("backups/*/_toc.yml")) == ["changed again", "my contents"]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_an_editors_encoding_and_line_ends_change_nothing(copy, encoding, newline):
    page = copy / "book/rvm/beta-update.ipynb"
    text = page.read_text(encoding="utf-8")
    update_book(find_book(), copy)
    expected = page.read_bytes()
    page.write_text(text, encoding=encoding, newline=newline)
    update_book(find_book(), copy)
    assert page.read_bytes() == expected


@pytest.mark.parametrize(
    "content",
    [b"", b'{"cells": [', b"[]", b"\xff\xfd", json.dumps({"cells": [{"cell_type": "code", "source": [1]}]}).encode()],
)
def test_a_damaged_notebook_is_named_and_nothing_changes(copy, content):
    (copy / "book/welcome.ipynb").write_bytes(content)
    before, run = files_in(copy), prml_book("--update", copy)
    assert run.returncode == 1
    assert "welcome.ipynb cannot be read as a notebook" in run.stderr
    assert files_in(copy) == before


def test_nothing_is_replaced_if_no_backup_can_be_made(copy):
    (copy / "backups").write_text("a file in the way")
    before = files_in(copy)
    assert prml_book("--update", copy).returncode == 1
    assert files_in(copy) == before


def test_a_folder_that_is_no_copy_is_refused(tmp_path):
    assert "holds no copy of the book" in prml_book("--update", tmp_path).stderr
    assert list(tmp_path.iterdir()) == []
