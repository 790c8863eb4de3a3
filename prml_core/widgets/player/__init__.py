"""The player, which shows any animation: live in JupyterLab, and from frames drawn beforehand on the site."""

from prml_core.widgets.player.player import Player
from prml_core.widgets.player.run import Control, Run, ending, middle, signed, spread

__all__ = ["Control", "Player", "Run", "ending", "middle", "signed", "spread"]
