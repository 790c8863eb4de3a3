"""The API page: autodoc is run on every public package, and is handed docstrings that are written in Markdown."""

import re
import textwrap
from types import ModuleType
from typing import Any

from markdown_it import MarkdownIt
from sphinx.application import Sphinx
from sphinx.ext import napoleon

from prml_core.site.packages import exports, homes, public_packages

PLACEHOLDER = re.compile(r'<div data-generated="api">.*?</div>', re.DOTALL)
SECTION = re.compile(r"\n(?=\w+\n-{3,}\n)")  # where scikit-learn's lists of parameters and attributes begin
LIST_STYLE: Any = napoleon.Config(napoleon_use_param=False, napoleon_custom_sections=[("Attributes", "params_style")])


def list_packages(app: Sphinx, name: str, source: list[str]) -> None:
    """Put a section for each public package where a page asks for the API."""
    if found := PLACEHOLDER.search(source[0]):
        home = homes()
        source[0] = source[0].replace(found[0], "\n".join(section(package, home) for package in public_packages()))


def section(package: ModuleType, home: dict[Any, str]) -> str:
    """Return a package's section in MyST. What it only passes on from another package is a link."""
    directives, links = [f".. automodule:: {package.__name__}"], []
    for name, member in exports(package):
        if home[member] != name:
            links.append(f'<span id="{name}">{{py:obj}}`~{home[member]}`</span>')
        elif isinstance(member, type) and name.endswith(f".{member.__name__}"):  # `det` is a class used as a function
            directives.append(f".. autoclass:: {name}\n   :members:\n   :inherited-members:")
        else:
            directives.append(f".. autofunction:: {name}")
    also = f"It also offers {', '.join(links)}." if links else ""
    return "\n\n".join([f"## {package.__name__}", "```{eval-rst}", *directives, "```", also, ""])


def skip_foreign(app: Sphinx, what: str, name: str, member: Any, skip: bool, options: Any) -> bool:
    """Leave out what a class inherits from another library, such as scikit-learn."""
    definition = getattr(member, "fget", None) or getattr(member, "func", member)  # of a property, cached or not
    return skip or not (getattr(definition, "__module__", None) or "").startswith("prml_core")


def render_docstring(app: Sphinx, what: str, name: str, member: Any, options: Any, lines: list[str]) -> None:
    """Turn a docstring into reStructuredText."""
    prose, *lists = SECTION.split("\n".join(lines), maxsplit=1)
    if html := MarkdownIt("commonmark", {"html": False}).render(prose):
        lines[:] = [".. raw:: html", "", *textwrap.indent(html, "   ").splitlines(), ""]
        lines += napoleon.NumpyDocstring("".join(lists), LIST_STYLE).lines()
