"""The Kalman filter and smoother in square-root form. `kalman` has the same recursions as PRML writes them.

Write the filtered state as z_n = μ_n + U_nᵀξ_n, where ξ_n is a standard Gaussian. Before x_n is seen, the rows on the
left are a root of the covariance of (x_n, z_n, ξ_{n−1}). One step rotates them, until F and U_n are triangular:

    [ Σ^½        0      0 ]        [ F   K     E ]
    [ Γ^½ Cᵀ     Γ^½    0 ]   →    [ 0   U_n   B ]
    [ U AᵀCᵀ     U Aᵀ   I ]        [ 0   0     W ]

With the scaled error e = F⁻ᵀ(x_n − CAμ_{n−1}), the first row gives c_n and μ_n = Aμ_{n−1} + Kᵀe, PRML (13.89)-(13.91).
The last column says that ξ_{n−1} = Eᵀe + Bᵀξ_n + Wᵀε, for a new standard Gaussian ε. That is the smoother, (13.100) and
(13.101), with no P_n to invert and no factor above 1 to magnify an error.

Covariances depend only on which values are missing. Once they have settled, the steps that follow share one slot.
"""

import math

from prml_core.lds.roots import PASS, cholesky, has_settled, rotate
from prml_core.numerics.arrays import Floats, Integers, Matrix, Vector
from prml_core.numerics.compiled import kernel
from prml_core.numerics.lanes import LANES, load, store, zeros
from prml_core.numerics.products import FULL, LOWER, UPPER, add_row, combine, copy_block, copy_square, multiply

LN_2PI = math.log(2 * math.pi)
RESOLUTION = 1e-15
"""A standard deviation below this share of the numbers that it came from is rounding error."""


@kernel
def noise_root(top: Matrix, C: Matrix, Gamma: Matrix, Sigma: Matrix, rows: Matrix, U: Matrix, left: Matrix) -> None:
    """Write the first two rows of the array, made triangular, into `top`. It and `rows` start as zeros."""
    D, L = C.shape
    n_rows = cholesky(Sigma, rows, left)
    for k in range(cholesky(Gamma, U, left)):
        for j in range(L):
            rows[n_rows, D + j] = U[k, j]
            for d in range(D):
                rows[n_rows, d] += U[k, j] * C[d, j]
        n_rows += 1
    rotate(top, rows, n_rows, D + L, D + L)


@kernel
def forward(
    system: Floats,
    X: Matrix,
    bounds: Integers,
    means: Matrix,
    pulls: Matrix,
    slots: Integers,
    table: Floats,
    B: Floats,
    W: Matrix,
    heights: Integers,
    work: Floats,
) -> tuple[float, int, int]:
    """Filter. Return ln p(X), the number of slots used, and the flat index of a value with no density, or −1.

    `system` holds the noise's root for a first step and for a later one, and [AᵀCᵀ Aᵀ] over [Cμ₀ μ₀]. For each step it
    writes μ_n, Eᵀe and a slot. For each slot it writes V_n into the table or, for the smoother, U_n, and then B and
    the rows of W, of which `heights` keeps the running count. An output that is not wanted has no rows, but `means`
    and `slots` need one.
    """
    D, L = X.shape[1], means.shape[1]
    H, top, rows, vectors = system[2], work[0], work[1], work[2]  # The vectors are the mean of the array, and 1/F_dd.
    U, before = work[3], work[4]
    width = D + L + (L if len(pulls) else 0)
    total, log_scale, n_slots, at = 0.0, 0.0, 0, 0
    for r in range(len(bounds) - 1):
        settled = False
        for n in range(bounds[r], bounds[r + 1]):
            is_first = n == bounds[r]
            if settled:
                for d in range(D):
                    settled &= math.isnan(X[n, d]) == math.isnan(X[n - 1, d])
            if not settled:
                before, U = U, before
                multiply(rows, before, H, 0 if is_first else L, D + L, UPPER, FULL)
                height = _triangularise(top, rows, system[0 if is_first else 1], X[n], L, is_first, width)
                log_scale = 0.0
                for d in range(D):
                    if not math.isnan(X[n, d]):
                        size = abs(X[n, d])
                        for k in range(d):
                            size += abs(top[k, d])
                        if not RESOLUTION * size < top[d, d] < math.inf:
                            return total, n_slots, n * D + d
                        vectors[1, d] = 1 / top[d, d]
                        log_scale += math.log(top[d, d]) + LN_2PI / 2
                copy_block(U, top, D, D, L, L)
                if len(pulls):
                    copy_block(table[n_slots], U, 0, 0, L, L)
                    copy_block(B[n_slots], top, D, D + L, L, L)
                    copy_block(W[heights[n_slots] :], rows, 0, D + L, height, L)
                    heights[n_slots + 1] = heights[n_slots] + height
                elif len(table):
                    multiply(rows, U.T, U, L, L, LOWER, UPPER)
                    copy_square(table[n_slots], rows)
                settled = not is_first and has_settled(U, before, L)
                n_slots += 1
            if is_first:
                copy_block(vectors, H, L, 0, 1, width)
            else:
                combine(vectors, 0, means.T, at, H, range(L), 0, width)
            squares = 0.0
            for d in range(D):
                if not math.isnan(X[n, d]):
                    e = (X[n, d] - vectors[0, d]) * vectors[1, d]
                    add_row(vectors, 0, e, top, d, width)
                    squares += e * e
            total -= log_scale + squares / 2
            at = min(n, len(means) - 1)
            slots[at] = n_slots - 1
            for j in range(L):
                means[at, j] = vectors[0, D + j]
                if len(pulls):
                    pulls[n, j] = vectors[0, D + L + j]
    return total, n_slots, -1


@kernel
def _triangularise(top: Matrix, rows: Matrix, noise: Matrix, x: Vector, L: int, is_first: bool, width: int) -> int:
    """Finish the array, whose last row is begun in `rows`, and rotate it. Return the height of W, left in `rows`."""
    n_rows = 0 if is_first else L
    for i in range(len(x) + L):
        for c in range(i - i % LANES, width, LANES):
            store(top, i, c, load(noise, i, c))
    if width > len(x) + L:
        for i in range(n_rows):
            for c in range(width - L + -(width - L) % LANES, width, LANES):
                store(rows, i, c, zeros())
            rows[i, width - L + i] = 1
    for d in range(len(x)):
        if math.isnan(x[d]):  # Its noise stays unknown, so its row joins those below.
            for c in range(0, width, LANES):
                store(rows, n_rows, c, load(top, d, c))
                store(top, d, c, zeros())
            top[d, d] = PASS
            n_rows += 1
    rotate(top, rows, n_rows, len(x) + L, width)
    return n_rows


@kernel
def backward(
    bounds: Integers,
    means: Matrix,
    pulls: Matrix,
    slots: Integers,
    table: Floats,
    B: Floats,
    W: Matrix,
    heights: Integers,
    with_pairs: bool,
    work: Floats,
) -> int:
    """Turn the filter's means and slots into the smoother's, which are used from the last, and return the first.

    V̂_n overwrites the table and, if wanted, cov[z_{n−1}, z_n] overwrites B. Given all the data, ξ_n has mean m and
    root R.
    """
    L, at = means.shape[1], len(means)
    R, top, rows, later, earlier, spare, vectors = work[0], work[1], work[2], work[3], work[4], work[5], work[6]
    m = work[7]
    for r in range(len(bounds) - 2, -1, -1):
        for i in range(L):
            m[0, i] = 0
            for j in range(L):
                R[i, j] = i == j
        settled = False
        for n in range(bounds[r + 1] - 1, bounds[r] - 1, -1):
            slot, previous = slots[n], slots[max(n - 1, bounds[r])]
            combine(vectors, 0, m.T, 0, table[slot], range(L), 0, L)
            combine(vectors, 1, m.T, 0, B[slot], range(L), 0, L)
            for j in range(L):
                means[n, j] += vectors[0, j]
                m[0, j] = pulls[n, j] + vectors[1, j]
            if not (settled and previous == slot):
                at -= 1  # It is at least n, so the earlier steps need nothing that it holds.
                multiply(later, R, table[slot], L, L, UPPER, UPPER)
                multiply(rows, R, B[slot], L, L, UPPER, FULL)
                if with_pairs:
                    multiply(earlier, rows, table[previous], L, L, FULL, UPPER)
                    multiply(spare, earlier.T, later, L, L, FULL, UPPER)
                    copy_square(B[at], spare)
                multiply(spare, later.T, later, L, L, LOWER, UPPER)
                copy_square(table[at], spare)
                height = heights[slot + 1] - heights[slot]
                copy_block(rows[L:], W, heights[slot], 0, height, L)
                copy_block(top, work[8], 0, 0, L, L)  # Zeros.
                rotate(top, rows, L + height, L, L)
                settled = previous == slot and has_settled(top, R, L)
                R, top = top, R
            slots[n] = at
    return at


@kernel
def propagate(A: Matrix, Z: Matrix) -> None:
    """Turn z_1 and the noises w_n, as rows, into the states z_n = Az_{n−1} + w_n. PRML (13.78)."""
    for n in range(1, len(Z)):
        for i in range(len(A)):
            for j in range(len(A)):
                Z[n, i] += A[i, j] * Z[n - 1, j]
