"""What turns the notebooks into a site.

`extension` is the Sphinx extension, `ledger` its record of what the notebooks checked, `reference` the pages that are
generated from it, and `outputs` the tool that refreshes the notebooks' stored outputs. A notebook needs only the
names here, which load no Sphinx.
"""

from prml_core.site.source import show_source
from prml_core.site.static import is_static

__all__ = ["is_static", "show_source"]
