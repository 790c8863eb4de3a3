"""What each of the build's kernels runs first: it has exercises and derivations displayed with their boxes.

So no notebook asks for a box, and none is made in JupyterLab.
"""

import warnings
from typing import Any

from IPython import get_ipython


def offer_boxes() -> None:
    """Classes are given by name, so that a notebook which shows none of them does not import the checker."""
    formatter = get_ipython().display_formatter.mimebundle_formatter
    formatter.for_type("prml_core.symbolic.printing.panel.Shown", _bundle)
    formatter.for_type("prml_core.symbolic.page.solution.Solution", _bundle)
    formatter.for_type("prml_core.online.markers.Notes", _bundle)


def _bundle(shown: Any) -> tuple[dict[str, str], dict[str, Any]]:
    from prml_core.online.boxes import with_boxes

    data, metadata = shown._repr_mimebundle_()
    try:
        return data | {"text/html": with_boxes(shown, data["text/html"])}, metadata
    except Exception as error:  # IPython would only print it, but a warning fails the build
        warnings.warn(f"this output cannot have a box online: {error!r}", stacklevel=1)
        return data, metadata
