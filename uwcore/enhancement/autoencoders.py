"""The paper's DAE, CDAE and DAE+CDAE. They know its one pulse, and always draw it at an amplitude of 1."""

import numpy as np
from scipy import fft

from uwcore.enhancement import paper
from uwcore.enhancement.replica import Replica, resample

CHAINS = {
    "dae": ("enhancement-dae",),
    "cdae": ("enhancement-cdae",),
    "dae+cdae": ("enhancement-dae", "enhancement-cdae-after-dae"),
}


def autoencode_windows(windows: np.ndarray, *, method: str) -> np.ndarray:
    from uwcore.enhancement.networks.loading import infer, shipped_network

    windows = (windows / (np.sqrt(np.mean(windows**2, axis=1, keepdims=True)) + 1e-150)).astype(np.float32)
    for name in CHAINS[method]:
        windows = infer(shipped_network(name), windows)
    return windows.astype(np.float64)


def autoencode(windows: np.ndarray, replica: Replica, *, method: str) -> np.ndarray:
    """Bring windows of a real recording to the rate and the flat noise that the networks were trained on."""
    factor = paper.PULSE.size / replica.size
    spectra = fft.rfft(resample(windows, factor), paper.WINDOW)
    low, high = (int(edge * paper.WINDOW) for edge in paper.REPLICA.band)
    ceiling = 2 * np.median(np.abs(spectra[:, low:high]), axis=1, keepdims=True)
    gains = np.minimum(ceiling / (np.abs(spectra) + 1e-300), 1)
    gains[:, low:high] = 1
    cleaned = resample(autoencode_windows(fft.irfft(spectra * gains), method=method), 1 / factor)
    return np.pad(cleaned, ((0, 0), (0, windows.shape[1])))[:, : windows.shape[1]]
