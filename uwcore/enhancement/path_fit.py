"""The path fit: explain the matched filter's output as a few delayed copies of the pulse.

    y(t) = Σ a_k · p(t − d_k) + noise

Paths are added greedily at the peak of what is still unexplained, and after each one all are refitted in
turn (RELAX). It stops when a new path would explain no more than noise could. It needs no training, and works
for any pulse; it fails when the paths are too many and too close to tell apart, as in dense reverberation.
"""

from dataclasses import dataclass

import numpy as np

from uwcore.enhancement.correlation import Correlations

MOST_PATHS = 8
_WEAKEST_PATH = 0.06  # of the strongest; anything weaker is as likely to be distortion of that one
STRONG_PATH = 0.4
_SWEEPS = 2
_PROBE = np.array([-0.1, 0.0, 0.1])  # cells


@dataclass(frozen=True, eq=False)
class Paths:
    """Delays and complex amplitudes, (pulses, paths). A pulse with fewer paths has amplitudes of zero."""

    delays: np.ndarray
    amplitudes: np.ndarray
    direct: np.ndarray
    """The column of each pulse's direct path: the earliest that is strong, and well clear of the noise."""


def fit_paths(correlations: Correlations, own: np.ndarray) -> Paths:
    """Fit each row, with paths only where `own` is true."""
    count = len(own)
    delays, amplitudes = np.zeros((count, MOST_PATHS)), np.zeros((count, MOST_PATHS), np.complex64)
    stride = max(int(correlations.cell / 2.5 / correlations.step), 1)
    grid = correlations.delays[::stride]
    # The information criterion: the best of n cells of noise explains about ln n times its variance.
    least = correlations.noise * (np.log(grid.size) + 3)
    limits = correlations.delays[
        np.stack([np.argmax(own, axis=1), -1 - np.argmax(own[:, ::-1], axis=1)], axis=1)
    ]
    rows = np.arange(count)
    for path in range(MOST_PATHS):
        active = correlations.rows(rows)
        at = np.broadcast_to(grid, (rows.size, grid.size))
        left = active.unexplained(at, delays[rows, :path], amplitudes[rows, :path]) * own[rows, ::stride]
        peaks = np.argmax(np.abs(left), axis=1)
        found = left[np.arange(rows.size), peaks]
        floor = np.maximum(least[rows], (_WEAKEST_PATH * np.abs(amplitudes[rows]).max(axis=1)) ** 2)
        keep = (np.abs(found) ** 2 > floor) | (path == 0)
        rows = rows[keep]
        if not rows.size:
            break
        delays[rows, path], amplitudes[rows, path] = grid[peaks[keep]], found[keep]
        delays[rows, : path + 1], amplitudes[rows, : path + 1] = _relax(
            active.rows(keep), delays[rows, : path + 1], amplitudes[rows, : path + 1], limits[rows]
        )
    powers = np.abs(amplitudes) ** 2
    strongest = powers.max(axis=1)
    strong = powers >= np.clip(1.4 * least, STRONG_PATH**2 * strongest, strongest)[:, None]
    return Paths(delays, amplitudes, np.argmin(np.where(strong, delays, np.inf), axis=1))


def _relax(
    correlations: Correlations, delays: np.ndarray, amplitudes: np.ndarray, limits: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Move each path in turn, newest first, to the top of what the others leave unexplained."""
    probe = _PROBE * correlations.cell
    for _ in range(_SWEEPS):
        for path in reversed(range(delays.shape[1])):
            amplitudes[:, path] = 0
            below, top, above = np.abs(
                correlations.unexplained(delays[:, path, None] + probe, delays, amplitudes)
            ).T
            vertex = (above - below) / 2 / np.maximum(2 * top - above - below, 1e-3 * top + 1e-30)
            delays[:, path] = np.clip(delays[:, path] + probe[2] * vertex.clip(-2, 2), *limits.T)
            amplitudes[:, path] = correlations.unexplained(delays[:, path, None], delays, amplitudes)[:, 0]
    return delays, amplitudes
