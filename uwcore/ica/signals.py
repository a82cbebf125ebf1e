"""What the methods share: checked input, pieces of long recordings, and whitening."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from uwcore.checks import real_array
from uwcore.errors import InputError
from uwcore.progress import Progress, no_progress

MAX_CHANNELS = 32
MIN_SAMPLES = 256
CHUNK = 2**16
"""Long recordings are worked through in pieces of about this many samples, to bound the memory."""


def as_channels(values: ArrayLike, what: str, shortest: int = MIN_SAMPLES) -> np.ndarray:
    """Check a signal and give it the shape (channels, samples)."""
    signal = np.atleast_2d(real_array(values, what))
    channels, samples = signal.shape
    if samples < shortest or channels > MAX_CHANNELS:
        raise InputError(
            f"The {what} must have at most {MAX_CHANNELS} channels, one per row, of at least {shortest} "
            f"samples, not {channels:,} of {samples:,}."
        )
    return signal


def as_reference(values: ArrayLike, mixtures: np.ndarray) -> np.ndarray:
    """Check a noise reference against its mixtures, and leave out its silent channels."""
    reference = as_channels(values, "reference", 1)
    if reference.shape[1] != mixtures.shape[1]:
        raise InputError(
            f"The reference has {reference.shape[1]:,} samples and the mixtures have {mixtures.shape[1]:,}. "
            "Record them together, and cut them to the same length."
        )
    live = np.ptp(reference, axis=1) > 0
    if not live.any():
        raise InputError("The reference is silent. Choose a channel that hears the noise, or use none.")
    return reference if live.all() else reference[live]


def chunks(samples: int, progress: Progress = no_progress, size: int = CHUNK) -> Iterator[slice]:
    """Cut a length into equal pieces of at most `size`, reporting progress after each."""
    count = -(-samples // size)
    for index in range(count):
        yield slice(samples * index // count, samples * (index + 1) // count)
        progress((index + 1) / count)


def window(signal: np.ndarray, start: int, stop: int, offset: np.ndarray | float = 0.0) -> np.ndarray:
    """Samples `start` to `stop` less `offset`, as float64, with zeros beyond the signal's ends."""
    piece = np.zeros((len(signal), stop - start))
    first, last = max(start, 0), min(stop, signal.shape[1])
    if first < last:
        np.subtract(signal[:, first:last], offset, out=piece[:, first - start : last - start])
    return piece


def means(signal: np.ndarray) -> np.ndarray:
    """Each channel's DC offset, as a column. It is exact for a constant channel, which is left as zeros."""
    mean = signal.mean(axis=1, dtype=np.float64)
    return np.where(np.ptp(signal, axis=1) > 0, mean, signal[:, 0])[:, None]


def covariance(signal: np.ndarray) -> np.ndarray:
    """The covariance between channels."""
    offset, samples = means(signal), signal.shape[1]
    pieces = (signal[:, piece] - offset for piece in chunks(samples))
    return np.sum([piece @ piece.T for piece in pieces], axis=0) / samples


def excerpt(signal: np.ndarray, limit: int = 2**18, pieces: int = 32) -> np.ndarray:
    """The centred signal or, if it is longer than `limit`, evenly spread pieces of it joined together."""
    if signal.shape[1] > limit:
        length = limit // pieces
        starts = np.linspace(0, signal.shape[1] - length, pieces).astype(int)
        signal = np.hstack([signal[:, start : start + length] for start in starts])
    return signal - means(signal)


def sounding(powers: np.ndarray) -> np.ndarray:
    """Which of some blocks' powers are more than digital silence."""
    return powers >= 1e-9 * powers.mean()


def predictor(signal: np.ndarray, order: int, hiss: float, floor: float) -> np.ndarray:
    """The weights, newest first, that best predict each sample from the `order` before it (Yule-Walker).

    White noise, with the share `hiss` of the signal's energy plus `floor`, keeps the equations solvable.
    """
    r = np.array([signal[lag:] @ signal[: len(signal) - lag] for lag in range(order + 1)])
    r[0] += hiss * r[0] + floor
    return linalg.solve_toeplitz(r[:-1], r[1:]) if order else np.empty(0)


def whiten(moments: np.ndarray) -> np.ndarray:
    """The matrix that turns channels with this covariance into uncorrelated ones of unit variance.

    Its rows come strongest first. It has none for silent channels, nor for those that repeat others to within
    80 dB. Channels are levelled first, so that their gains do not matter.
    """
    sizes = np.sqrt(np.diag(moments))
    scale = np.divide(1, sizes, out=np.zeros_like(sizes), where=sizes > 0)
    powers, axes = np.linalg.eigh(moments * np.outer(scale, scale))
    kept = np.flatnonzero(powers > 1e-8 * powers[-1])[::-1]
    signs = np.where(np.sqrt(np.arange(1, len(scale) + 1)) @ axes[:, kept] < 0, -1, 1)
    return (axes[:, kept] * signs / np.sqrt(powers[kept])).T * scale


def transform(matrix: np.ndarray, signal: np.ndarray) -> np.ndarray:
    """`matrix` times the centred signal, in the signal's own precision."""
    result = np.empty((len(matrix), signal.shape[1]), signal.dtype)
    offset = means(signal)
    for piece in chunks(signal.shape[1]):
        result[:, piece] = matrix @ (signal[:, piece] - offset)
    return result
