"""A bound on the work that one claim may take. It counts steps, so a verdict is the same on every machine."""

from prml_core.symbolic.errors import Unsupported

PROOF_STEPS = 40_000


class Budget:
    def __init__(self, steps: float = PROOF_STEPS) -> None:
        self.left = steps

    def spend(self, work: int = 1) -> None:
        self.left -= work
        if self.left < 0:
            raise Unsupported("the claim is too large to check in one step")
