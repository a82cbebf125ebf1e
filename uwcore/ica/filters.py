"""Unmixing each frequency with a matrix of its own, as delays and echoes call for."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from uwcore.ica.fastica import Fit
from uwcore.ica.signals import chunks, excerpt, means, window
from uwcore.ica.stft import istft, stft
from uwcore.progress import Progress

MAX_SOURCES = 8


@dataclass(frozen=True)
class Filters(Fit):
    """`unmixing` is (bins, sources, channels), for the spectra of the first channels times `scale`."""

    scale: np.ndarray

    def apply(self, x: np.ndarray, progress: Progress) -> np.ndarray:
        """Each source as it is heard on the first channel of `x`."""
        x = x[: len(self.scale)]
        matrices, frame = self.unmixing.astype(np.complex64), 2 * (len(self.unmixing) - 1)
        sources, offset = np.empty((matrices.shape[1], x.shape[1]), x.dtype), means(x)
        for piece in chunks(x.shape[1], progress, 2**18):
            start = piece.start - frame - piece.start % (frame // 2)
            spectra = stft(window(x, start, piece.stop + frame, offset) * self.scale, frame)
            separated = (matrices @ spectra.transpose(2, 0, 1)).transpose(1, 2, 0)
            sources[:, piece] = istft(separated, piece.stop - start)[:, piece.start - start :] / self.scale[0]
        return sources


FindFilters = Callable[[np.ndarray, int, float, Progress], Filters]
"""From the channels, the number of sources and the sample rate."""


def learning_spectra(
    x: np.ndarray, count: int, frame: float, least_frames: int, *, hann: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """A bounded excerpt's spectra (bins, channels, frames), and the scale that levelled its channels.

    The frame is the power of two nearest to `frame`, shortened until `least_frames` fit end to end.
    """
    longest = np.floor(np.log2(x.shape[1] / least_frames))
    size = int(2 ** np.clip(min(np.round(np.log2(frame)), longest), 3, 14))
    sample = excerpt(x, max(2**23 // (count * len(x)), least_frames * size), pieces=8)
    scale = 1 / (sample.std(axis=1, keepdims=True) + 1e-300)
    return stft(sample * scale, size, hann=hann).transpose(2, 0, 1), scale
