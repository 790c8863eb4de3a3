"""Hidden Markov models. PRML section 13.2."""

from prml_core.hmm.em import Step, baum_welch_steps, m_step, q_function
from prml_core.hmm.emissions import Bernoulli, Categorical, DiagonalGaussian, Emission, Gaussian, Poisson
from prml_core.hmm.fitting import Fit, NotConvergedWarning, baum_welch, fit
from prml_core.hmm.inference import Path
from prml_core.hmm.model import HMM, Forecast, Sample
from prml_core.hmm.posterior import Posterior, entropy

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
    "Step",
    "baum_welch",
    "baum_welch_steps",
    "entropy",
    "fit",
    "m_step",
    "q_function",
]
