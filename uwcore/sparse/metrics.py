"""How close an estimate is, and how noisy a measurement."""

import math

import numpy as np
from numpy.typing import ArrayLike

from uwcore.checks import real_array
from uwcore.errors import InputError

PERFECT_DB = 100.0
_SSIM_BORDER = 6
_BAND = 128


def _pair(
    estimate: ArrayLike, truth: ArrayLike, dimensions: tuple[int, ...] = (1, 2, 3)
) -> tuple[np.ndarray, np.ndarray]:
    estimate = real_array(estimate, "estimate", dimensions=dimensions)
    truth = real_array(truth, "original", dimensions=dimensions)
    if estimate.shape != truth.shape:
        raise InputError(f"The estimate's shape, {estimate.shape}, is not the original's, {truth.shape}.")
    return estimate, truth


def psnr_db(estimate: ArrayLike, truth: ArrayLike) -> float:
    """-10 log10 of the mean squared error, for a peak of 1. An exact answer counts as 100 dB."""
    estimate, truth = _pair(estimate, truth)
    error = float(np.mean(np.square(estimate - truth), dtype=np.float64))
    return -10 * math.log10(max(error, 10 ** (-PERFECT_DB / 10)))


def ssim(estimate: ArrayLike, truth: ArrayLike) -> float:
    """Structural similarity, which is 1 for a perfect match; NaN for an image under 7 pixels across."""
    from skimage.metrics import structural_similarity

    estimate, truth = _pair(estimate, truth, dimensions=(2,))
    if min(truth.shape) <= _SSIM_BORDER:
        return math.nan
    if truth.shape[1] > len(truth):
        estimate, truth = estimate.T, truth.T
    # In bands that overlap by the window's border: the whole at once takes fifteen copies of the image.
    bands = [slice(top, top + _BAND + _SSIM_BORDER) for top in range(0, len(truth) - _SSIM_BORDER, _BAND)]
    scores = [structural_similarity(estimate[band], truth[band], data_range=1) for band in bands]
    return float(np.average(scores, weights=[len(truth[band]) - _SSIM_BORDER for band in bands]))


def add_noise(measurements: np.ndarray, *, snr_db: float, rng: np.random.Generator) -> np.ndarray:
    """Add white Gaussian noise whose power is `snr_db` below the measurements' mean power."""
    if not (isinstance(snr_db, int | float | np.integer | np.floating) and snr_db >= -40):
        raise InputError(f"The measurement SNR must be -40 dB or more, not {snr_db!r}.")
    level = np.sqrt(np.mean(np.square(measurements))) * 10 ** (-snr_db / 20)
    return measurements + level * rng.standard_normal(measurements.shape)
