"""The copy of the sent pulse that a recording is searched for, and what follows from its spectrum."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import soxr
from numpy.typing import ArrayLike
from scipy import fft

from uwcore.checks import positive, real_array
from uwcore.enhancement.pulses import check_length
from uwcore.errors import InputError
from uwcore.recording import Recording

_SAME_PULSE = 0.95
_RINGING = 32


@dataclass(frozen=True, eq=False)
class Replica:
    """A pulse with a peak of 1. Lengths are in samples and frequencies in cycles per sample."""

    samples: np.ndarray
    rate_hz: float

    @classmethod
    def of(cls, pulse: ArrayLike, rate_hz: float) -> "Replica":
        """Check a user's pulse, and drop any silence before and after it."""
        samples = np.atleast_2d(real_array(pulse, "pulse"))
        samples = samples[:, 0] if samples.shape[1] == 1 else samples[np.argmax(np.ptp(samples, axis=1))]
        if np.ptp(samples) == 0:
            raise InputError("The pulse is silent. Give a recording of the pulse as it was sent.")
        samples = _sounding(samples.astype(np.float64))
        check_length(samples.size)
        return cls(samples / np.abs(samples).max(), positive(rate_hz, "sample rate"))

    @property
    def size(self) -> int:
        return self.samples.size

    @cached_property
    def spectrum(self) -> tuple[np.ndarray, np.ndarray]:
        """Frequencies, and the share of the energy at each."""
        length = fft.next_fast_len(4 * self.size, real=True)
        power = np.abs(fft.rfft((self.samples - self.samples.mean()).astype(np.float32), length)) ** 2
        return fft.rfftfreq(length), power / power.sum(dtype=np.float64)

    @cached_property
    def band(self) -> tuple[float, float]:
        """The frequencies between which 98.5% of the energy lies."""
        frequencies, shares = self.spectrum
        low, high = np.interp([0.0075, 0.9925], np.cumsum(shares), frequencies)
        return float(low), float(high)

    @cached_property
    def centre(self) -> float:
        frequencies, shares = self.spectrum
        return float(frequencies @ shares)

    @cached_property
    def cell(self) -> float:
        """The resolution in delay: 1 / bandwidth for a sweep, two thirds of the duration for a tone."""
        frequencies, shares = self.spectrum
        return float(shares @ shares / frequencies[1])

    @property
    def is_sharp(self) -> bool:
        """Whether the matched filter's peak is far shorter than the pulse, as for a sweep but not a tone."""
        return self.size > 16 * self.cell

    def stretched(self, factor: float) -> "Replica":
        """The pulse made `factor` times as long, as a receding source makes it."""
        return self if factor == 1 else Replica(resample(self.samples, factor), self.rate_hz)

    def delayed(self, delays: np.ndarray, amplitudes: np.ndarray) -> tuple[int, np.ndarray]:
        """The sum of copies at fractional `delays`, and the sample at which that waveform starts.

        A complex amplitude turns the phase of its copy.
        """
        start = int(np.floor(delays.min())) - _RINGING
        size = int(delays.max()) - start + self.size + _RINGING
        length = fft.next_fast_len(size, real=True)
        channel = amplitudes @ turns(-np.outer(delays - start, fft.rfftfreq(length)))
        return start, fft.irfft(fft.rfft(self.samples, length) * channel, length)[:size]

    def likeness(self, other: "Replica") -> float:
        """The peak of the normalised correlation with another pulse, at any rate: 1 for the same pulse."""
        theirs = resample(other.samples, self.rate_hz / other.rate_hz)
        peak = np.abs(correlate(np.pad(theirs, self.size), self.samples)).max()
        return float(peak * np.linalg.norm(self.samples) / max(np.linalg.norm(theirs), 1e-30))

    def is_like(self, other: "Replica") -> bool:
        durations = self.size / self.rate_hz / (other.size / other.rate_hz)
        return abs(durations - 1) < 0.05 and self.likeness(other) > _SAME_PULSE


def pulse_from(recording: Recording, *, rate_hz: float) -> np.ndarray:
    """The pulse in a recording of what was sent, brought to the rate of the recording to be searched."""
    replica = Replica.of(recording.samples, recording.rate_hz)
    if replica.centre * replica.rate_hz > positive(rate_hz, "sample rate") / 2:
        raise InputError(
            f"The replica lies above {rate_hz / 2:,.0f} Hz, the highest frequency that the recording holds."
        )
    check_length(replica.size * rate_hz / replica.rate_hz)
    return resample(replica.samples, rate_hz / replica.rate_hz)


def turns(cycles: np.ndarray) -> np.ndarray:
    """exp(2πi · cycles), in single precision but accurate for any number of cycles."""
    angles = (2 * np.pi * (cycles - np.rint(cycles))).astype(np.float32)
    return np.cos(angles) + 1j * np.sin(angles)


def resample(samples: np.ndarray, factor: float) -> np.ndarray:
    """Make the last axis `factor` times as long."""
    return samples if factor == 1 else soxr.resample(samples.T, 1, factor).T


def correlate(samples: np.ndarray, pulse: np.ndarray) -> np.ndarray:
    """The complex correlation along the last axis: a copy of the pulse gives its amplitude at its start."""
    size = samples.shape[-1]
    length = fft.next_fast_len(size + pulse.size, real=True)
    spectrum = fft.rfft(samples, length) * fft.rfft(pulse, length).conj()
    return fft.ifft(spectrum, length)[..., :size] * (2 / (pulse @ pulse))


def add_at(signal: np.ndarray, start: int, waveform: np.ndarray) -> None:
    """Add the part of `waveform` that falls within `signal`."""
    inside = signal[max(start, 0) : max(start + waveform.size, 0)]
    inside += waveform[max(-start, 0) :][: inside.size]


def excerpt(signal: np.ndarray, start: int, size: int) -> np.ndarray:
    """`size` samples from `start`, less their mean, with zeros where they lie outside the signal."""
    inside = signal[max(start, 0) : max(start + size, 0)]
    result = np.zeros(size)
    if inside.size:
        np.subtract(inside, inside.mean(dtype=np.float64), out=result[max(-start, 0) :][: inside.size])
    return result


def _sounding(samples: np.ndarray) -> np.ndarray:
    """Drop quiet ends that are too long to be part of a taper."""
    level = samples - np.median(samples)
    loud = np.abs(level) > 0.01 * np.abs(level).max()
    first, last = int(np.argmax(loud)), loud.size - int(np.argmax(loud[::-1]))
    taper = 0.1 * (last - first)
    first, last = first if first > taper else 0, last if loud.size - last > taper else loud.size
    silence = np.concatenate([samples[:first], samples[last:]])
    return samples[first:last] - (np.median(silence) if silence.size else 0)
