import shutil
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]
WANTED = {
    "_config.yml": "prml_book/_config.yml",
    "_toc.yml": "prml_book/_toc.yml",
    "book/part/page.ipynb": "prml_book/book/part/page.ipynb",
    "book/_static/book.css": "prml_book/book/_static/book.css",
    "prml_core/__init__.py": "prml_core/__init__.py",
    "prml_core/datasets/data/nile.csv": "prml_core/datasets/data/nile.csv",
}
LITTER = [
    "_build/html/index.html",
    "book/_build/html/index.html",
    "book/part/.ipynb_checkpoints/page-checkpoint.ipynb",
    "book/__pycache__/conftest.pyc",
    "prml_core/__pycache__/compiled.nbi",
    "prml_core/.DS_Store",
    "tests/test_something.py",
]


def test_a_wheel_from_a_used_checkout_holds_the_library_and_the_book_alone(tmp_path):
    for name in [*WANTED, *LITTER, "README.md"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    [wheel] = WheelBuilder(str(tmp_path)).build(versions=["standard"])
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == set(WANTED.values())
