"""Gamma priors on the precisions α and β. PRML exercise 7.13."""

from typing import Any, NamedTuple


class GammaPrior(NamedTuple):
    """Gam(precision | shape, rate), maximised as a density of the logarithm, in which (0, 0) is flat."""

    shape: float
    rate: Any
    """A number, or one for each weight."""

    def adjust(self, estimate: Any, count: Any) -> Any:
        """Turn an update of the form count / squares into (count + 2 shape) / (squares + 2 rate)."""
        squares = count / estimate
        return (count + 2 * self.shape) / (squares + 2 * self.rate)
