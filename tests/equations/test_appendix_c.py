from prml_core.equations.matrices import determinant_identity
from prml_core.symbolic import Rule, derive
from tests.book_steps import BOOK, steps_of


def test_the_determinant_identity_is_proved_without_the_rule_that_states_it():
    """PRML (C.14)."""
    steps = steps_of(BOOK / "matrices/identities.ipynb")
    for goal, label in [("C.14/b", "C.14/b"), ("C.14/c", "C.14/c"), (determinant_identity, "C.14")]:
        own = [(before, after) for name, before, after, *_ in steps if name == label]
        [entry] = derive(goal, own[0][0], *((after, "As on the page") for _, after in own)).ledger()
        assert Rule.BLOCKS.name in entry["rules"]
        assert Rule.DETERMINANT_IDENTITY.name not in entry["rules"]
