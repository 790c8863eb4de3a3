"""The real data sets that ship with the package, each with its credit."""

from pathlib import Path
from typing import Literal

import numpy as np

DATA = Path(__file__).parent / "data"


def _table(name: str) -> np.ndarray:
    return np.loadtxt(DATA / f"{name}.csv", delimiter=",", skiprows=1)


def motorcycle() -> tuple[np.ndarray, np.ndarray]:
    """Return times (ms), shape (133, 1), and head accelerations (g), shape (133,), in a simulated crash.

    Silverman (1985), from R's MASS package.
    """
    table = _table("mcycle")
    return table[:, :1], table[:, 1]


def ripley(part: Literal["train", "test"] = "train") -> tuple[np.ndarray, np.ndarray]:
    """Return points in the plane and their classes, 0 or 1: 250 for training or 1,000 for testing.

    Ripley (1996), from R's MASS package.
    """
    if part not in ("train", "test"):
        raise ValueError(f"part must be 'train' or 'test', not {part!r}")
    table = _table(f"synth_{part}")
    return table[:, :2], table[:, 2].astype(int)


def old_faithful() -> np.ndarray:
    """Return the waiting time and the duration (minutes) of 299 successive eruptions, shape (299, 2).

    Azzalini and Bowman (1990), from R's MASS package.
    """
    return _table("geyser")


def nile() -> tuple[np.ndarray, np.ndarray]:
    """Return the years 1871-1970 and the Nile's flow at Aswan in each (10⁸ m³).

    Cobb (1978), from statsmodels; public domain.
    """
    table = _table("nile")
    return table[:, 0].astype(int), table[:, 1]


def opticks() -> str:
    """Return 50,000 lower-case letters and spaces from the Queries of Newton's *Opticks*.

    Transcribed by Distributed Proofreaders; public domain.
    """
    return (DATA / "opticks.txt").read_text(encoding="ascii")
