"""Checked derivations, fast numerics and animations for Bishop's *Pattern Recognition and Machine Learning*.

Import the subpackage that you need: this module loads none of them.
"""

import sys

from prml_core.moved import MovedModules

sys.meta_path.append(MovedModules())
