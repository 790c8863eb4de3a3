"""Small slips of the pen, made in one place of an expression."""

from prml_core.notes.slips import edits_of, variants


def mutants(expr, random=None):
    """Yield every well-formed expression that differs from this one by one slip. What undoes a slip also makes one."""
    edits = list(edits_of(expr))
    if random:
        random.shuffle(edits)
    return (mutant for _, mutant in variants(edits))
