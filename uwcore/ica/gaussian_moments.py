"""FastICA with the noise's bias removed (Hyvärinen 1999), the approach that the paper sets out to avoid."""

from dataclasses import replace

import numpy as np

from uwcore.ica.fastica import Fit, fastica
from uwcore.ica.patches import patch_covariances
from uwcore.ica.time_frequency import noise_floor


def gaussian_moments(z: np.ndarray, noise: np.ndarray | None) -> Fit:
    """Whiten by Q = (C - S)^(-1/2), then iterate w <- E{z g(w'z)} - (I + Q S Q) w E{g'(w'z)}.

    It needs Gaussian noise of known covariance S. If none is given, S is read from the quiet parts of the
    spectrogram, which suits white noise. It has no bias, but Q amplifies every error in S, so in strong
    noise it is erratic.
    """
    if noise is None:
        noise = noise_floor(patch_covariances(z))[0][0, 0]
        if np.linalg.eigvalsh(noise)[0] > 0.97:  # nothing stands above the floor, so it is not the noise
            noise = np.zeros_like(noise)
    powers, axes = np.linalg.eigh(noise)
    powers = np.clip(powers, 0, 0.99)
    q = (axes / np.sqrt(1 - powers)).T
    fit = fastica(q @ z, np.diag(powers / (1 - powers)))
    return replace(fit, unmixing=fit.unmixing @ q)
