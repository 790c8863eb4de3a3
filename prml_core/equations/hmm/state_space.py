"""Observations of a hidden Markov chain. PRML 13.1."""

from prml_core.equations.hmm.inference import X, factorisation, p
from prml_core.equations.hmm.model import Z
from prml_core.symbolic import Result

state_space = Result("13.6", p(X, Z), factorisation.rhs)
