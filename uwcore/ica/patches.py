"""The covariance between channels in each small patch of the spectrogram."""

import numpy as np

from uwcore.ica.stft import stft

Tiling = tuple[int, int, int]
SPEECH, STEADY = (512, 4, 4), (128, 32, 2)
TILINGS = ((16, 2, 2), (16, 2, 8), (256, 2, 8), SPEECH, (2048, 8, 2), STEADY)
"""Samples per frame, then frames and bins per patch: from clicks, through speech, to steady spectra."""
FLOOR = 1e-7
"""The least power that a patch is credited with, so that digital silence has a finite weight."""


def tilings(z: np.ndarray) -> list[tuple[Tiling, np.ndarray]]:
    """Each tiling that fits the recording, with its coefficients, from the most uneven power to the least."""
    usable = [(each, _tiles(z, *each)) for each in TILINGS if each[0] * each[1] <= 2 * z.shape[1]]
    return sorted(usable, key=lambda pair: _code_length(pair[1]))


def covariances(tiles: np.ndarray) -> np.ndarray:
    """The patches' covariances, shaped (channels, channels, times, bands), with a mean power of one."""
    products = np.vecdot(tiles[:, None], tiles).astype(np.float64)
    return products / (np.einsum("iitb->itb", products).mean() + 1e-30)


def patch_covariances(z: np.ndarray) -> np.ndarray:
    """The covariances in the tiling that suits `z` best."""
    return covariances(tilings(z)[0][1])


def neighbours(powers: np.ndarray) -> np.ndarray:
    """The mean of the four patches around each one: a guess at its power that is free of its own luck."""
    total, count = np.zeros_like(powers), np.zeros(powers.shape[-2:])
    for target, source in ((total, powers), (count, np.ones_like(count))):
        target[..., 1:, :] += source[..., :-1, :]
        target[..., :-1, :] += source[..., 1:, :]
        target[..., 1:] += source[..., :-1]
        target[..., :-1] += source[..., 1:]
    return total / np.maximum(count, 1)


def diagonalise(patches: np.ndarray, iterations: int = 20) -> np.ndarray:
    """The most likely unmixing matrix if there were no noise, by iterative projection.

    Each source is Gaussian with its own variance in each patch. A row w is updated as (W V)^-1 e, where V
    is the covariance with each patch weighted by one over that source's variance.
    """
    count = len(patches)
    flat = patches.reshape(count * count, -1)
    w = np.eye(count)
    for _ in range(iterations):
        powers = (w[:, :, None] * w[:, None]).reshape(count, -1) @ flat
        weights = 1 / (powers + 1e-4 * powers.mean(axis=1, keepdims=True) + FLOOR)
        weighted = (weights @ flat.T).reshape(count, count, count) / flat.shape[1]
        for k, v in enumerate(weighted + FLOOR * np.eye(count)):
            row = np.linalg.solve(w @ v, np.eye(count)[k])
            w[k] = row / np.sqrt(row @ v @ row)
    return w / np.linalg.norm(w, axis=1, keepdims=True)


def _tiles(z: np.ndarray, frame: int, frames: int, bins: int) -> np.ndarray:
    """Real and imaginary parts of each patch's coefficients: (channels, times, bands, values)."""
    spectra = stft(z, frame)[:, :, :-1]
    times, bands = spectra.shape[1] // frames, spectra.shape[2] // bins
    tiles = spectra[:, : times * frames].reshape(len(z), times, frames, bands, bins).swapaxes(2, 3)
    return np.ascontiguousarray(tiles).view(np.float32).reshape(len(z), times, bands, -1)


def _code_length(tiles: np.ndarray) -> float:
    """Nats per value of a Gaussian with one variance per patch, with Akaike's charge for each variance."""
    powers = np.vecdot(tiles, tiles)
    return float(np.log(powers / (powers.mean() + 1e-30) + FLOOR).mean() + 2 / tiles.shape[-1])
