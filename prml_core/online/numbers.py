"""A typed number, list or table, as people write one or as Python prints it."""

import re

import numpy as np

_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
_WRAPPING = re.compile(r"(np\.)?(array|float64)|\$")
_ROW_END = re.compile(r"[;\n]")
_INNERMOST = re.compile(r"\[([^\[\]]*)\]")
_GROUPED_DIGITS = re.compile(r"-?\d+(,\d+)+(\.\d*)?")


def read_numbers(text: str, shape: tuple[int, ...]) -> np.ndarray:
    """Return the numbers, in the wanted shape if they can be meant so. Raise ValueError if an entry is no number.

    A table has a row on each line, between semicolons or in each pair of brackets.
    """
    text = re.sub(r"\s*/\s*", "/", _FRACTION.sub(r"\1/\2", _WRAPPING.sub("", text.replace("−", "-")))).strip()
    if not shape and _GROUPED_DIGITS.fullmatch(text):
        raise ValueError("Write one number, with a point for its decimals and no comma.")
    pieces = _INNERMOST.findall(text) if text.count("[") > 1 else _ROW_END.split(text)
    rows = [row for piece in pieces if (row := [_number(x) for x in re.findall(r"[^\s,;()\[\]]+", piece)])]
    if len(set(map(len, rows))) > 1 and len(shape) > 1:
        raise ValueError("The rows are not all of one length.")
    entries = np.array([entry for row in rows for entry in row])
    is_table = len(rows) > 1 and len(rows[0]) > 1 and len(shape) == 2
    if is_table:
        return entries.reshape(len(rows), -1)
    return entries.reshape(shape) if entries.size == np.prod(shape) else entries.squeeze()


def _number(entry: str) -> float:
    numerator, bar, denominator = entry.partition("/")
    try:
        return float(numerator) / float(denominator if bar else 1)
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"{entry} is not a number. Write one such as 0.25, 1/4 or 2.5e-1.") from None
