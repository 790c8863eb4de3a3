"""How the build tells a notebook that its reader will have no kernel."""

import os

STATIC_FLAG = "PRML_STATIC"


def is_static() -> bool:
    """Return whether this process is making outputs for the static site."""
    return os.environ.get(STATIC_FLAG) == "1"
