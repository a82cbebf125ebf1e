"""What the three textbook cancellers share: a filter on the reference that adapts at every sample."""

from collections.abc import Callable

import numpy as np

from uwcore.errors import InputError
from uwcore.ica.signals import chunks, covariance, means, window
from uwcore.progress import Progress

Kernel = Callable[[np.ndarray, np.ndarray], None]
"""Given the reference's history (flat, references interleaved) and the mixtures (samples, channels), it
replaces the mixtures by the error. It keeps its own state from one call to the next."""


class DivergedError(InputError):
    """An adaptive filter grew without bound."""


def run(
    kernel: Kernel, mixtures: np.ndarray, reference: np.ndarray, taps: int, progress: Progress
) -> np.ndarray:
    """Feed the kernel a piece at a time, with each reference scaled to unit power."""
    cleaned = np.empty_like(mixtures)
    offset, reference_offset = _evident_offset(mixtures), _evident_offset(reference)
    scale = np.sqrt(np.diag(covariance(reference)))[:, None]
    for piece in chunks(mixtures.shape[1], progress):
        history = window(reference, piece.start - taps + 1, piece.stop, reference_offset) / scale
        errors = np.ascontiguousarray((mixtures[:, piece] - offset).T)
        kernel(history.T.ravel(), errors)
        cleaned[:, piece] = errors.T
    return cleaned


def _evident_offset(signal: np.ndarray) -> np.ndarray:
    """Each channel's mean where it is more than chance, so that a signal with no DC is filtered as it is."""
    part = signal.shape[1] // 16
    parts = np.hstack([means(signal[:, k * part : (k + 1) * part]) for k in range(16)])
    offset = means(signal)
    return np.where(np.abs(offset) > parts.std(axis=1, keepdims=True) * 1.5, offset, 0)
