"""Least mean squares, plain and normalised: the cancellers that the paper improves on."""

import numpy as np
from numba import njit

from uwcore.ica.adaptive import DivergedError, run
from uwcore.ica.settings import Settings
from uwcore.progress import Progress


def lms(
    mixtures: np.ndarray,
    reference: np.ndarray,
    settings: Settings,
    progress: Progress,
    normalised: bool = False,
) -> np.ndarray:
    """w <- w + step e u / E{u'u}: one small step downhill at each sample.

    A small step converges slowly, above all on coloured noise. A large one adds noise of its own, and near 1
    the filter diverges.
    """
    weights = np.zeros((len(mixtures), settings.fixed_taps * len(reference)))
    limit = 100 * np.ptp(mixtures, axis=1)

    def kernel(history: np.ndarray, errors: np.ndarray) -> None:
        _descend(history, errors, len(reference), settings.step, 0.99 if normalised else 0.0, weights)
        if not np.all(np.abs(errors.T).max(axis=1) <= limit):
            raise DivergedError(f"LMS diverged with a step of {settings.step:g}. Use a smaller step.")

    return run(kernel, mixtures, reference, settings.fixed_taps, progress)


def nlms(mixtures: np.ndarray, reference: np.ndarray, settings: Settings, progress: Progress) -> np.ndarray:
    """w <- w + step e u / u'u, which is stable for any step below 2 whatever the noise does."""
    return lms(mixtures, reference, settings, progress, normalised=True)


@njit(nogil=True, cache=True, error_model="numpy")
def _descend(
    history: np.ndarray, errors: np.ndarray, stride: int, step: float, share: float, weights: np.ndarray
) -> None:
    """The step is divided by `share` of the present u'u plus the rest of its average."""
    size = weights.shape[1]
    for t in range(len(errors)):
        start, energy = t * stride, 0.0
        for j in range(size):
            energy += history[start + j] * history[start + j]
        gain = step / (share * energy + (1 - share) * size)
        for c in range(len(weights)):
            error = errors[t, c]
            for j in range(size):
                error -= weights[c, j] * history[start + j]
            for j in range(size):
                weights[c, j] += gain * error * history[start + j]
            errors[t, c] = error
