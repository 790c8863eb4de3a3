"""One player, and one short module for each animation.

An animation is a function from parameter values to a `Run`. A `Player` shows it in JupyterLab with live controls, and
on the static site with frames drawn beforehand for a few preset values.
"""

from prml_core.widgets.em import em_gamma_xi, random_start
from prml_core.widgets.player import Player
from prml_core.widgets.pruning import alpha_pruning
from prml_core.widgets.run import Control, Run

__all__ = ["Control", "Player", "Run", "alpha_pruning", "em_gamma_xi", "random_start"]
