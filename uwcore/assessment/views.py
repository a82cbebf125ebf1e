"""The views that need no training: spectrum, LOFAR, DEMON and decidecade levels."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from uwcore.assessment.clips import Sound, cut, find_sound, usable_top_hz
from uwcore.assessment.envelope import Demon, demon, envelopes
from uwcore.assessment.lines import LOWEST_HZ, find_lines
from uwcore.assessment.spectra import background, band_sums, decibels, decidecade_edges, density
from uwcore.checks import positive, real_array
from uwcore.progress import Progress, no_progress
from uwcore.recording import Recording

_LOFAR_ROWS = 150
_LOFAR_TOP_HZ = 2_000
_DEMON_CLIPS = 10


@dataclass(frozen=True)
class Calibration:
    """The recording chain: hydrophone sensitivity in dB re 1 V/µPa, amplifier gain, and the recorder's
    peak voltage at full scale. Pressure in µPa = sample × volts / 10^((sensitivity + gain) / 20)."""

    sensitivity_db: float
    gain_db: float = 0.0
    full_scale_v: float = 1.0

    def __post_init__(self) -> None:
        real_array([self.sensitivity_db, self.gain_db], "sensitivity and gain")
        positive(self.full_scale_v, "full-scale voltage")

    @property
    def offset_db(self) -> float:
        return float(20 * np.log10(self.full_scale_v) - self.sensitivity_db - self.gain_db)


@dataclass(frozen=True, eq=False)
class Survey:
    """One recording's levels and rhythms. In dBFS an RMS of 1 is 0 dB, so a full-scale sine reads -3 dB."""

    unit: str
    level_db: float
    """Over all frequencies, without the DC offset."""
    spectrum_db: np.ndarray
    """The level in each 1 Hz bin; bin k is at k Hz."""
    lines_hz: tuple[float, ...]
    """The lines that stand clear of the background, the highest first."""
    band_centres_hz: np.ndarray
    band_levels_db: np.ndarray
    lofar_times_s: np.ndarray
    lofar_db: np.ndarray
    """dB above the background, as (times, 1 Hz bins)."""
    demon: Demon
    demon_span_s: tuple[float, float]


def survey(
    recording: Recording,
    *,
    calibration: Calibration | None = None,
    start_s: float = 0.0,
    progress: Progress = no_progress,
) -> Survey:
    """Measure the first channel that holds sound, between its endpoints.

    The levels are those received at the hydrophone, not the ship's source level, and this is not an
    ISO 17208 measurement. DEMON covers the loudest 20 s, since speed drifts over longer times.
    """
    sound = find_sound(recording, start_s)
    length = round(sound.rate_hz)
    seconds = len(sound.samples) / length
    count = max(round(2 * seconds - 1), min(round(4 * seconds - 3), _LOFAR_ROWS))
    groups = np.array_split(
        np.linspace(0, len(sound.samples) - length, count).astype(int), min(count, _LOFAR_ROWS)
    )
    total, rows, loudness = np.zeros(length // 2 + 1), [], []
    for done, starts in enumerate(groups, 1):
        power = np.zeros_like(total)
        for start in starts:
            power += density(sound.normalised(sound.samples[start : start + length]), sound.rate_hz)
        total += power
        rows.append(power[: _LOFAR_TOP_HZ + 1] / len(starts))
        loudness.append(power[200:].sum() / len(starts))
        progress(done / len(groups))
    # Each row of the LOFAR averages about 3 s or more, or speckle would hide the weaker lines.
    level_db = decibels(
        ndimage.uniform_filter1d(np.array(rows), max(1, round(2 * len(rows) / seconds)), axis=0).clip(0)
    )
    spectrum = total / count
    times_s = sound.offset_s + (np.array([starts.mean() for starts in groups]) + length / 2) / sound.rate_hz
    offset_db = sound.gain_db + (calibration.offset_db if calibration else 0)
    edges = decidecade_edges(LOWEST_HZ - 2, sound.rate_hz / 2 - 2)
    return Survey(
        "dB re 1 µPa" if calibration else "dBFS",
        float(decibels(spectrum.sum()) + offset_db),
        decibels(spectrum) + offset_db,
        find_lines(spectrum[None, : int(usable_top_hz(sound))], seconds).clear_hz,
        np.sqrt(edges[1:] * edges[:-1]),
        decibels(band_sums(spectrum, edges)) + offset_db,
        times_s,
        level_db - background(level_db),
        *_demon_around(sound, times_s[np.argmax(loudness)]),
    )


def _demon_around(sound: Sound, time_s: float) -> tuple[Demon, tuple[float, float]]:
    centres_s = sound.offset_s + (sound.rows + 0.5) * sound.clip_samples / sound.rate_hz
    nearest = np.sort(np.argsort(np.abs(centres_s - time_s))[:_DEMON_CLIPS])
    clips = cut(replace(sound, rows=sound.rows[nearest]), _describe, usable_top_hz(sound))
    return demon(clips.features["envelope"], clips.clip_s), clips.span_s


def _describe(clips: np.ndarray, rate_hz: float, top_hz: float) -> dict[str, np.ndarray]:
    return {"envelope": envelopes(clips, rate_hz, top_hz)}
