"""What turns the notebooks into a site.

A notebook needs only the names here, which load no Sphinx. The Sphinx extension is `prml_core.site.extension`.
"""

from prml_core.site.source import show_source
from prml_core.site.static import is_static

__all__ = ["is_static", "show_source"]
