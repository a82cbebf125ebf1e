"""Narrow lines: finding them in a 1 Hz spectrum, and telling new ones from those of a reference."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from uwcore.assessment.spectra import background, chance_db, decibels, density, peaks, spread_frames

LOWEST_HZ = 10
NAMED_DB = 7.5
"""The least height of a new line. A tone 12 dB above the 1 Hz spectrum level stands about 10 dB high."""
_GROWTH_DB = 5.0
_MOVED_DB = 2.0
_OWN_DB = 5.0
_LEAST_SPREAD_DB = 2.5
_MAX_LINES = 400
_SPEEDS = 1 + np.linspace(-0.05, 0.05, 201)
_MATCHED = 40  # the strongest lines of each spectrum vote on the change in speed


def tolerance_hz(hz: np.ndarray | float) -> np.ndarray:
    """How far a line may wander, by Doppler shift and governor hunting, and remain the same line."""
    return 1.0 + 0.002 * np.asarray(hz)


@dataclass(frozen=True, eq=False)
class Lines:
    """A spectrum relative to its background, in 1 Hz bins, and the peaks that noise alone rarely makes."""

    prominence_db: np.ndarray
    background_db: np.ndarray
    """Relative to its mean from 500 Hz to 4 kHz, where cavitation is heard."""
    averages: float
    hz: np.ndarray
    height_db: np.ndarray

    @property
    def floor_db(self) -> float:
        """The least height at which a line is named."""
        return max(NAMED_DB, chance_db(self.averages, 1e-6))

    @property
    def clear_hz(self) -> tuple[float, ...]:
        return tuple(self.hz[self.height_db > self.floor_db].tolist())

    def crest_db(self, hz: np.ndarray) -> np.ndarray:
        """For each column of frequencies, the greatest prominence within a bin of any of them."""
        return self.prominence_db.take(np.add.outer([-1, 0, 1], _bins(hz)), mode="clip").max(axis=(0, 1))


def fine_spectra(clips: np.ndarray, rate_hz: float, top_hz: float) -> np.ndarray:
    """Each clip's power per hertz in 1 Hz bins, averaged over half-overlapping frames of 1 s."""
    length = round(rate_hz)
    count = _frames(clips.shape[1] / rate_hz)
    return density(spread_frames(clips, length, count), rate_hz, bins=int(top_hz) + 2).mean(axis=1)


def _frames(clip_s: float) -> int:
    return max(1, round(2 * clip_s - 1))


def find_lines(spectra: np.ndarray, clip_s: float) -> Lines:
    """The lines in the mean of some clips' `fine_spectra`."""
    averages = len(spectra) * min(_frames(clip_s), 0.05 + 0.95 * (2 * clip_s - 1))  # less for overlap
    level_db = decibels(spectra.mean(axis=0))
    background_db = background(level_db)
    prominence_db = level_db - background_db
    background_db -= background_db[min(500, len(level_db) // 2) : 4_000].mean()
    allowed = prominence_db > max(3.0, chance_db(averages, 5e-4))
    allowed[:LOWEST_HZ] = False
    found = peaks(level_db, allowed)
    height_db = prominence_db[found.index] + found.gain_db
    order = np.argsort(-height_db)[:_MAX_LINES]
    return Lines(prominence_db, background_db, averages, found.position[order], height_db[order])


@dataclass(frozen=True)
class Gain:
    """How much louder a known line is against the others: in dB, and in units of its own usual spread."""

    hz: float
    db: float
    spreads: float


@dataclass(frozen=True, eq=False)
class LineChanges:
    """How the lines heard differ from the known ones.

    `margin_db` is each line's height beyond what it takes to be named as new. `alarm_db` is the largest
    margin, counting less for a line that has only grown, as lines do when interference shifts. `speed` is
    the factor by which the known lines have moved, and `masking_db` how far the broadband noise has risen
    against them. `louder` is the known line that has gained most, if any is heard.
    """

    heard: Lines
    margin_db: np.ndarray
    alarm_db: float
    speed: float
    masking_db: float
    louder: Gain | None


class KnownLines:
    """The lines of a set of reference spectra."""

    def __init__(self, spectra: Sequence[Lines]) -> None:
        self._spectra = spectra
        mean = np.mean([10 ** (lines.prominence_db / 10) for lines in spectra], axis=0)
        self._usual_db = decibels(ndimage.uniform_filter1d(mean, 3).clip(0))

    @property
    def ceiling_db(self) -> np.ndarray:
        """The highest prominence that any reference reaches near each frequency."""
        return ndimage.maximum_filter1d(np.max([lines.prominence_db for lines in self._spectra], axis=0), 3)

    def compare(self, heard: Lines, propeller_speed: float = 1.0) -> LineChanges:
        """A line is new if it stands well above whatever the references have at its frequency, and is not
        one of theirs that has left its place: by wandering, or with the others in a change of speed."""
        usual_db = self._usual_db[_bins(heard.hz)]
        needed_db = usual_db + _GROWTH_DB
        speeds, masking_db, before_db = [], [], []
        for old in self._spectra:
            speed, family_speed = _speeds(heard, old)
            places_hz = np.outer([1.0, propeller_speed, family_speed, speed], old.hz)
            apart_hz = np.abs(heard.hz[:, None] - places_hz[:, None])
            left = heard.prominence_db[_bins(old.hz)] < old.height_db / 2
            moved = left & (apart_hz.min(axis=0) <= tolerance_hz(heard.hz)[:, None])
            allowed_db = np.select([apart_hz[0] <= 1, moved], [_GROWTH_DB, _MOVED_DB], -np.inf)
            needed_db = np.maximum(needed_db, (old.height_db + allowed_db).max(axis=1, initial=-np.inf))
            speeds.append(speed)
            before_db.append(old.crest_db(heard.hz / np.c_[[1.0, family_speed, speed]]))
            strong = np.flatnonzero(old.height_db[:_MATCHED] > 6)
            now_db = heard.crest_db(places_hz[:, strong])
            sunk_db = (old.background_db - heard.background_db)[_bins(old.hz[strong])]
            masking_db.append((old.height_db[strong] - now_db + sunk_db).sum() / (len(strong) + 2))
        floor_db = heard.floor_db + (usual_db + 3).clip(-2, 0)  # lower in a known valley between lines
        return LineChanges(
            heard,
            heard.height_db - np.maximum(needed_db, floor_db),
            float((heard.height_db - np.maximum(needed_db + 2, floor_db)).max(initial=0)),
            float(np.median(speeds)),
            float(np.median(masking_db)),
            self._greatest_gain(heard, np.array(before_db)),
        )

    def _greatest_gain(self, heard: Lines, before_db: np.ndarray) -> Gain | None:
        """`before_db` is the height that each reference has at each line heard.

        A line that nearly all references have is the source's own. Each is judged by how much it varies
        itself, so tones that come and go in the background, however loud, cannot hide its growth.
        """
        own = np.flatnonzero(np.quantile(before_db[:, :_MATCHED], 0.25, axis=0) > _OWN_DB)
        if not len(own):
            return None
        bins = _bins(heard.hz[own])
        risen_db = heard.background_db[bins] - [old.background_db[bins] for old in self._spectra]
        # A line that has only risen with the band around it is no louder for itself.
        gains_db = heard.height_db[own] - before_db[:, own] + np.minimum(risen_db, _LEAST_SPREAD_DB)
        gains_db -= gains_db.sum(axis=1, keepdims=True) / (len(own) + 2)  # the background counts as two lines
        variance = _LEAST_SPREAD_DB**2 + gains_db.var(axis=0) / 3  # a few recordings measure it poorly
        spreads = gains_db.mean(axis=0) / np.sqrt(variance)
        most = spreads.argmax()
        return Gain(float(heard.hz[own[most]]), float(gains_db[:, most].mean()), float(spreads[most]))


def _bins(hz: np.ndarray) -> np.ndarray:
    return hz.round().astype(int)


def _speeds(heard: Lines, old: Lines) -> tuple[float, float]:
    """The factor that best maps all the old lines onto those heard, and the factor for those that moved.

    Each pair of lines votes for its ratio. The two differ when a generator holds its speed while the
    engine does not. Either is 1 without enough votes.
    """
    hz, old_hz = heard.hz[:_MATCHED, None], old.hz[:_MATCHED]
    rows, columns = np.nonzero(np.abs(hz / old_hz - 1) < 0.055)
    misfit = (hz[rows] - _SPEEDS * old_hz[columns, None]) / (0.4 * tolerance_hz(hz[rows]))
    votes = np.exp(-0.5 * misfit**2)
    weights = np.minimum(heard.height_db[rows], old.height_db[columns]) - 3
    moved = ~(np.abs(hz - old_hz) <= 0.5 * tolerance_hz(hz)).any(axis=1)
    overall, family = weights @ votes, moved[rows] @ votes
    return (
        float(_SPEEDS[overall.argmax()]) if overall.max() > 15 else 1.0,
        float(_SPEEDS[family.argmax()]) if family.max() > 2.5 else 1.0,
    )
