"""Small slips of the pen, made in one place of an expression."""

from prml_core.notes.slips import variants


def mutants(expr):
    """Yield every well-formed expression that differs from this one by one slip. What undoes a slip also makes one."""
    return (mutant for _, mutant in variants(expr))
