"""Copying the book's files into a reader's folder, so that nothing of theirs is ever lost."""

import shutil
from datetime import date
from importlib.resources import files
from itertools import count
from pathlib import Path

from prml_core.cli.notebooks import merge

CONTENTS = ("_config.yml", "_toc.yml", "book/**/*")


def find_book() -> Path:
    """Return the folder that holds the book. A checkout comes first, since its installed copy does not follow edits."""
    checkout = Path(__file__).parents[2]
    return checkout if (checkout / "_toc.yml").is_file() else Path(str(files("prml_book") / "_toc.yml")).parent


def contents(source: Path) -> dict[Path, bytes]:
    """Return the book's files, by their paths within it."""
    paths = sorted(path.relative_to(source) for pattern in CONTENTS for path in source.glob(pattern) if path.is_file())
    litter = (".", "__", "_build")
    return {path: (source / path).read_bytes() for path in paths if not any(x.startswith(litter) for x in path.parts)}


def copy_book(source: Path, folder: Path) -> list[Path]:
    """Copy the files that the folder lacks. Return those that it has in another version, which are left alone."""
    kept = []
    for path, content in contents(source).items():
        if not (folder / path).exists():
            write(folder / path, content)
        elif (folder / path).read_bytes() != content:
            kept.append(folder / path)
    return kept


def update_book(source: Path, folder: Path) -> list[str]:
    """Bring a copy up to date, and return what to tell the reader.

    Every file is read before any is written, and every backup is made before any file is replaced.
    """
    if not (folder / "book").is_dir():
        raise ValueError(
            f"{folder} holds no copy of the book: it has no folder `book`. To make one, leave out --update."
        )
    report, replacements = [], {}
    for path, content in contents(source).items():
        if (folder / path).exists() and (theirs := (folder / path).read_bytes()) != content:
            try:
                content, remarks = merge(theirs, content) if path.suffix == ".ipynb" else (content, [])
            except ValueError as error:
                advice = "Nothing was changed. Repair that file or move it away, and run this again."
                raise ValueError(f"{folder / path} cannot be read as a notebook: {error}. {advice}") from error
            if content != theirs:
                replacements[path] = content
                report += [f"{path}: {remark}" for remark in remarks]
    if replacements:
        backup = back_up(folder, list(replacements))
        report.append(
            f"Files replaced: {len(replacements)}. Yours, with any edits to the book's own text, are in {backup}."
        )
    for path, content in replacements.items():
        write(folder / path, content)
    copy_book(source, folder)
    return report or ["No file needed replacing."]


def back_up(folder: Path, paths: list[Path]) -> Path:
    """Copy files into a new folder, and return it."""
    backup = next(x for n in count(1) if not (x := folder / "backups" / f"{date.today()}-{n}").exists())
    for path in paths:
        (backup / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder / path, backup / path)
    return backup


def write(path: Path, content: bytes) -> None:
    """Write a file whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(content)
    draft.replace(path)
