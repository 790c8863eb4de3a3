from nbval.plugin import IPyNbFile

from prml_core.site.outputs import UNSTORED


def pytest_collectstart(collector):
    """Have nbval compare only the kinds of output that the notebooks store."""
    if isinstance(collector, IPyNbFile):
        collector.skip_compare += UNSTORED
