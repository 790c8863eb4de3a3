"""Hidden Markov models. PRML section 13.2."""

from prml_core.distributions import Bernoulli, Categorical, DiagonalGaussian, Gaussian, Poisson
from prml_core.distributions import Distribution as Emission
from prml_core.hmm.em import baum_welch_steps, m_step, q_function
from prml_core.hmm.fitting import baum_welch, fit
from prml_core.hmm.inference import Path
from prml_core.hmm.model import HMM, Forecast, Sample
from prml_core.hmm.posterior import Posterior, entropy
from prml_core.numerics import errors
from prml_core.numerics.em import Step
from prml_core.numerics.errors import SpikeWarning
from prml_core.numerics.fit import Fit

__all__ = [
    "HMM",
    "Bernoulli",
    "Categorical",
    "DiagonalGaussian",
    "Emission",
    "Fit",
    "Forecast",
    "Gaussian",
    "NotConvergedWarning",
    "Path",
    "Poisson",
    "Posterior",
    "Sample",
    "SpikeWarning",
    "Step",
    "baum_welch",
    "baum_welch_steps",
    "entropy",
    "fit",
    "m_step",
    "q_function",
]


def __getattr__(name: str) -> type[Warning]:
    """Offer `NotConvergedWarning` as `errors` does, without importing scikit-learn before it is needed."""
    if name != "NotConvergedWarning":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return errors.NotConvergedWarning
