"""The checker: write a step in PRML's notation, and have it proved for every size or refuted by an example.

`expressions` holds the nodes and `printing` shows them. `provers` and `refuter` judge a claim independently,
and `rules` lists what the provers trust. Nothing here knows any chapter.
"""

from prml_core.symbolic.concrete import evaluate, explicit
from prml_core.symbolic.derivation import Derivation, derive
from prml_core.symbolic.errors import ShapeError, StepError
from prml_core.symbolic.expressions import Chain, Distribution
from prml_core.symbolic.forms import solved_for, without
from prml_core.symbolic.results import Result, recall
from prml_core.symbolic.rules import Rule
from prml_core.symbolic.solution import Solution
from prml_core.symbolic.unproved import approximation, argued, assumed, definitions, slip, solved
from prml_core.symbolic.verdict import Verdict, check
from prml_core.symbolic.vocabulary import (
    as_written,
    at,
    d,
    define,
    det,
    diag,
    equation,
    exp,
    expectation,
    fraction,
    gradient,
    identity,
    integral,
    inverse,
    ln,
    matrix,
    normal,
    notation,
    power,
    product,
    sigmoid,
    squared_norm,
    sum_over,
    total,
    trace,
    unit,
    varying,
    vector,
    zeros,
)
from prml_core.symbolic.working import Task, check_working, puzzle

__all__ = [
    "Chain",
    "Derivation",
    "Distribution",
    "Result",
    "Rule",
    "ShapeError",
    "Solution",
    "StepError",
    "Task",
    "Verdict",
    "approximation",
    "argued",
    "as_written",
    "assumed",
    "at",
    "check",
    "check_working",
    "d",
    "define",
    "definitions",
    "derive",
    "det",
    "diag",
    "equation",
    "evaluate",
    "exp",
    "expectation",
    "explicit",
    "fraction",
    "gradient",
    "identity",
    "integral",
    "inverse",
    "ln",
    "matrix",
    "normal",
    "notation",
    "power",
    "product",
    "puzzle",
    "recall",
    "sigmoid",
    "slip",
    "solved",
    "solved_for",
    "squared_norm",
    "sum_over",
    "total",
    "trace",
    "unit",
    "varying",
    "vector",
    "without",
    "zeros",
]
