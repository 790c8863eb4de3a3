"""Show a function's real source in a notebook."""

import inspect
import textwrap
from collections.abc import Callable

from IPython.display import display


def show_source(*functions: Callable[..., object]) -> None:
    """Display the source of functions, methods or classes, as one highlighted block."""
    source = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
    # JupyterLab and Sphinx each highlight a Markdown fence in the colours of their current theme.
    display({"text/markdown": f"````python\n{source}````"}, raw=True)
