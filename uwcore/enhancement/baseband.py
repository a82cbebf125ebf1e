"""Turning a stretch of real noise into white noise in the pulse's band, which the matched filter assumes."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage

from uwcore.enhancement.replica import Replica

GRAIN = 32
"""Baseband lengths are multiples of this, so that the carrier falls on a bin of every transform."""

_FEWEST_CELLS = 60
_FINEST_SPECTRUM = 256
_DEEPEST_NOTCH = 0.05
_LEAKAGE = 1e-4  # below this share of the loudest moment, the spectrum may be that moment's own leakage
_CLIP = 3.0
_LONG_PULSE = 1_000  # baseband samples
_QUIET = 0.3  # the quantile that stands for the noise; pulses may fill half of the time


@dataclass(frozen=True)
class Baseband:
    """The band from `low` to `high` (cycles per sample), moved down by `carrier` and kept at every `step`."""

    low: float
    high: float
    step: int
    carrier: float

    @classmethod
    def around(cls, replica: Replica, stretch: float = 0) -> "Baseband":
        """The pulse's band, widened for Doppler, and for a tone until it shows the noise beside the tone."""
        low, high = replica.band[0] * (1 - stretch), replica.band[1] * (1 + stretch)
        spare = max(_FEWEST_CELLS / replica.size - (high - low), 0) / 2
        low, high = max(low - spare, low / 2), min(high + spare, 0.5)  # clear of rumble and mains hum
        step = fft.prev_fast_len(max(int(0.96 / (high - low)), 1))
        return cls(low, high, step, round((low + high) / 2 * step * GRAIN) / (step * GRAIN))

    @property
    def fill(self) -> float:
        """Independent noise samples per baseband sample."""
        return (self.high - self.low) * self.step

    def length(self, samples: float) -> int:
        """A fast baseband length that covers so many samples."""
        return GRAIN * fft.next_fast_len(int(samples / (self.step * GRAIN)) + 1, real=True)

    def spectrum(self, samples: np.ndarray, length: int) -> np.ndarray:
        """The transform of the baseband signal."""
        whole = fft.rfft(samples.astype(np.float32, copy=False), length * self.step)
        bins = np.arange(int(self.low * length * self.step) + 1, int(self.high * length * self.step))
        spectrum = np.zeros(length, np.complex64)
        spectrum[bins - round(self.carrier * length * self.step)] = whole[bins] / self.step
        return spectrum


@dataclass(frozen=True, eq=False)
class Whitened:
    """Baseband `samples` after the filter `gains`; `noise` is their power where no pulse is."""

    samples: np.ndarray
    gains: np.ndarray
    noise: float


def whiten(block: np.ndarray, band: Baseband, pulse: Replica) -> Whitened:
    """Divide by the spectrum of the quieter moments, which pulses and clicks hardly move, then clip clicks.

    Digital silence is left out of the estimates: it would pass for very quiet noise.
    """
    length, pulse_length = block.size // band.step, pulse.size // band.step
    spectrum = band.spectrum(block, length)
    chunks = block.reshape(-1, GRAIN * band.step)
    sounding = ndimage.binary_erosion(chunks.max(axis=1) > chunks.min(axis=1)).repeat(GRAIN)
    # A tone differs from a steady hum only by its pauses, so the frames must be short enough to see them.
    frame = max(pulse_length, 64) if pulse.is_sharp else pulse_length // 4
    gains = _gains(fft.ifft(spectrum)[sounding], spectrum != 0, frame)
    samples = fft.ifft(spectrum * gains)
    size = np.abs(samples)
    floor = 1e-7 * float(size.max()) ** 2 + 1e-30
    noise = max(
        float(np.quantile(size[sounding], _QUIET)) ** 2 / -np.log1p(-_QUIET) if sounding.any() else 0, floor
    )
    # A click stands out from the pulse's length around it; a pulse, however strong, does not.
    ceiling = _CLIP * np.maximum(ndimage.uniform_filter1d(size, pulse_length), np.float32(0.8 * noise**0.5))
    if pulse_length > _LONG_PULSE:
        # Rumble that starts or stops abruptly thumps, and a long pulse can spare the moments at such an edge.
        ceiling[~sounding] = 0.8 * noise**0.5
    return Whitened(samples * (ceiling / np.maximum(size, ceiling)), gains, noise)


def _gains(samples: np.ndarray, in_band: np.ndarray, frame: int) -> np.ndarray:
    """The inverse of the noise's amplitude spectrum, as finely as the amount of data allows."""
    bins = min(samples.size // 48, frame, _FINEST_SPECTRUM)
    if bins < 4:
        return in_band.astype(np.float32)
    bins = fft.prev_fast_len(bins)
    frames = sliding_window_view(samples, bins)[:: max(bins // 2, samples.size // 400)]
    sizes = np.abs(fft.fft(frames * np.hanning(bins + 2)[1:-1].astype(np.float32)))
    level = np.maximum(np.quantile(sizes, _QUIET, axis=0), _LEAKAGE * sizes.max())
    level = np.interp(fft.fftfreq(in_band.size), fft.fftfreq(bins), level, period=1).astype(np.float32)
    # Where a filter has removed the noise it has removed the pulse too, so such notches get no extra weight.
    typical = np.median(level[in_band][::8]) + np.float32(1e-30)
    return in_band / np.maximum(level / typical, np.float32(_DEEPEST_NOTCH**0.5))
