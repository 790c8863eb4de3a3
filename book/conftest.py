import os
import sys
from unittest import mock

import nbval.kernel
import pytest
from jupyter_client import BlockingKernelClient
from nbval.plugin import IPyNbFile

from prml_core.site.kernels import fork_kernels
from prml_core.site.outputs import UNSTORED
from prml_core.site.static import NO_PROGRESS_BARS

fork_kernels()
nbval.kernel.pformat = str  # It would lay out every message, pictures and all, for a log that no one reads.


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """Start each notebook's kernel without progress bars. A forked one is ready at once, which nbval confirms."""
    wait = (lambda *_, **__: None) if sys.platform == "linux" else BlockingKernelClient.wait_for_ready
    with mock.patch.dict(os.environ, NO_PROGRESS_BARS), mock.patch.object(BlockingKernelClient, "wait_for_ready", wait):
        return (yield)


def pytest_collectstart(collector):
    """Have nbval compare only the kinds of output that the notebooks store."""
    if isinstance(collector, IPyNbFile):
        collector.skip_compare += UNSTORED
