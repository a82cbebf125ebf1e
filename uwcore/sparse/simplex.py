"""An exact solver for  minimise sum w_i |h_i|  subject to  W h = x,  shared by the three pursuits.

It is the simplex method, shaped to this problem. Any M columns of W (the basis) give a feasible h, so each
solve starts where the last one ended, whatever has changed in x or w. One pivot may carry several
coefficients through zero (Barrodale and Roberts, 1973).
"""

import numpy as np
from numba import njit

_UNPENALISED = 1e-4  # not quite 0, so that the answer stays unique
_FRESH_START_EVERY = 64  # columns; rounding errors would otherwise build up in the tableau


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def pursue(
    first_tableau: np.ndarray,
    first_basic: np.ndarray,
    targets: np.ndarray,
    reweightings: int,
    softness: float,
    kept: int,
    codes: np.ndarray,
    tableau: np.ndarray,
    basic: np.ndarray,
    work: np.ndarray,
) -> None:
    """Write into each row of `codes` the h of least weighted norm with W h = W target.

    The tableau is inv(W[:, basic]) W. The weights start at 1, except on the `kept` largest coefficients of
    the previous row that exceed `softness` times its largest. Each of the `reweightings` then solves again
    with w = 1 / (|h| + softness * largest). The last three arguments are scratch space, and `work` is (4, N):
    allocating here would double the time that the first call spends compiling.
    """
    rows, length = tableau.shape
    weights, prices, values, slopes = work[0], work[1], work[2], work[3]
    for t in range(len(targets)):
        h, previous = codes[t], codes[max(t - 1, 0)]
        if t % _FRESH_START_EVERY == 0:
            for i in range(rows):
                basic[i] = first_basic[i]
                for j in range(length):
                    tableau[i, j] = first_tableau[i, j]
        for i in range(rows):
            total = 0.0
            for j in range(length):
                total += tableau[i, j] * targets[t, j]
            values[i] = total

        for attempt in range(1 + reweightings):
            guide = h if attempt else previous
            small = 1e-300
            for j in range(length):
                small = max(small, softness * abs(guide[j]))
            for j in range(length):
                size = abs(guide[j])
                weights[j] = small / (size + small) if attempt else 1.0
                if kept and size > small:
                    larger = 0
                    for other in range(length):
                        larger += abs(guide[other]) > size
                    if larger < kept:
                        weights[j] = _UNPENALISED

            for _ in range(20 * length):
                # The column whose entry lowers the norm fastest comes in; if none does, h is optimal.
                for j in range(length):
                    prices[j] = 0.0
                for i in range(rows):
                    slope = weights[basic[i]] if values[i] >= 0 else -weights[basic[i]]
                    slopes[i] = slope
                    for j in range(length):
                        prices[j] += slope * tableau[i, j]
                entering, gain = -1, 1e-9
                for j in range(length):
                    if abs(prices[j]) - weights[j] > gain:
                        entering, gain = j, abs(prices[j]) - weights[j]
                if entering < 0:
                    break

                # It grows, taking basic coefficients through zero, until the norm stops falling.
                direction = 1.0 if prices[entering] > 0 else -1.0
                leaving = -1
                while gain > 0:
                    nearest, distance = -1, 1e300
                    for i in range(rows):
                        speed = direction * tableau[i, entering]
                        if speed * slopes[i] > 0 and values[i] / speed < distance:
                            nearest, distance = i, values[i] / speed
                    if nearest < 0:
                        break
                    leaving = nearest
                    gain -= 2 * abs(slopes[leaving] * tableau[leaving, entering])
                    slopes[leaving] = 0.0
                if leaving < 0:
                    break

                scale = 1 / tableau[leaving, entering]
                for j in range(length):
                    prices[j] = tableau[leaving, j] * scale
                value = values[leaving] * scale
                for i in range(rows):
                    factor = tableau[i, entering] - (i == leaving)
                    values[i] -= factor * value
                    for j in range(length):
                        tableau[i, j] -= factor * prices[j]
                basic[leaving] = entering

            for j in range(length):
                h[j] = 0.0
            for i in range(rows):
                h[basic[i]] = values[i]


def least_l1(
    w: np.ndarray, targets: np.ndarray, *, reweightings: int = 0, softness: float = 0.0, kept: int = 0
) -> np.ndarray:
    """For each row of `targets`, the sparse code that the matrix `w` cannot tell from it. See `pursue`."""
    rows, length = w.shape
    # A coefficient that is exactly zero can make the simplex method cycle: a faint nudge rules that out.
    size = abs(targets).max(axis=1, keepdims=True) + 1e-12
    nudged = np.ascontiguousarray(targets + 1e-9 * size * np.sin(np.arange(1.0, length + 1) ** 2))
    tableau, basic = np.ascontiguousarray(np.linalg.solve(w[:, :rows], w)), np.arange(rows)
    codes = np.zeros_like(nudged)
    scratch = np.empty_like(tableau), np.empty_like(basic), np.empty((4, length))
    pursue(tableau, basic, nudged, reweightings, float(softness), kept, codes, *scratch)
    return codes
