from pathlib import Path

from prml_core.cli import copy_book, find_book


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
    assert find_book().samefile(Path(__file__).parents[1])
    copy_book(find_book(), tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["_config.yml", "_toc.yml", "book"]
