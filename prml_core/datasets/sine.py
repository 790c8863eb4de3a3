"""The running example of PRML's chapters 1, 3 and 7: noisy samples of one period of a sine."""

import numpy as np


def sine(X: np.ndarray) -> np.ndarray:
    """Return sin 2πx for each row of X, shape (N, 1)."""
    return np.sin(2 * np.pi * X[:, 0])


def noisy_sine(N: int = 25, noise: float = 0.3, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return N even points on [0, 1], shape (N, 1), and sin 2πx plus Gaussian noise."""
    X = np.linspace(0, 1, N)[:, None]
    return X, sine(X) + np.random.default_rng(seed).normal(0, noise, N)
