"""Seeded generators of the synthetic data that the book uses."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from prml_core.hmm import HMM, Gaussian, Sample
from prml_core.numerics.checks import require, require_count


def _column(X: ArrayLike) -> np.ndarray:
    x = np.asarray(X, float)
    if x.ndim == 0 or x.shape[1:] not in ((), (1,)):
        raise ValueError(f"X must have shape (N,) or (N, 1), not {x.shape}")
    return x.ravel()


def _noisy(
    curve: Callable[[ArrayLike], np.ndarray],
    low: float,
    high: float,
    N: int,
    noise: float,
    seed: int,
    even: bool = True,
) -> tuple[np.ndarray, np.ndarray]:
    require_count(N, "N")
    if not 0 <= noise < np.inf:
        raise ValueError(f"noise is a standard deviation, so it must be finite and not negative, not {noise}")
    rng = np.random.default_rng(seed)
    X = np.linspace(low, high, N)[:, None] if even else rng.uniform(low, high, (N, 1))
    return X, curve(X) + rng.normal(0, noise, N)


def sinc(X: ArrayLike) -> np.ndarray:
    """Return sin(x)/x for each input in X, which has shape (N,) or (N, 1)."""
    return np.sinc(_column(X) / np.pi)


def noisy_sinc(N: int = 100, noise: float = 0.1, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return N even points on [-10, 10], shape (N, 1), and sin(x)/x plus Gaussian noise, as in Tipping (2001)."""
    return _noisy(sinc, -10, 10, N, noise, seed)


def three_gaussian_hmm(stay: float = 0.9) -> HMM:
    """Return an HMM like that of PRML's figure 13.8: three Gaussians in the plane, and a chain that tends to stay put.

    The figure's chain stays with probability 0.9 and moves to each other state with 0.05. The Gaussians are our own.
    """
    if not 0 <= stay <= 1:
        raise ValueError(f"stay is a probability, so it must lie between 0 and 1, not {stay}")
    means = [[0.27, 0.38], [0.50, 0.52], [0.73, 0.64]]
    rising, falling = [[0.018, 0.012], [0.012, 0.018]], [[0.018, -0.012], [-0.012, 0.018]]
    A = np.where(np.eye(3, dtype=bool), stay, (1 - stay) / 2)
    return HMM(np.full(3, 1 / 3), A, Gaussian(means, [rising, falling, rising]))


def three_gaussians(N: int = 300, stay: float = 0.9, seed: int = 0) -> Sample:
    """Return N successive points, shape (N, 2), and their hidden states, drawn from `three_gaussian_hmm`."""
    return three_gaussian_hmm(stay).sample(N, seed)


def sine(X: ArrayLike) -> np.ndarray:
    """Return sin 2πx for each input in X, which has shape (N,) or (N, 1)."""
    return np.sin(2 * np.pi * _column(X))


def noisy_sine(N: int = 25, noise: float = 0.3, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return N even points on [0, 1], shape (N, 1), and sin 2πx plus Gaussian noise."""
    return _noisy(sine, 0, 1, N, noise, seed)


def scattered_sine(N: int = 25, noise: float = 0.3, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return N uniform draws from [0, 1], shape (N, 1), and sin 2πx plus Gaussian noise."""
    return _noisy(sine, 0, 1, N, noise, seed, even=False)


def noisy_line(N: int = 20, noise: float = 0.2, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return N uniform draws from [-1, 1], shape (N, 1), and −0.3 + 0.5x plus noise, as in PRML's figure 3.7."""
    return _noisy(lambda X: -0.3 + 0.5 * _column(X), -1, 1, N, noise, seed, even=False)


def three_inputs(N: int = 100, noise: float = 0.1, blur: float = 0.1, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return inputs of unequal relevance, shape (N, 3), and their targets, like those of PRML's figure 6.10.

    x₁ and the targets are `scattered_sine`'s. x₂ is x₁ plus noise of standard deviation `blur`, and x₃ is unrelated.
    """
    require(0 <= blur < np.inf, "blur", "finite and not negative", blur)
    (x_1, t), (rng,) = scattered_sine(N, noise, seed), np.random.default_rng(seed).spawn(1)
    return np.hstack([x_1, rng.normal(x_1, blur), rng.random((N, 1))]), t
