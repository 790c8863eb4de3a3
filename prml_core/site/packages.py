"""Finding the library's packages and public names, so that no page has to list them."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

LIBRARY = Path(__file__).parents[1]


def public_packages() -> list[ModuleType]:
    """Return the packages that have an `__all__`, in alphabetical order."""
    packages = [import_module(f"prml_core.{found.name}") for found in iter_modules([str(LIBRARY)]) if found.ispkg]
    return [package for package in packages if hasattr(package, "__all__")]


def exports(package: ModuleType) -> Iterator[tuple[str, Any]]:
    """Yield the full name of each public function and class of a package, and the thing itself."""
    for name in sorted(package.__all__, key=str.lower):
        if callable(member := getattr(package, name)):
            yield f"{package.__name__}.{name}", member


def homes() -> dict[Any, str]:
    """Return one name for each public function and class: if several packages offer it, that of the one it lives in."""
    found: dict[Any, str] = {}
    for package in public_packages():
        for name, member in exports(package):
            if member not in found or f"{member.__module__}.".startswith(f"{package.__name__}."):
                found[member] = name
    return found
