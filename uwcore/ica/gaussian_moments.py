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
        noise = _estimated_noise(z)
    powers, axes = np.linalg.eigh(noise)
    powers = np.clip(powers, 0, 0.99)
    q = (axes / np.sqrt(1 - powers)).T
    fit = fastica(q @ z, np.diag(powers / (1 - powers)))
    return replace(fit, unmixing=fit.unmixing @ q)


def _estimated_noise(z: np.ndarray) -> np.ndarray:
    """The floor of the spectrogram, or zero if that floor must belong to steady sources.

    Gaussian noise dilutes kurtosis. If undoing that gives an impossible or absurd value, it is not noise.
    """
    floor, w = noise_floor(patch_covariances(z))[0][0, 0], fastica(z).unmixing
    source_share = np.maximum(1 - np.vecdot(w @ floor, w), 0.01)
    kurtosis = np.mean(np.square(np.square(w @ z)), axis=1) - 3
    undiluted = np.where(np.abs(kurtosis) > 0.2, kurtosis / source_share**2, 0)
    return floor * bool(np.all((undiluted > -2.5) & (undiluted < 60)))
