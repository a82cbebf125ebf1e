"""Simulated files of the kinds that visitors bring, for the benchmarks and the tests of the pages."""

from pathlib import Path

import numpy as np
import scipy.signal
import soundfile
from PIL import Image
from skimage import data

from uwcore import assessment, enhancement


def _wav(path: Path, samples: np.ndarray, rate_hz: int) -> list[Path]:
    soundfile.write(path, 0.9 * samples.T / np.abs(samples).max(), rate_hz, subtype="PCM_16")
    return [path]


def pings(folder: Path, scale: int = 1) -> dict[str, list[Path]]:
    """Three seconds at 48 kHz, times `scale`, with one pulse and its echo every second."""
    rate_hz = 48_000
    second = np.zeros(rate_hz)
    pulse = np.asarray(enhancement.lfm(2_000, 8_000, duration_s=0.01, rate_hz=rate_hz))
    for start, amplitude in (12_000, 1.0), (12_070, 0.5):
        second[start : start + len(pulse)] += amplitude * pulse
    noise = np.random.default_rng(scale).normal(scale=0.5, size=3 * scale * rate_hz)
    return {"Your recording": _wav(folder / "pings.wav", np.tile(second, 3 * scale) + noise, rate_hz)}


def passes(folder: Path, scale: int = 1) -> dict[str, list[Path]]:
    """Three normal passes of 10 s at 16 kHz, and one with a new machinery line, repeated `scale` times."""
    normal = [assessment.simulate_pass(ship=7, seed=seed) for seed in range(3)]
    odd = np.tile(assessment.simulate_pass(ship=7, seed=3, fault="line").samples, scale)
    learnt = [_wav(folder / f"normal {n}.wav", one.samples, 16_000)[0] for n, one in enumerate(normal)]
    return {"normal": learnt, "Recordings to assess": _wav(folder / "today.wav", odd, 16_000)}


def photograph(folder: Path, scale: int = 1) -> dict[str, list[Path]]:
    """A colour JPEG of 200 × 150 pixels, times `scale` in area."""
    size = round(200 * scale**0.5), round(150 * scale**0.5)
    Image.fromarray(data.rocket()).resize(size).save(folder / "photo.jpg")
    return {"Your image": [folder / "photo.jpg"]}


def mixture(folder: Path, scale: int = 1) -> dict[str, list[Path]]:
    """Three bursty sources on three channels: 2.5 s at 8 kHz, times `scale`."""
    rng = np.random.default_rng(scale)
    bursts = rng.exponential(size=(3, 25 * scale)).repeat(800, axis=1)
    sources = scipy.signal.lfilter([1], [1, -0.7], bursts * rng.normal(size=bursts.shape))
    mixing = np.eye(3) + rng.uniform(0.3, 0.8, (3, 3))
    return {"Your recording": _wav(folder / "mixture.wav", mixing @ sources, 8_000)}


MAKERS = {
    "enhancement": pings,
    "noise-assessment": passes,
    "sparse-reconstruction": photograph,
    "noisy-ica": mixture,
}
"""By page: a function that writes the files, and lists them under a part of their uploader's label."""
