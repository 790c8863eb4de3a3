"""Looking for the one slip whose repair makes a step provable."""

from contextlib import suppress
from itertools import islice

from sympy import Expr, default_sort_key

from prml_core.notes.slips import SLIPS, edits_of, variants
from prml_core.symbolic.errors import Unsupported
from prml_core.symbolic.refuter.sieve import Sieve
from prml_core.symbolic.verdict import check

MAX_VARIANTS = 1_500  # of each side
MAX_CHECKS = 8  # of those that pass the sieve, for each side


def repair(before: Expr, after: Expr) -> tuple[str, Expr, Expr] | None:
    """Return a slip in plain words, and both sides of the step as proved without it. `after` is suspected first."""
    with suppress(Unsupported, RecursionError):
        return _first_repair(before, after)
    return None


def _first_repair(before: Expr, after: Expr) -> tuple[str, Expr, Expr] | None:
    letters = sorted(before.free_symbols | after.free_symbols, key=default_sort_key)
    for suspect, trusted in ((after, before), (before, after)):
        sieve = Sieve(trusted, suspect)
        found = islice(variants(edits_of(suspect, letters)), MAX_VARIANTS)
        candidates = sorted(found, key=lambda x: SLIPS.index(x[0]))
        for slip, mended in islice((x for x in candidates if sieve.passes(x[1])), MAX_CHECKS):
            sides = (before, mended) if suspect is after else (mended, after)
            with suppress(ValueError):
                if check(*sides):
                    return slip, *sides
    return None
