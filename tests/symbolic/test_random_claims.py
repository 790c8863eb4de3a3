"""The random claims reach the whole language, and the judges never disagree on one."""

from collections import Counter
from typing import get_args

import pytest
from sympy import Tuple

from prml_core.symbolic import expressions as nodes
from prml_core.symbolic.expressions.matrices import Structure
from tests.symbolic.expressions.test_every_node import ABSTRACT, kinds
from tests.symbolic.random_claims import FAMILIES, claims, judged


@pytest.mark.parametrize("family", FAMILIES)
def test_the_judges_never_disagree(family):
    """Go on until each judge has had its say often enough, and over a few seeds at least."""
    outcomes = Counter()
    for seed in range(40):
        for claim, proved, refuted in judged(family, [seed]):
            assert not (proved and refuted), str(claim)
            outcomes[proved, refuted] += 1
        if seed >= 3 and min(outcomes[True, False], outcomes[False, True]) >= 10:
            break
    assert min(outcomes[True, False], outcomes[False, True]) >= 10


def test_every_kind_of_node_structure_and_sign_is_drawn():
    drawn = [claim for family in FAMILIES for seed in range(25) for claim in claims(family, seed)]
    parts = {part for claim in drawn for part in nodes.parts(Tuple(claim.lhs, claim.rhs, *claim.given))}
    assert kinds(nodes.Node) - ABSTRACT - set(map(type, parts)) == {nodes.Node, nodes.Foreign}
    assert {part.structure for part in parts if isinstance(part, nodes.Structured)} == set(get_args(Structure))
    assert {claim.sign for claim in drawn} == set(get_args(nodes.Sign))
