"""The animation `predictive-band`: the error bars narrow where points arrive. PRML (3.58), (3.59)."""

import numpy as np
from ipywidgets import FloatSlider

from prml_core import linear
from prml_core.datasets import scattered_sine
from prml_core.gaussians import sample
from prml_core.widgets.linear.arrivals import Prediction, arrival_panels
from prml_core.widgets.player import Control, Player, Run

COUNTS, NOISE, ALPHA = [*range(11), 12, 14, 17, 20, 25], 0.3, 2
CENTRES = np.linspace(0, 1, 9)
GRID = np.linspace(-0.4, 1.4, 91)


def predictive_band() -> Player:
    """Return a player that feeds a noisy sine to nine Gaussian basis functions, which cover [0, 1] and no more."""
    s = FloatSlider(0.1, min=0.04, max=0.3, step=0.01, description="Basis width s", continuous_update=False)
    return Player("predictive-band", _run, s=Control(s, (0.05, 0.1, 0.2)))


def _run(s: float) -> Run:
    X, t = scattered_sine(COUNTS[-1], NOISE)
    Phi, phi = (linear.gaussian_basis(x, CENTRES, s) for x in (X, GRID))

    def predict(n: int) -> Prediction:
        p = linear.posterior(Phi[:n], t[:n], np.full(len(CENTRES), ALPHA), NOISE**-2)
        mean, variance = linear.predictive_mean(p, phi), linear.predictive_variance(p, phi)
        return Prediction(n, mean, variance**0.5, sample(p.m, p.Sigma, 3) @ phi.T)

    predictions, inside = list(map(predict, COUNTS)), abs(GRID - 0.5) < 0.501
    captions = [
        f"{n} of {len(t)} points: on [0, 1], the standard deviation is {std[inside].min():.2f} to "
        f"{std[inside].max():.2f}; the noise is {NOISE}"
        for n, _, std, _ in predictions
    ]
    return Run(arrival_panels(GRID, predictions, X, t, NOISE), captions)
