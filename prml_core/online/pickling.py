"""Pickles that a later Python can open, though they hold lambdas and closures, as an exercise's form does.

Bytecode would not carry over, so such a function is stored as its source, with the values of the names that it uses.
"""

import ast
import io
import linecache
import pickle
import sys
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any

Definition = ast.Lambda | ast.FunctionDef


def dumps(value: Any) -> bytes:
    _Pickler(file := io.BytesIO(), protocol=5).dump(value)
    return file.getvalue()


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            return import_module, (value.__name__,)
        if not isinstance(value, FunctionType) or _is_importable(value):
            return NotImplemented
        definition = _definition(value.__code__)
        cells = zip(value.__code__.co_freevars, value.__closure__ or (), strict=True)
        visible = value.__globals__ | {name: cell.cell_contents for name, cell in cells}
        used = sorted({node.id for node in ast.walk(definition) if isinstance(node, ast.Name)} & visible.keys())
        # The names come after the function itself, since it may be among them.
        state = {name: visible[name] for name in used}, value.__defaults__, value.__kwdefaults__
        return _defined, (ast.unparse(definition),), state, None, None, _restore


def _is_importable(function: FunctionType) -> bool:
    module = sys.modules.get(function.__module__)
    return function.__module__ != "__main__" and getattr(module, function.__qualname__, None) is function


def _definition(code: CodeType) -> Definition:
    """Return the innermost definition that holds all of the code, less what was evaluated when it was defined."""
    spans = [(x[0::2], x[1::2]) for x in code.co_positions() if x[2] != x[3] and None not in x]

    def holds_code(node: Definition) -> bool:
        scope = node.body if isinstance(node, ast.Lambda) else node
        first, last = (scope.lineno, scope.col_offset), (scope.end_lineno, scope.end_col_offset)
        return getattr(node, "name", "<lambda>") == code.co_name and all(first <= a and b <= last for a, b in spans)

    tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    found = [node for node in ast.walk(tree) if isinstance(node, Definition) and holds_code(node)]
    if not found:
        raise pickle.PicklingError(f"the source of {code.co_qualname} cannot be found")
    definition = found[-1]
    definition.args.defaults, definition.args.kw_defaults = [], [None] * len(definition.args.kwonlyargs)
    if isinstance(definition, ast.FunctionDef):
        definition.decorator_list = []
    return definition


def _defined(source: str) -> FunctionType:
    """Return the function with a namespace of its own. From Python 3.14, its annotations have code too."""
    codes = [x for x in compile(source, "<exercise>", "exec").co_consts if isinstance(x, CodeType)]
    return FunctionType(next(code for code in codes if code.co_name != "__annotate__"), {})


def _restore(function: FunctionType, state: tuple[dict[str, Any], Any, Any]) -> None:
    names, function.__defaults__, function.__kwdefaults__ = state
    function.__globals__.update(names)
