"""`prml-book`: give a reader a copy of the notebooks and their configuration, or bring their copy up to date."""

import argparse
from pathlib import Path

from prml_core.cli.files import copy_book, find_book, update_book


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Copy the book into a folder. No file is overwritten without --update."
    )
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument(
        "--update",
        action="store_true",
        help="bring a copy up to this release: keep each replaced file in DIR/backups, and carry your attempts over",
    )
    arguments = parser.parse_args()
    folder = arguments.folder
    try:
        if arguments.update:
            report = update_book(find_book(), folder)
        else:
            kept = copy_book(find_book(), folder)
            report = [f"Kept your {path}, which differs from this release's." for path in kept]
            report += [f'To get those with your attempts in them: prml-book --update "{folder}"'] if kept else []
    except (OSError, ValueError) as error:
        parser.exit(1, f"prml-book: {error}\n")
    print(*report, f"The book is in {folder}.", sep="\n")
    print(f'  Run it:   jupyter lab "{folder}"\n  Build it: jupyter-book build "{folder}"')
