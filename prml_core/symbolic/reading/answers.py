"""Reading a reader's answer to an exercise, in which every symbol is one of the exercise's own."""

from collections.abc import Iterable, Sequence
from typing import Any

from sympy import Expr

from prml_core.symbolic.expressions import as_expression
from prml_core.symbolic.printing import latex_to_text, text
from prml_core.symbolic.reading.context import Context
from prml_core.symbolic.reading.lines import read_lines
from prml_core.symbolic.reading.macros import expanded
from prml_core.symbolic.reading.moments import UNNAMED
from prml_core.symbolic.reading.parser import parse
from prml_core.symbolic.reading.syntax import Tree, written


def read_answer(lines: Sequence[Any], names: Iterable[Expr] = ()) -> list[Expr]:
    """Return the lines as expressions. One that is a string is LaTeX, in the symbols of the others and these names."""
    typed = [_tree(line, number) if isinstance(line, str) else as_expression(line) for number, line in enumerate(lines)]
    if not any(isinstance(line, Tree) for line in typed):
        return typed
    context = Context.of([*names, *(line for line in typed if not isinstance(line, Tree))])
    read, _ = read_lines(typed, context)
    for number, line in enumerate(read):
        if line.guessed:
            known = ", ".join(dict.fromkeys(text(sense.meaning) for sense in context.senses))
            raise ValueError(f"line {number}: {latex_to_text(written(line.guessed[0]))} is none of the symbols {known}")
        if any(sense and sense.meaning.has(UNNAMED) for _, sense in line.names):
            raise ValueError(f"line {number}: it takes an expectation that the exercise does not have")
        if isinstance(line.value, ValueError):
            raise type(line.value)(f"line {number}: {line.value}")
    return [line.value for line in read]


def _tree(line: str, number: int) -> Tree:
    """A line may stand between dollar signs, and begin with the = or ⇔ that joins it to the one before."""
    try:
        tokens = expanded(line.strip().strip("$"))
        return parse(tokens[1:] if tokens[:1] and tokens[0].text in ("=", r"\iff") else tokens)
    except ValueError as error:
        advice = "" if set(line).isdisjoint("\a\b\f\r\v") else "; write LaTeX as a raw string, such as r'\\beta'"
        raise ValueError(f"line {number}: {error}{advice}") from None
