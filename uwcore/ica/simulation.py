"""Simulated scenes, x = A s + n, in which the truth is known."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from uwcore.checks import positive
from uwcore.errors import InputError
from uwcore.ica.sources import RATE_HZ, fan, ship, sonar, standardise, voices

NOISES = ("identical", "correlated", "independent", "none")
EXAMPLES = ("voices", "underwater", "array")
_SPACING_M = 1.5


@dataclass(frozen=True)
class Scene:
    """`mixtures` is what the sensors hear, and `clean` the same without noise.

    `mixing` is A, or None where delays make it a set of filters. `reference` is None where no sensor
    could hear the noise. `images[k]` is source k as it reaches the first sensor.
    """

    names: tuple[str, ...]
    sources: np.ndarray
    mixing: np.ndarray | None
    images: np.ndarray
    clean: np.ndarray
    mixtures: np.ndarray
    reference: np.ndarray | None
    rate_hz: int = RATE_HZ


def simulate(
    example: str = "voices",
    *,
    noise: str = "identical",
    snr_db: float = -10.0,
    duration_s: float = 2.5,
    path_taps: int = 1,
    drift_s: float | None = None,
    reference_snr_db: float | None = None,
    echo_s: float = 0.0,
    seed: int = 0,
    tuning: bool = False,
) -> Scene:
    """Three sources on three sensors. The defaults are the paper's experiment.

    "voices" are real speech under a fan. "underwater" is two ships and a sonar under own-ship noise, heard
    by a small array whose three elements face different ways. "array" is the same on three hydrophones
    in a line, 1.5 m apart, which differ only in when they hear each source.

    `noise` is "identical" on all channels, "correlated" (that, plus a Gaussian disturbance per channel 20 dB
    below it), "independent" (white Gaussian, with no reference) or "none". `snr_db` holds on each channel.
    The noise reaches each sensor through its own filter of `path_taps`, which changes by about half every
    `drift_s`. The reference has sensor noise `reference_snr_db` below it. With `echo_s`, each source
    reaches each sensor with its own delay, and echoes that die away by 60 dB in that time.
    """
    if example not in EXAMPLES or noise not in NOISES:
        raise InputError(f"The examples are {', '.join(EXAMPLES)}; the noises are {', '.join(NOISES)}.")
    if not (0.5 <= duration_s <= 600 and 0 <= echo_s <= 2 and 1 <= path_taps <= 10_000):
        raise InputError("A scene lasts 0.5 to 600 s, with up to 2 s of echoes and 1 to 10,000 path taps.")
    if not (abs(snr_db) <= 200 and abs(reference_snr_db or 0) <= 200 and seed >= 0):
        raise InputError("SNRs must be within 200 dB of zero, and the seed must not be negative.")
    drift_s = None if drift_s is None else positive(drift_s, "drift time")
    rng, samples = np.random.default_rng(seed), round(duration_s * RATE_HZ)
    if example == "voices":
        names = ("Woman, English", "Woman, French", "Man, Italian")
        sources, mixing, hum = voices(samples, rng, tuning=tuning), random_mixing(rng), fan(samples, rng)
    else:
        names = ("Ship 1", "Ship 2", "Sonar")
        sources = np.stack([ship(samples, rng), ship(samples, rng), sonar(samples, rng)])
        mixing, hum = _array_gains(rng), ship(samples, rng)
    if instantaneous := not echo_s and example != "array":
        heard = mixing[:, :, None] * sources
    else:
        heard = _echoes(sources, echo_s, rng) if echo_s else _open_water(sources, rng)
    clean = heard.sum(axis=1)

    if noise in ("independent", "none"):
        added, reference = standardise(rng.standard_normal(clean.shape)) * (noise != "none"), None
    else:
        added, reference = through_path(hum, path_taps, drift_s, rng), hum
        if noise == "correlated":
            added = standardise(added + 0.1 * rng.standard_normal(clean.shape))
        if reference_snr_db is not None:
            reference = hum + 10 ** (-reference_snr_db / 20) * rng.standard_normal(samples)
    mixtures = add_noise(clean, added, snr_db)
    return Scene(names, sources, mixing if instantaneous else None, heard[0], clean, mixtures, reference)


def random_mixing(rng: np.random.Generator) -> np.ndarray:
    """A Gaussian 3 x 3 matrix with a condition number of at most 10."""
    while np.linalg.cond(mixing := rng.standard_normal((3, 3))) > 10:
        pass
    return mixing


def add_noise(clean: np.ndarray, noise: np.ndarray, snr_db: float) -> np.ndarray:
    """Add noise of unit variance, scaled to give `snr_db` on each channel."""
    return clean + clean.std(axis=1, keepdims=True) * 10 ** (-snr_db / 20) * noise


def _array_gains(rng: np.random.Generator) -> np.ndarray:
    """Three cardioid elements at one spot, 120 degrees apart, and sources on well-spread bearings."""
    facing = 2 * np.pi * np.arange(3) / 3
    bearings = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.uniform(1.2, 2.2, 3))
    return (1 + np.cos(facing[:, None] - bearings)) / 2


def _convolve(signal: np.ndarray, filters: np.ndarray) -> np.ndarray:
    size = fft.next_fast_len(signal.shape[-1] + filters.shape[-1], real=True)
    return fft.irfft(fft.rfft(signal, size) * fft.rfft(filters, size), size)[..., : signal.shape[-1]]


def through_path(hum: np.ndarray, taps: int, drift_s: float | None, rng: np.random.Generator) -> np.ndarray:
    """The noise at three sensors, each behind a random filter that swings slowly about its mean."""
    filters = rng.standard_normal((3, 3, taps)) * np.exp(-3 * np.arange(taps) / taps)
    filters[0, :, 0] = 1
    fixed, *swings = _convolve(hum, filters / np.linalg.norm(filters, axis=2, keepdims=True))
    if drift_s is None:
        return standardise(fixed)
    angle = np.pi / 2 * np.arange(len(hum)) / RATE_HZ / drift_s
    return standardise(fixed + 0.35 * (np.sin(angle) * swings[0] + np.cos(angle) * swings[1]))


def _open_water(sources: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each distant source at each of three hydrophones in a line: (sensors, sources, samples)."""
    bearings = np.radians(rng.permutation([-45, 0, 45]) + rng.uniform(-15, 15, 3))
    return delayed(sources, np.outer(np.arange(3), np.sin(bearings)) * _SPACING_M / 1_500 * RATE_HZ)


def delayed(sources: np.ndarray, delays: np.ndarray) -> np.ndarray:
    """Each source after each of its `delays` (sensors, sources), in samples, as if it were a loop."""
    turns = fft.rfftfreq(sources.shape[1]) * delays[..., None]
    return fft.irfft(fft.rfft(sources) * np.exp(-2j * np.pi * turns), sources.shape[1])


def _echoes(sources: np.ndarray, echo_s: float, rng: np.random.Generator) -> np.ndarray:
    """Each source at each sensor of a short line array: (sensors, sources, samples)."""
    length = 16 + round(echo_s * RATE_HZ)
    lags = np.arange(length)
    delays = 8 + np.outer(np.arange(3), rng.permutation([-1.2, 0, 1.2]) + rng.uniform(-0.2, 0.2, 3))
    tails = rng.standard_normal((3, 3, length)) * 1e-3 ** (lags / length) * (lags > 12)
    filters = np.sinc(lags - delays[..., None]) + 0.3 * tails / np.linalg.norm(tails, axis=2, keepdims=True)
    return _convolve(sources, filters)
