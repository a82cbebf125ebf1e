"""The paper's protocol: one known pulse, three echoes and white noise, in a window of 1,200 samples."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from uwcore.enhancement.pulses import lfm
from uwcore.enhancement.replica import Replica

RATE_HZ = 48_000
WINDOW = 1_200
LAST_START = 620
LONGEST_DELAY = 100
ECHO_AMPLITUDES = ((0.6, 0.9), (0.3, 0.6), (0.1, 0.3))
TRAINING_SNR_DB = (-20.0, 5.0)
TEST_SNR_DB = -7.06

PULSE = lfm(2_000, 8_000, duration_s=0.01, rate_hz=RATE_HZ)
REPLICA = Replica(PULSE, RATE_HZ)
SHIFTED = sliding_window_view(np.pad(PULSE.astype(np.float32), WINDOW - PULSE.size), WINDOW)[::-1]
"""Row k is a window in which the pulse starts at sample k."""
WINDOW_PULSES = WINDOW / PULSE.size
LEAD_PULSES = LAST_START / 2 / PULSE.size
"""For any other pulse, a window is this many pulses long and the pulse starts this far into it."""


def paper_windows(
    count: int, *, snr_db: float | np.ndarray = TEST_SNR_DB, rng: np.random.Generator, spacing: int = 100
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return noisy windows, their clean targets and the samples at which the targets start.

    `snr_db` is the power of pulse and echoes over that of the noise: one value, or one for each window.
    The noise is cut from one draw every `spacing` samples. Overlap makes training cheap; a test has none.
    """
    starts = rng.integers(0, LAST_START + 1, count)
    clean = SHIFTED[starts]
    noisy = clean.copy()
    for low, high in ECHO_AMPLITUDES:
        echo = SHIFTED[starts + rng.integers(1, LONGEST_DELAY + 1, count)]
        echo *= rng.uniform(low, high, (count, 1)).astype(np.float32)
        noisy += echo
    power = np.einsum("ij,ij->i", noisy, noisy) / WINDOW
    draw = rng.standard_normal(WINDOW + spacing * count, dtype=np.float32)
    noise = sliding_window_view(draw, WINDOW)[::spacing][:count].copy()
    noise *= np.sqrt(power / 10 ** (snr_db / 10)).astype(np.float32)[:, None]
    return noisy + noise, clean, starts


def correlate(windows: np.ndarray) -> np.ndarray:
    """The complex matched filter of each window, at the 721 lags at which the whole pulse fits."""
    spectra = fft.rfft(windows.astype(np.float32)) * fft.rfft(SHIFTED[0]).conj()
    return fft.ifft(spectra, WINDOW)[:, : len(SHIFTED)]
