"""SVD denoising. It finds the strong frequencies by itself, but cannot tell an echo from the pulse."""

import numpy as np
from scipy import fft

from uwcore.enhancement.replica import Replica

_LAGS = 64
_ABOVE_NOISE = 1.8


def svd(windows: np.ndarray, replica: Replica) -> np.ndarray:
    """Keep the singular vectors of the window's Hankel matrix that stand above the median one.

    The matrix is never built. Its Gram matrix is the autocorrelation, and truncating it and averaging its
    anti-diagonals is the same as filtering by the summed power spectra of the vectors kept.
    """
    size = windows.shape[1]
    length = fft.next_fast_len(size + 2 * _LAGS, real=True)
    spectra = fft.rfft(windows, length)
    lags = np.arange(_LAGS)
    powers, vectors = np.linalg.eigh(fft.irfft(np.abs(spectra) ** 2, length)[:, np.abs(lags[:, None] - lags)])
    kept = powers > _ABOVE_NOISE * np.median(powers, axis=1, keepdims=True)
    responses = np.abs(fft.rfft(vectors * kept[:, None], 2 * _LAGS, axis=1)) ** 2
    taps = fft.irfft(responses.sum(axis=2))[:, :_LAGS] / _LAGS
    gains = 2 * fft.rfft(taps, length).real - taps[:, :1]
    return fft.irfft(spectra * gains, length)[:, :size]
