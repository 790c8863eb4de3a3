"""Bayes' theorem over the components, for many points at once and in logarithms. PRML (9.13), (9.14)."""

import numpy as np

from prml_core.distributions.blocks import BLOCK_ROWS, new_block, read_block
from prml_core.numerics.arrays import Floats, log
from prml_core.numerics.compiled import exp_in_place, kernel, larger


def normalise(table: Floats, pi: Floats) -> Floats:
    """Turn a table of ln p(x_n | φ_k) into γ_nk, in place, and return ln p(x_n). An impossible row gets 0 and −∞."""
    N, K = table.shape
    peaks, totals = np.empty(N), np.empty(N)
    _softmax(table, log(pi), peaks, totals, new_block(K))
    peaks += np.log(totals, out=totals)
    return peaks


@kernel
def _softmax(table: Floats, log_pi: Floats, peaks: Floats, totals: Floats, terms: Floats) -> None:
    """Find each row's largest ln π_k p_nk, and the sum of all its terms over that one."""
    for first in range(0, len(table), BLOCK_ROWS):
        rows, block, peak, total = read_block(table, first, terms), table[first:], peaks[first:], totals[first:]
        for n in range(rows):
            peak[n], total[n] = -np.inf, 0.0
        for k in range(len(log_pi)):
            for n in range(rows):
                terms[k, n] += log_pi[k]
                peak[n] = larger(peak[n], terms[k, n])
        for k in range(len(log_pi)):
            for n in range(rows):
                terms[k, n] -= peak[n] if peak[n] > -np.inf else 0.0
            exp_in_place(terms[k, :rows])
            for n in range(rows):
                total[n] += terms[k, n]
        for n in range(rows):
            total[n] = larger(total[n], 1.0)
        for k in range(len(log_pi)):
            for n in range(rows):
                terms[k, n] /= total[n]
            for n in range(rows):
                block[n, k] = terms[k, n]
