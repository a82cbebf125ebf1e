"""The signals that simulated scenes are made of. All are at 8 kHz, with zero mean and unit variance."""

from functools import cache

import numpy as np
import soundfile
from scipy import fft

from uwcore import paths
from uwcore.errors import InputError

RATE_HZ = 8_000


def standardise(signal: np.ndarray) -> np.ndarray:
    return (signal - signal.mean(axis=-1, keepdims=True)) / signal.std(axis=-1, keepdims=True)


def voices(samples: int, rng: np.random.Generator, *, tuning: bool = False) -> np.ndarray:
    """Random excerpts of two real female voices and a male one. `tuning` draws on other sentences."""
    speech = _speech("voices-tuning" if tuning else "voices")
    if samples > speech.shape[1]:
        raise InputError(f"The example voices last {speech.shape[1] / RATE_HZ:g} s. Ask for no more.")
    starts = rng.integers(speech.shape[1] - samples + 1, size=len(speech))
    return standardise(
        np.stack([v[start : start + samples] for v, start in zip(speech, starts, strict=True)])
    )


def fan(samples: int, rng: np.random.Generator) -> np.ndarray:
    """A simulated fan: the rush of air, falling with frequency, under harmonics of the blade rate."""
    rush = _rumble(samples, rng.uniform(300, 600), rng)
    return standardise(rush + 0.6 * _harmonics(samples, rng.uniform(90, 160), rng))


def ship(samples: int, rng: np.random.Generator) -> np.ndarray:
    """A simulated ship: machinery lines, and cavitation that swells as each propeller blade passes."""
    blades = 1 + 0.6 * np.sin(2 * np.pi * (rng.uniform(4, 14) * np.arange(samples) / RATE_HZ + rng.random()))
    cavitation = blades * _rumble(samples, rng.uniform(200, 1_500), rng)
    return standardise(cavitation + _harmonics(samples, rng.uniform(35, 110), rng))


def sonar(samples: int, rng: np.random.Generator) -> np.ndarray:
    """A simulated sonar: a sweep of 1 kHz in 0.15 s, repeated about every 0.6 s."""
    time_s = (np.arange(samples) / RATE_HZ) % rng.uniform(0.5, 0.7)
    envelope = np.sin(np.pi * np.minimum(time_s / 0.15, 1)) ** 2
    return standardise(envelope * np.sin(2 * np.pi * (rng.uniform(1_000, 2_000) + time_s / 3e-4) * time_s))


@cache
def _speech(name: str) -> np.ndarray:
    return soundfile.read(paths.EXAMPLES / "ica" / f"{name}.flac")[0].T.copy()


def _rumble(samples: int, corner_hz: float, rng: np.random.Generator) -> np.ndarray:
    """Gaussian noise that falls by 6 dB per octave above `corner_hz`."""
    slope = np.hypot(1, fft.rfftfreq(samples, 1 / RATE_HZ) / corner_hz)
    return standardise(fft.irfft(fft.rfft(rng.standard_normal(samples)) / slope, samples))


def _harmonics(samples: int, base_hz: float, rng: np.random.Generator) -> np.ndarray:
    """Six harmonics of a slightly unsteady rotation."""
    turns = np.cumsum(base_hz / RATE_HZ * (1 + 0.05 * rng.standard_normal(samples))) % 1
    order = np.arange(1, 7)
    phases = (2 * np.pi * (np.outer(order, turns) + rng.random((6, 1)))).astype(np.float32)
    return standardise(rng.uniform(0.5, 1, 6) / order @ np.sin(phases))
