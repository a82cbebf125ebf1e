"""Wavelet shrinkage. It suits short transients; a sweep spreads over too many coefficients to stand out."""

import numpy as np
import pywt

from uwcore.enhancement.replica import Replica

_WAVELET = "sym8"


def wavelet(windows: np.ndarray, replica: Replica) -> np.ndarray:
    """Soft-threshold each scale at noise variance / signal deviation (BayesShrink).

    The noise is measured in the finest scale, from the median size of its coefficients.
    """
    scales = pywt.wavedec(windows, _WAVELET, mode="periodization")
    noise = (np.median(np.abs(scales[-1]), axis=1, keepdims=True) / 0.6745) ** 2
    shrunk = []
    for scale in scales:
        signal = np.sqrt(np.maximum(np.mean(scale**2, axis=1, keepdims=True) - noise, 1e-12 * noise + 1e-300))
        shrunk.append(np.sign(scale) * np.maximum(np.abs(scale) - noise / signal, 0))
    return pywt.waverec(shrunk, _WAVELET, mode="periodization")[:, : windows.shape[1]]
