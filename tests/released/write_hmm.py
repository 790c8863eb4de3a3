"""Writes hmm.pickle, when run with release 0.2.0 (commit 859e802) on the path. Each answer is that release's own."""

import pickle
from pathlib import Path

import numpy as np

from prml_core import hmm
from prml_core.datasets import old_faithful

geyser = old_faithful()[:40]
DATA = {
    hmm.Gaussian: geyser,
    hmm.DiagonalGaussian: geyser,
    hmm.Categorical: geyser[:, 1].round(),
    hmm.Bernoulli: geyser > [70, 3],
    hmm.Poisson: geyser[:, 0],
}
cases = []
for family, X in DATA.items():
    result = hmm.fit(X, 2, family)
    model = result.model
    stored = {
        "fit": result,
        "posterior": model.smooth(X),
        "forecast": model.forecast(X),
        "step": next(hmm.baum_welch_steps(model, X)),
        "path": model.viterbi(X),
        "sample": model.sample(5),
    }
    answers = {"bic": result.bic, "xi": model.smooth(X).xi, "density": model.forecast(X).log_density(X)}
    cases.append((np.array(X), stored, answers))
Path(__file__).with_name("hmm.pickle").write_bytes(pickle.dumps(cases))
