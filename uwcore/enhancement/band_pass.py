"""The band-pass filter. It removes the noise outside the pulse's band, and keeps every echo."""

import numpy as np
from scipy import fft

from uwcore.enhancement.replica import Replica

_ORDER = 8


def band_pass(windows: np.ndarray, replica: Replica) -> np.ndarray:
    """A Butterworth response, run forwards and backwards so that nothing is delayed."""
    size = windows.shape[1]
    length = fft.next_fast_len(size + size // 4, real=True)
    low, high = replica.band
    frequencies = np.maximum(fft.rfftfreq(length), 1e-9)
    detuning = (frequencies**2 - low * high) / (frequencies * (high - low))
    return fft.irfft(fft.rfft(windows, length) / (1 + detuning ** (2 * _ORDER)), length)[:, :size]
