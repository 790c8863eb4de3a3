"""Write rvm.pickle. Run it with release 0.2.0 (commit 859e802) installed."""

import pickle
from pathlib import Path

import numpy as np
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel

from prml_core import rvm

rng = np.random.default_rng(0)
X = rng.normal(size=(30, 2))
t = rng.normal(np.sin(2 * X[:, 0]) + X[:, 1], 0.2)
models = []
for kernel in "rbf", "poly", laplacian_kernel, "precomputed", None:
    inputs = rbf_kernel(X) if kernel == "precomputed" else X
    regressor = rvm.RVMRegressor(kernel).fit(inputs, t)
    models.append((regressor, inputs, t, regressor.predict(inputs, return_std=True)))
    for labels in t > 0, np.digitize(t, [-0.5, 0.5]):
        classifier = rvm.RVMClassifier(kernel).fit(inputs, labels)
        models.append((classifier, inputs, labels, classifier.predict_proba(inputs)))
*_, shared = rvm.evidence_approximation(X, t)
stored = {"models": models, "shared": (shared, shared.gamma, shared.posterior.Sigma)}
Path(__file__).with_name("rvm.pickle").write_bytes(pickle.dumps(stored))
