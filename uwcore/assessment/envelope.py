"""The envelope of the noise in octave bands: the propeller's rhythm (DEMON) and knocks."""

from dataclasses import dataclass

import numpy as np
from scipy import fft, ndimage

from uwcore.assessment.spectra import (
    FLOOR,
    band_sums,
    decibels,
    decidecade_edges,
    density,
    hann,
    peaks,
    spread_frames,
)

POINTS = 512
"""Envelope samples per clip: one every 4 ms or so."""
MAX_MODULATION_HZ = 80.0
_MIN_BLADE_HZ = 2.0
_FRAME_S = 0.008
_MIN_PROMINENCE_DB = 12.5  # noise passes this in one bin of 200,000
_CLEAR_DB = 16.0


def octave_edges(top_hz: float) -> np.ndarray:
    return decidecade_edges(220, top_hz)[::3]


def envelopes(clips: np.ndarray, rate_hz: float, top_hz: float) -> np.ndarray:
    """The power in each octave over time: (clips, octaves, POINTS).

    The samples are differenced first, so that strong low lines do not leak into the short frames.
    """
    length = round(_FRAME_S * rate_hz)
    size = fft.next_fast_len(length, real=True)
    power = density(spread_frames(np.diff(clips), length, POINTS), rate_hz, size=size)
    weights = band_sums(np.eye(power.shape[-1]), octave_edges(top_hz) * size / rate_hz)
    return (power @ weights.astype(np.float32)).swapaxes(1, 2)


def crest_db(envelope: np.ndarray) -> np.ndarray:
    """How far each octave's strongest 1% of moments rise above its median: (clips, octaves)."""
    ranked = np.sort(envelope)
    return decibels(ranked[..., -POINTS // 100 :]).mean(axis=-1) - decibels(ranked[..., POINTS // 2])


def _swell(envelope: np.ndarray) -> np.ndarray:
    """The amplitude of all octaves together, about a mean of 1, with knocks cut down: (clips, POINTS)."""
    amplitude = np.sqrt(envelope + FLOOR)
    relative = np.minimum(amplitude / np.sort(amplitude)[..., POINTS // 2, None], 2)
    together = 2.0 ** np.minimum(np.arange(envelope.shape[1]), 4) @ relative  # wide octaves are the steadier
    return together / together.mean(axis=-1, keepdims=True)


def rhythm_db(envelope: np.ndarray, clip_s: float) -> np.ndarray:
    """The depth of modulation in each octave of rhythm from 2 to 64 Hz: (clips, 5)."""
    power = np.abs(fft.rfft((_swell(envelope) - 1) * hann(POINTS))) ** 2
    return decibels(band_sums(power, 2.0 ** np.arange(1, 7) * clip_s))


@dataclass(frozen=True, eq=False)
class Demon:
    """The spectrum of the envelope. Depths are shares of the mean amplitude; a rate is None if unclear."""

    frequency_hz: np.ndarray
    depth: np.ndarray
    noise_depth: np.ndarray
    lines: np.ndarray
    shaft_hz: float | None
    blade_hz: float | None

    @property
    def blades(self) -> int | None:
        return round(self.blade_hz / self.shaft_hz) if self.blade_hz and self.shaft_hz else None

    @property
    def is_clear(self) -> bool:
        """Whether the blade rate's line is too strong to come and go from one stretch to the next."""
        if not self.blade_hz:
            return False
        nearest = np.abs(self.frequency_hz - self.blade_hz).argmin()
        return bool(self.depth[nearest] > 10 ** (_CLEAR_DB / 20) * self.noise_depth[nearest])

    def has_line(self, hz: float) -> bool:
        return bool((np.abs(self.frequency_hz[self.lines] / hz - 1) < 0.02).any())


def demon(envelope: np.ndarray, clip_s: float) -> Demon:
    """DEMON (detection of envelope modulation on noise) over consecutive clips.

    Cavitation swells each time a blade passes through the hull's wake, so the envelope has lines at
    the blade rate and, as no two blades are alike, at multiples of the shaft rate. It fails on a
    propeller that does not cavitate, and when the speed changes during the clips.
    """
    series = _swell(envelope).ravel()
    step_s, window, pad = (clip_s - _FRAME_S / len(envelope)) / POINTS, hann(len(series)), 4
    hz = fft.rfftfreq(pad * len(series), step_s)
    hz = hz[hz <= MAX_MODULATION_HZ]
    depth = (
        np.abs(fft.rfft((series - series.mean()) * window, pad * len(series)))[: len(hz)] * 2 / window.sum()
    )
    noise = ndimage.median_filter(depth, 2 * round(max(3 / hz[1], 10 * pad)) + 1, mode="reflect")
    prominence_db = decibels(depth**2) - decibels(noise**2)
    lowest_hz = max(0.8, 3 * pad * hz[1])
    lines = peaks(
        decibels(depth**2), (prominence_db > _MIN_PROMINENCE_DB) & (hz > lowest_hz) & (depth > 2e-3)
    )
    if not len(lines.index):
        return Demon(hz, depth, noise, lines.index, None, None)
    strongest = lines.position[np.argmax(depth[lines.index])]
    shaft, blade = _rates(strongest, ndimage.maximum_filter1d(prominence_db, 3), lowest_hz / hz[1])
    if blade * hz[1] < _MIN_BLADE_HZ:
        return Demon(hz, depth, noise, lines.index, None, None)
    return Demon(hz, depth, noise, lines.index, shaft and float(shaft * hz[1]), float(blade * hz[1]))


def _rates(strongest: float, prominence_db: np.ndarray, lowest: float) -> tuple[float | None, float]:
    """Shaft and blade rate, in bins. The strongest line is the blade rate unless a blade is damaged."""

    def comb(spacing: float, count: int) -> np.ndarray:
        return np.interp(
            spacing * np.arange(1, count + 1), np.arange(len(prominence_db)), prominence_db, right=0
        )

    # Harmonics fall away steadily, so one that towers over its neighbours marks the number of blades.
    harmonics = comb(strongest, 8)
    towers = harmonics[2:7] - np.maximum(harmonics[1:6], harmonics[3:8])
    if towers.max() > 3 and harmonics[2 + towers.argmax()] > max(_MIN_PROMINENCE_DB, harmonics[0] - 6):
        return strongest, strongest * (3 + int(towers.argmax()))
    support = {}
    for blades in range(3, 8):
        if strongest / blades > lowest:
            # Capped, so that strong strangers do not outvote a family. The shaft's own line counts twice.
            votes = (comb(strongest / blades, 2 * blades - 1) - 7).clip(0, 8)
            support[blades] = votes.sum() + votes[0] - votes[blades - 1]
    blades = max(support, key=lambda count: support[count] - count, default=0)
    return strongest / blades if blades and support[blades] > 6 else None, strongest


def new_modulation(heard: Demon, known: list[Demon]) -> tuple[float, float]:
    """The rhythm that grew most: its frequency, and its depth beyond the range known within 5% of it."""
    best = 0.0, 0.0
    for line in heard.lines[np.argsort(-heard.depth[heard.lines])[:12]]:
        hz, reach_hz = heard.frequency_hz[line], 2 * heard.frequency_hz[1]
        before = max(
            old.depth[np.abs(old.frequency_hz - hz) <= 0.05 * hz + reach_hz + old.frequency_hz[1]].max()
            for old in known
        )
        growth = float(heard.depth[line] - 1.25 * before - heard.noise_depth[line])
        if growth > best[1]:
            best = float(hz), growth
    return best
