"""The checker: write a step in PRML's notation, and have it proved for every size or refuted by an example.

`expressions` holds the nodes and `printing` shows them. `provers` and `refuter` judge a claim independently,
and `rules` lists what the provers trust. Nothing here knows any chapter.
"""

from prml_core.symbolic.concrete import evaluate, explicit
from prml_core.symbolic.derivation import Derivation, assumed, definitions, derive
from prml_core.symbolic.errors import ShapeError, StepError
from prml_core.symbolic.expressions import Chain, Distribution
from prml_core.symbolic.results import Result, recall
from prml_core.symbolic.rules import Rule
from prml_core.symbolic.solution import Solution
from prml_core.symbolic.verdict import Verdict, check
from prml_core.symbolic.vocabulary import (
    as_written,
    d,
    define,
    det,
    diag,
    equation,
    fraction,
    identity,
    inverse,
    ln,
    matrix,
    notation,
    power,
    product,
    squared_norm,
    sum_over,
    total,
    trace,
    unit,
    varying,
    vector,
)

__all__ = [
    "Chain",
    "Derivation",
    "Distribution",
    "Result",
    "Rule",
    "ShapeError",
    "Solution",
    "StepError",
    "Verdict",
    "as_written",
    "assumed",
    "check",
    "d",
    "define",
    "definitions",
    "derive",
    "det",
    "diag",
    "equation",
    "evaluate",
    "explicit",
    "fraction",
    "identity",
    "inverse",
    "ln",
    "matrix",
    "notation",
    "power",
    "product",
    "recall",
    "squared_norm",
    "sum_over",
    "total",
    "trace",
    "unit",
    "varying",
    "vector",
]
