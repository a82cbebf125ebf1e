"""The short-time Fourier transform, with half-overlapping frames."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft


def _taper(frame: int) -> np.ndarray:
    """The sine window, whose overlapping squares add up to one."""
    return np.sin(np.pi * (np.arange(frame, dtype=np.float32) + 0.5) / frame)


def stft(signal: np.ndarray, frame: int, *, hann: bool = False) -> np.ndarray:
    """Spectra of shape (channels, frames, frame / 2 + 1), in single precision.

    With `hann`, loud bands leak far less into quiet ones, but `istft` does not apply.
    """
    hop, samples = frame // 2, signal.shape[1]
    padded = np.zeros((len(signal), (-(-samples // hop) + 2) * hop), np.float32)
    padded[:, hop : hop + samples] = signal
    return fft.rfft(sliding_window_view(padded, frame, axis=1)[:, ::hop] * _taper(frame) ** (1 + hann))


def istft(spectra: np.ndarray, samples: int) -> np.ndarray:
    """The inverse of `stft`, with no delay."""
    hop = spectra.shape[2] - 1
    frames = fft.irfft(spectra) * _taper(2 * hop)
    return (frames[:, :-1, hop:] + frames[:, 1:, :hop]).reshape(len(spectra), -1)[:, :samples]
