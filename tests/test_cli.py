from prml_core.cli import copy_book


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
