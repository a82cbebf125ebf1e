"""Spectra and frequency bands that the methods and the views share."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage, special

FLOOR = 1e-20
"""Stands in for zero power, relative to a recording whose samples span about 1."""


def decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(power + FLOOR)


@lru_cache(maxsize=256)
def decidecade_edges(low_hz: float, high_hz: float, *, parts: int = 1) -> np.ndarray:
    """The edges within a range of the bands centred on 1000 * 10^(n/10) Hz, each cut into `parts`."""
    edges = 1000 * 10 ** ((np.arange(-30 * parts, 31 * parts) / parts + 0.5) / 10)
    return edges[(edges >= low_hz * 0.9999) & (edges <= high_hz * 1.0001)]


@lru_cache(maxsize=16)
def hann(length: int) -> np.ndarray:
    """The periodic Hann window."""
    return np.hanning(length + 1)[:-1].astype(np.float32)


def frames(samples: np.ndarray, length: int, hop: int) -> np.ndarray:
    """A view of the last axis as overlapping frames: (..., frames, length)."""
    return sliding_window_view(samples, length, axis=-1)[..., ::hop, :]


def spread_frames(samples: np.ndarray, length: int, count: int) -> np.ndarray:
    """`count` frames, evenly spread from the first sample to the last."""
    starts = np.arange(count) * (samples.shape[-1] - length) // max(count - 1, 1)
    return frames(samples, length, 1)[..., starts, :]


def density(
    framed: np.ndarray, rate_hz: float, *, size: int | None = None, bins: int | None = None
) -> np.ndarray:
    """The one-sided power per hertz of each Hann-windowed frame, in the first `bins` of an FFT of `size`."""
    window = hann(framed.shape[-1])
    scale = np.float32((2 / (rate_hz * float(window @ window))) ** 0.5)
    return np.square(np.abs(fft.rfft(framed * (window * scale), size)[..., :bins]))


def band_sums(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Sum the last axis between edges given in bins. A bin that an edge crosses is shared in proportion."""
    index = (edges + 0.5).astype(int)
    below = values[..., index] * (edges + 0.5 - index)
    whole = np.add.reduceat(values, index, axis=-1)[..., :-1] * (np.diff(index) > 0)
    return np.maximum(whole + np.diff(below), 0)


def background(level_db: np.ndarray) -> np.ndarray:
    """The level under the lines of a spectrum, by the two-pass split-window method.

    The first pass averages both sides of each bin, leaving a gap for the line itself. Bins well above
    that average are replaced by it, and the second pass averages again.
    """
    wide, gap = 31, 5

    def either_side(values: np.ndarray) -> np.ndarray:
        sums = [width * ndimage.uniform_filter1d(values, width, mode="reflect") for width in (wide, gap)]
        return (sums[0] - sums[1]) / (wide - gap)

    first = either_side(level_db)
    return either_side(np.where(level_db > first + 4, first, level_db))


def chance_db(averages: float, probability: float) -> float:
    """How far above its background a bin of pure noise rises with `probability`, after `averages` frames.

    The background is a mean of decibels, which lies below the mean power: by 2.5 dB for one frame.
    """
    rise = special.gammainccinv(averages, probability)
    return float(10 * np.log10(rise / np.exp(special.digamma(averages))))


@dataclass(frozen=True, eq=False)
class Peaks:
    """Local maxima of a spectrum: the nearest bin, the position between bins, and the level gained there."""

    index: np.ndarray
    position: np.ndarray
    gain_db: np.ndarray


def peaks(level_db: np.ndarray, allowed: np.ndarray) -> Peaks:
    """The allowed bins that top two neighbours on each side, placed by a parabola through three levels."""
    tops = allowed & (level_db == ndimage.maximum_filter1d(level_db, 5))
    index = np.flatnonzero(tops[1:-1]) + 1
    left, middle, right = level_db[index - 1], level_db[index], level_db[index + 1]
    offset = 0.5 * (right - left) / (2 * middle - left - right + 1e-6)
    return Peaks(index, index + offset, np.minimum(0.25 * (right - left) * offset, 1.4))  # Hann's worst loss
