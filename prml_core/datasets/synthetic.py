"""Seeded generators of the synthetic data that the book uses."""

import numpy as np


def sinc(X: np.ndarray) -> np.ndarray:
    """Return sin(x)/x for each row of X, shape (N, 1)."""
    return np.sinc(X[:, 0] / np.pi)


def noisy_sinc(N: int = 100, noise: float = 0.1, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return N even points on [-10, 10], shape (N, 1), and sin(x)/x plus Gaussian noise, as in Tipping (2001)."""
    X = np.linspace(-10, 10, N)[:, None]
    return X, sinc(X) + np.random.default_rng(seed).normal(0, noise, N)
