"""The names of PRML's equations, which each part lists in its `names.yml`."""

from pathlib import Path

import yaml


def read_names(book: Path) -> dict[str, str]:
    """Return the name of each label. Every key is read as text, or 7.90 would be 7.9."""
    texts = [path.read_text(encoding="utf-8") for path in sorted(book.glob("*/names.yml"))]
    return yaml.load("\n".join(texts), yaml.BaseLoader) or {}
