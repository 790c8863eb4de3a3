"""Animations: those that take your own data stand here, and the book's examples in one folder a part.

An animation is a function from parameter values to a `Run`. A `Player` shows it in JupyterLab with live controls, and
on the static site with frames drawn beforehand for a few preset values.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from prml_core.widgets.baum_welch import em_gamma_xi, random_start
from prml_core.widgets.kalman import kalman_filter
from prml_core.widgets.mixture import mixture_em
from prml_core.widgets.player import Control, Player, Run

if TYPE_CHECKING:
    from prml_core.widgets.process import gp_posterior
    from prml_core.widgets.pruning import alpha_pruning

__all__ = [
    "Control",
    "Player",
    "Run",
    "alpha_pruning",
    "em_gamma_xi",
    "gp_posterior",
    "kalman_filter",
    "mixture_em",
    "random_start",
]

_MODULES = {"alpha_pruning": "pruning", "gp_posterior": "process"}


def __getattr__(name: str) -> Any:
    """Load on demand the animations that need scikit-learn, which would cost each page on the HMM a second."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
