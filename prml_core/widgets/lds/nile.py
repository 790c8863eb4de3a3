"""The Nile's flow, as a level that wanders."""

from prml_core.lds import LDS

LABELS = "year", "flow (10⁸ m³)"


def nile_lds(Gamma: float = 1469.1, Sigma: float = 15099) -> LDS:
    """Return the model, by default with the variances of Durbin and Koopman (2012), chapter 2."""
    return LDS(A=1, Gamma=Gamma, C=1, Sigma=Sigma, mu0=1000, P0=1e6)
