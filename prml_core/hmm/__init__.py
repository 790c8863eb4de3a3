"""Hidden Markov models. PRML section 13.2."""

from prml_core.hmm.em import Fit, Step, baum_welch, baum_welch_steps, m_step, q_function
from prml_core.hmm.gaussian import Gaussian
from prml_core.hmm.model import HMM, Sample
from prml_core.hmm.posterior import Posterior, entropy
from prml_core.hmm.restarts import fit

__all__ = [
    "HMM",
    "Fit",
    "Gaussian",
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
