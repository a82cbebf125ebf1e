"""Preprocessing: find the sound in a recording, normalise it and cut it into clips of about 2 s."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar

import numpy as np
from scipy import ndimage

from uwcore.assessment.spectra import decibels, decidecade_edges, density, spread_frames
from uwcore.errors import InputError
from uwcore.progress import Progress, no_progress
from uwcore.recording import Recording

T = TypeVar("T")

CLIP_S = 2.0
STRETCH_CLIPS = 5
MIN_DURATION_S = 1.0
MIN_RATE_HZ = 1_000
MAX_RATE_HZ = 1_000_000
MAX_TOP_HZ = 20_000
_BLOCK_S = 0.03
_SILENCE = 10 ** (-50 / 20)
_BATCH_SAMPLES = 400_000  # small enough to stay in the processor's cache

Describe = Callable[[np.ndarray, float, float], dict[str, np.ndarray]]
"""From (clips, samples), the rate and the highest frequency wanted, to features with one row per clip."""


@dataclass(frozen=True, eq=False)
class Clips:
    """The features of clips from one recording. They hold up to `top_hz` and do not depend on its rate.

    `gain_db` is what normalisation took away: add it to a feature's level to get dB re 1.
    """

    start_s: np.ndarray
    clip_s: float
    top_hz: float
    gain_db: float
    features: Mapping[str, np.ndarray]

    def __len__(self) -> int:
        return len(self.start_s)

    def __getitem__(self, rows: slice | np.ndarray) -> "Clips":
        features = {name: values[rows] for name, values in self.features.items()}
        return replace(self, start_s=self.start_s[rows], features=features)

    @property
    def span_s(self) -> tuple[float, float]:
        return float(self.start_s[0]), float(self.start_s[-1] + self.clip_s)

    def stretches(self, length: int = STRETCH_CLIPS) -> list["Clips"]:
        """Cut into nearly equal runs of about `length` clips. A run of five, 10 s, is judged as a whole."""
        count = max(1, round(len(self) / length))
        edges = [round(index * len(self) / count) for index in range(count + 1)]
        return [self[start:stop] for start, stop in pairwise(edges)]


def evenly(items: Sequence[T], limit: int) -> list[T]:
    """At most `limit` of the items, spread from the first to the last."""
    return [items[i] for i in np.linspace(0, len(items) - 1, min(limit, len(items))).round().astype(int)]


@dataclass(frozen=True, eq=False)
class Sound:
    """One channel of a recording between its endpoints, and the clips in it that are not silent."""

    samples: np.ndarray
    rate_hz: float
    channel: int
    offset_s: float
    scale: float
    rows: np.ndarray
    clip_samples: int

    def normalised(self, samples: np.ndarray) -> np.ndarray:
        """Some of the samples as float32, without DC offset or gain."""
        centred = samples - samples.mean(axis=-1, keepdims=True)
        centred /= self.scale
        return centred.astype(np.float32, copy=False)

    def clips(self, rows: np.ndarray) -> np.ndarray:
        whole = len(self.samples) // self.clip_samples * self.clip_samples
        return self.normalised(self.samples[:whole].reshape(-1, self.clip_samples)[rows])

    def thinned(self, share: float) -> "Sound":
        """About that share of the clips, in whole stretches spread through the recording."""
        if share >= 1:
            return self
        wanted = max(1, int(share * len(self.rows)))
        starts = evenly(range(0, len(self.rows), STRETCH_CLIPS), -(-wanted // STRETCH_CLIPS))
        return replace(self, rows=np.concatenate([self.rows[i : i + STRETCH_CLIPS] for i in starts])[:wanted])

    @property
    def gain_db(self) -> float:
        return float(20 * np.log10(self.scale))


def find_sound(recording: Recording, start_s: float = 0.0) -> Sound:
    """Detect the endpoints in the first channel that holds any sound. Silence is 50 dB below the rest."""
    if not isinstance(recording, Recording):
        raise InputError("Pass a Recording: use read_recording(path) or Recording(samples, rate_hz).")
    name, rate_hz = f"“{recording.name}”" if recording.name else "The recording", recording.rate_hz
    if not MIN_RATE_HZ <= rate_hz <= MAX_RATE_HZ:
        raise InputError(f"{name} is sampled at {rate_hz:,.0f} Hz; noise assessment needs 1 kHz to 1 MHz.")
    if recording.duration_s < MIN_DURATION_S:
        raise InputError(f"{name} lasts {recording.duration_s:.2f} s; at least 1 s is needed.")
    block = round(_BLOCK_S * rate_hz)
    for channel, samples in enumerate(recording.samples):  # noqa: B007
        swings = np.maximum.reduceat(samples, starts := np.arange(0, len(samples) - block + 1, block))
        swings = swings - np.minimum.reduceat(samples, starts)
        if swings.any():
            break
    else:
        raise InputError(f"{name} is silent. Choose another recording or channel.")
    ranked = np.sort(swings[swings > 0])
    scale = float(ranked[len(ranked) * 9 // 10])
    silent = swings < _SILENCE * scale
    first, last = np.flatnonzero(~silent)[[0, -1]]
    samples = samples[first * block : None if last == len(swings) - 1 else (last + 1) * block]
    if len(samples) < round(rate_hz):
        raise InputError(
            f"{name} holds only {len(samples) / rate_hz:.2f} s of sound; at least 1 s is needed."
        )
    count = max(1, round(len(samples) / rate_hz / CLIP_S))
    gaps = np.array([part.mean() for part in np.array_split(silent[first : last + 1], count)])
    rows = np.flatnonzero(gaps <= gaps.min() + 0.05)
    return Sound(
        samples,
        rate_hz,
        channel,
        start_s + float(first * block / rate_hz),
        scale,
        rows,
        len(samples) // count,
    )


def usable_top_hz(sound: Sound) -> float:
    """The highest decidecade edge below the anti-aliasing filter and below any cliff in the spectrum.

    MP3 coding and upsampling leave an empty band, whose contents are rounding error and tell nothing.
    """
    edges = decidecade_edges(400, min(0.45 * sound.rate_hz, MAX_TOP_HZ))
    length = 2 ** round(np.log2(sound.rate_hz / 32))
    framed = sound.normalised(spread_frames(sound.samples, length, 6))
    level_db = decibels(density(framed, sound.rate_hz).mean(axis=0))
    bins = (edges * length / sound.rate_hz).astype(int)
    # A cliff is a fall of 30 dB, from one band's mean level to everything above the next band. The
    # median passes over the faint tones that a coder leaves there.
    means = (np.add.reduceat(level_db, bins)[:-1] / np.diff(bins))[:-1]
    beyond = np.maximum.accumulate(ndimage.median_filter(level_db, 15)[::-1])[::-1][bins[2:]]
    cliffs = np.flatnonzero((means - beyond > 30) & (edges[2:] > 2500))
    return float(edges[cliffs[0] + 1] if len(cliffs) else edges[-1])


def cut(sound: Sound, describe: Describe, top_hz: float, progress: Progress = no_progress) -> Clips:
    """Describe each clip of a sound, a few at a time so that memory does not grow with the sample rate."""
    step = max(1, _BATCH_SAMPLES // sound.clip_samples)
    features: dict[str, np.ndarray] = {}
    for first in range(0, len(sound.rows), step):
        batch = describe(sound.clips(sound.rows[first : first + step]), sound.rate_hz, top_hz)
        for name, values in batch.items():
            if not first:
                features[name] = np.empty((len(sound.rows), *values.shape[1:]), np.float32)
            features[name][first : first + step] = values
        progress(min(1, (first + step) / len(sound.rows)))
    clip_s = sound.clip_samples / sound.rate_hz
    return Clips(sound.offset_s + sound.rows * clip_s, clip_s, top_hz, sound.gain_db, features)
