"""Linear dynamical systems: the Kalman filter, its smoother, and EM. PRML section 13.3."""

from prml_core.lds.fitting import em, em_steps, fit, fit_steps
from prml_core.lds.model import LDS, FilterStep, Forecast, Sample
from prml_core.lds.posterior import Moments, Posterior, Smoothed
from prml_core.numerics.em import Step
from prml_core.numerics.fit import Fit

__all__ = [
    "LDS",
    "FilterStep",
    "Fit",
    "Forecast",
    "Moments",
    "Posterior",
    "Sample",
    "Smoothed",
    "Step",
    "em",
    "em_steps",
    "fit",
    "fit_steps",
]
