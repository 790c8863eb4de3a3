"""A bound on the work of one proof. It counts steps, so a verdict is the same on every machine."""

from prml_core.symbolic.errors import Unsupported

MAX_WORK = 40_000


class Budget:
    def __init__(self) -> None:
        self.left = MAX_WORK

    def spend(self, work: int = 1) -> None:
        self.left -= work
        if self.left < 0:
            raise Unsupported("the claim is too large to prove in one step")
