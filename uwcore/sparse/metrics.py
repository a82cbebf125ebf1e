"""How close an estimate is, and how noisy a measurement."""

import math

import numpy as np

from uwcore.errors import InputError

PERFECT_DB = 100.0


def psnr_db(estimate: np.ndarray, truth: np.ndarray) -> float:
    """-10 log10 of the mean squared error, for a peak of 1. An exact answer counts as 100 dB."""
    error = float(np.mean(np.square(estimate - truth), dtype=np.float64))
    return -10 * math.log10(max(error, 10 ** (-PERFECT_DB / 10)))


def ssim(estimate: np.ndarray, truth: np.ndarray) -> float:
    """Structural similarity, which is 1 for a perfect match; NaN for an image under 7 pixels across."""
    from skimage.metrics import structural_similarity

    if min(truth.shape) < 7:
        return math.nan
    return float(structural_similarity(estimate, truth, data_range=1))


def add_noise(measurements: np.ndarray, *, snr_db: float, rng: np.random.Generator) -> np.ndarray:
    """Add white Gaussian noise whose power is `snr_db` below the measurements' mean power."""
    if not (isinstance(snr_db, int | float | np.integer | np.floating) and snr_db >= -40):
        raise InputError(f"The measurement SNR must be -40 dB or more, not {snr_db!r}.")
    level = np.sqrt(np.mean(np.square(measurements))) * 10 ** (-snr_db / 20)
    return measurements + level * rng.standard_normal(measurements.shape)
