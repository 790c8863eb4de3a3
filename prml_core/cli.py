"""`prml-book DIR`: give the reader a copy of the notebooks and their configuration."""

import argparse
from importlib.resources import files
from pathlib import Path

CONTENTS = ("_config.yml", "_toc.yml", "book/**/*")


def find_book() -> Path:
    """Return the folder that holds the book. A checkout comes first, since its installed copy does not follow edits."""
    checkout = Path(__file__).parents[1]
    return checkout if (checkout / "_toc.yml").is_file() else Path(str(files("prml_book") / "_toc.yml")).parent


def copy_book(source: Path, folder: Path) -> list[Path]:
    """Copy the files that the folder lacks. Return those that it has in another version, which are left alone."""
    kept = []
    for original in sorted(path for pattern in CONTENTS for path in source.glob(pattern) if path.is_file()):
        relative = original.relative_to(source)
        if any(part.startswith((".", "__")) for part in relative.parts):
            continue
        copy, content = folder / relative, original.read_bytes()
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            with copy.open("xb") as file:
                file.write(content)
        except FileExistsError:
            kept += [copy] if copy.read_bytes() != content else []
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description="Copy the book into a folder. No existing file is overwritten.")
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder
    try:
        kept = copy_book(find_book(), folder)
    except OSError as error:
        parser.exit(1, f"prml-book: {error}\n")
    for path in kept:
        print(f"Kept your {path}, which differs from this release's. Move it away and run again to get that one.")
    print(f'The book is in {folder}.\n  Run it:   jupyter lab "{folder}"\n  Build it: jupyter-book build "{folder}"')
