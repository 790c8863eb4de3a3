"""The checker: write a step in PRML's notation, and have it proved for every size or refuted by an example.

`expressions` holds the nodes and `printing` shows them. `provers` and `refuter` judge a claim independently,
and `rules` lists what the provers trust. Nothing here knows any chapter.
"""

from prml_core.symbolic.concrete import evaluate, explicit
from prml_core.symbolic.derivation import Derivation, derive
from prml_core.symbolic.errors import ShapeError, StepError
from prml_core.symbolic.expressions import Chain, Distribution, Observations
from prml_core.symbolic.forms import one_probability, solved_for, using, without
from prml_core.symbolic.question import Question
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
    hidden_markov,
    identity,
    integral,
    inverse,
    ln,
    matrix,
    max_over,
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
    "Observations",
    "Question",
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
    "hidden_markov",
    "identity",
    "integral",
    "inverse",
    "ln",
    "matrix",
    "max_over",
    "normal",
    "notation",
    "one_probability",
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
    "using",
    "varying",
    "vector",
    "without",
    "zeros",
]
