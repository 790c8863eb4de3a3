"""`prml-check`: find the wrong lines in a student's notes."""

import argparse
import sys
from pathlib import Path

from prml_core.notes.checking import check_notes
from prml_core.symbolic.printing import printable


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="prml-check",
        description="Check each step of a derivation, and point at the lines that are wrong.",
        epilog="The exit status is 1 if a step is wrong, 2 if the notes cannot be read, and otherwise 0.",
    )
    parser.add_argument("file", metavar="FILE", help="LaTeX, Markdown, a notebook or plain text; - for standard input")
    parser.add_argument(
        "--section", metavar="7.2", help="give letters the meanings that they have in this part of PRML"
    )
    parser.add_argument(
        "--with",
        dest="using",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="take macros and declarations from this file too; may be repeated",
    )
    parser.add_argument("--json", action="store_true", help="print every step as JSON")
    parser.add_argument("--html", metavar="REPORT", type=Path, help="also write a page that shows each step as read")
    arguments = parser.parse_args()
    notes, page = Path(arguments.file), arguments.html
    if page and page.resolve() in [path.resolve() for path in (notes, *arguments.using)]:
        parser.error(f"the report would overwrite {page}")
    try:
        report = check_notes(notes, arguments.section, using=arguments.using, progress=sys.stderr.isatty())
        print(report.json() if arguments.json else report)
        if page:
            page.write_text(report.html(), encoding="utf-8")
    except (OSError, ValueError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
        parser.exit(2, printable(f"prml-check: {cause}\n"))
    except KeyboardInterrupt:
        parser.exit(130)
    parser.exit(1 if report.having("wrong") else 0)
