"""How the build tells a notebook that its reader will have no kernel."""

import os

STATIC_FLAG = "PRML_STATIC"
NO_PROGRESS_BARS = {"TQDM_DISABLE": "1"}  # on a slow machine, a bar would become part of a cell's output


def is_static() -> bool:
    """Return whether this process is making outputs for the static site."""
    return os.environ.get(STATIC_FLAG) == "1"
