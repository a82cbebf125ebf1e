"""Recursive least squares by QR decomposition: the paper's noise canceller."""

import numpy as np
from numba import njit

from uwcore.ica.adaptive import run
from uwcore.ica.settings import Settings
from uwcore.progress import Progress

DELTA = 1e-9
"""R starts as sqrt(DELTA) I, and its diagonal never falls below that, even in silence or on a pure tone."""


def qrrls(mixtures: np.ndarray, reference: np.ndarray, settings: Settings, progress: Progress) -> np.ndarray:
    """At each sample, the error left by the filter that minimises sum_k lambda^k e(t - k)^2.

    It converges within a few times `taps` samples, however coloured or loud the noise. It remembers about
    1 / (1 - lambda) samples: a short memory follows a changing path, but also eats into the signal.
    """
    size = settings.fixed_taps * len(reference)
    diagonal = np.full(size, DELTA)
    rows = np.zeros((size, size + len(mixtures)))
    row = np.zeros(rows.shape[1])

    def kernel(history: np.ndarray, errors: np.ndarray) -> None:
        _rotate(history, errors, len(reference), settings.forgetting, diagonal, rows, row)

    return run(kernel, mixtures, reference, settings.fixed_taps, progress)


@njit(nogil=True, cache=True, error_model="numpy", fastmath={"contract"})
def _rotate(
    history: np.ndarray,
    errors: np.ndarray,
    stride: int,
    forgetting: float,
    diagonal: np.ndarray,
    rows: np.ndarray,
    row: np.ndarray,
) -> None:
    """Rotate each sample's row [u' | d] into [R | z], with all channels sharing the rotations.

    These are Givens rotations without square roots (Gentleman 1973): R is kept as its squared `diagonal` and
    `rows` that start with one, and `alpha` is one over the squared product of the cosines.
    """
    size, channels = len(diagonal), errors.shape[1]
    for t in range(len(errors)):
        for j in range(size):
            row[j] = history[t * stride + size - 1 - j]
        for j in range(channels):
            row[size + j] = errors[t, j]
        alpha = 1.0
        for i in range(size):
            x, faded = row[i], forgetting * diagonal[i]
            faded = faded if faded > DELTA else DELTA
            gain = x / faded
            diagonal[i] = faded + x * x / alpha
            alpha += x * gain
            gain /= alpha
            for j in range(np.uint64(i + 1), np.uint64(size + channels)):
                row[j] -= x * rows[i, j]
                rows[i, j] += gain * row[j]
        for j in range(channels):
            errors[t, j] = row[size + j] / alpha
