import os
from unittest import mock

import pytest
from nbval.plugin import IPyNbFile

from prml_core.site.kernels import fork_kernels
from prml_core.site.outputs import UNSTORED
from prml_core.site.static import NO_PROGRESS_BARS

fork_kernels()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """Start each notebook's kernel without progress bars."""
    with mock.patch.dict(os.environ, NO_PROGRESS_BARS):
        return (yield)


def pytest_collectstart(collector):
    """Have nbval compare only the kinds of output that the notebooks store."""
    if isinstance(collector, IPyNbFile):
        collector.skip_compare += UNSTORED
