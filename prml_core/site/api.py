"""The API reference, as HTML made from the docstrings."""

import inspect
import re
from collections.abc import Container, Iterator
from functools import cached_property
from html import escape
from importlib import import_module
from typing import Any

from markdown_it import MarkdownIt

from prml_core.site.citations import NUMBER

SECTION = re.compile(r"\n(?=\w+\n-{3,}\n)")  # scikit-learn's lists of parameters keep their layout


def public_members(package: str) -> Iterator[tuple[str, Any]]:
    """Yield each public function and class of a package, and after a class its documented members."""
    module = import_module(package)
    for name in sorted(module.__all__, key=str.lower):
        if callable(member := getattr(module, name)):
            yield name, member
        if inspect.isclass(member):
            for attribute in dir(member):
                value = inspect.getattr_static(member, attribute)
                if not attribute.startswith("_") and _is_ours(value) and value.__doc__:
                    yield f"{name}.{attribute}", value


def reference(package: str, labels: Container[str]) -> str:
    """Return a package's reference, in which each of these labels is a link."""

    def linked(number: re.Match[str]) -> str:
        return f'<a data-cite="{number[1]}">{number[0]}</a>' if number[1] in labels else number[0]

    def entry(name: str, member: Any) -> str:
        prose, *sections = SECTION.split(inspect.cleandoc(member.__doc__ or ""), maxsplit=1)
        text = MarkdownIt("commonmark", {"html": False}).render(prose)
        text += "".join(f"<pre>{escape(section)}</pre>" for section in sections)
        heading = f"<code><b>{name}</b>{escape(_parameters(member))}</code>"
        style = "prml-member" if "." in name else "prml-name"
        return f'<div class="{style}"><dt id="{package}.{name}">{heading}</dt><dd>{NUMBER.sub(linked, text)}</dd></div>'

    entries = [entry(*pair) for pair in public_members(package)]
    return f'<p><code>from {package} import …</code></p><dl class="prml-api">{"".join(entries)}</dl>'


def _is_ours(member: Any) -> bool:
    function = (
        member.fget if isinstance(member, property) else member.func if isinstance(member, cached_property) else member
    )
    return inspect.isfunction(function) and function.__module__.startswith("prml_core")


def _parameters(member: Any) -> str:
    if not callable(member) or (inspect.isclass(member) and issubclass(member, Exception)):
        return ""
    parameters = inspect.signature(member).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters if p.name != "self"]))
