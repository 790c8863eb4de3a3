"""Bayes' theorem over the components, for many points at once and in logarithms. PRML (9.13), (9.14)."""

import math

import numpy as np

from prml_core.distributions.blocks import BLOCK_ROWS, new_block, read_block
from prml_core.numerics.arrays import Floats, log
from prml_core.numerics.compiled import LN_2, exp_in_place, kernel, larger

ATANH_SERIES = tuple(1 / power for power in reversed(range(1, 20, 2)))


def normalise(table: Floats, pi: Floats) -> Floats:
    """Turn a table of ln p(x_n | φ_k) into γ_nk, in place, and return ln p(x_n). An impossible row gets 0 and −∞."""
    result = np.empty(len(table))
    _log_sum_exp(table, log(pi), result, new_block(len(pi) + 1), True)
    return result


def marginalise(table: Floats, pi: Floats) -> Floats:
    """Return the ln p(x_n) of `normalise`, and leave the table as it is."""
    result = np.empty(len(table))
    _log_sum_exp(table, log(pi), result, new_block(len(pi) + 1), False)
    return result


@kernel
def _log_sum_exp(table: Floats, log_pi: Floats, result: Floats, scratch: Floats, write_gamma: bool) -> None:
    """Find each row's largest ln π_k p_nk, and add the logarithm of the sum of all its terms over that one."""
    K = len(log_pi)
    terms, total = scratch[:K], scratch[K]
    for first in range(0, len(table), BLOCK_ROWS):
        rows, block, peak = read_block(table, first, terms), table[first:], result[first:]
        for n in range(rows):
            peak[n], total[n] = -np.inf, 0.0
        for k in range(K):
            for n in range(rows):
                terms[k, n] += log_pi[k]
                peak[n] = larger(peak[n], terms[k, n])
        for k in range(K):
            for n in range(rows):
                terms[k, n] -= peak[n] if peak[n] > -np.inf else 0.0
            exp_in_place(terms[k, :rows])
            for n in range(rows):
                total[n] += terms[k, n]
        for n in range(rows):
            total[n] = larger(total[n], 1.0)
            peak[n] += _log(total[n])
        if write_gamma:
            for k in range(K):
                for n in range(rows):
                    terms[k, n] /= total[n]
                for n in range(rows):
                    block[n, k] = terms[k, n]


@kernel
def _log(x: float) -> float:
    """Return ln x = m ln 2 + 2 atanh s for x ≥ 1, where x = 2^m (1 + s) / (1 − s). `np.log` is not vectorised."""
    exponent = np.float64(x * math.sqrt(2)).view(np.int64) >> 52  # m + 1023, read from a double's bits
    two_to_m = np.int64(exponent << 52).view(np.float64)
    s = (x - two_to_m) / (x + two_to_m)
    series = 0.0
    for coefficient in ATANH_SERIES:
        series = series * (s * s) + coefficient
    return float(np.int32(exponent - 1023)) * LN_2 + 2 * s * series
