"""Where the classes named in older pickles live now.

A pickle names each class by its module. When such a module is gone, the finder below makes it from this table.
"""

from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType

# old module: {class: "its module now:its name now"}
MOVED: dict[str, dict[str, str]] = {
    "prml_core.rvm.basis": {
        "Basis": "prml_core.rvm.features:Basis",
        "Features": "prml_core.rvm.features:Features",
        "_checked": "prml_core.kernels.functions:checked",
        "_take_columns": "prml_core.rvm.features:take_columns",
    },
    "prml_core.rvm.model": {"Posterior": "prml_core.linear:Posterior"},
    "prml_core.rvm.rbf": {"RBF": "prml_core.kernels.rbf:RBF"},
    "prml_core.rvm.shared_alpha": {"SharedAlphaState": "prml_core.linear:SharedAlphaState"},
    "prml_core.hmm.emissions.diagonal": {"DiagonalGaussian": "prml_core.distributions:DiagonalGaussian"},
    "prml_core.hmm.emissions.gaussian": {"Gaussian": "prml_core.distributions:Gaussian"},
    "prml_core.hmm.emissions.discrete": {
        "Bernoulli": "prml_core.distributions:Bernoulli",
        "Categorical": "prml_core.distributions:Categorical",
        "Poisson": "prml_core.distributions:Poisson",
    },
}


class MovedModules(MetaPathFinder, Loader):
    """Supplies the old modules, and the packages that held them. It is asked only for what no file provides."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        is_old = any(f"{old}.".startswith(f"{name}.") for old in MOVED)
        return ModuleSpec(name, self, is_package=True) if is_old else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update({name: resolve_name(home) for name, home in MOVED.get(module.__name__, {}).items()})
