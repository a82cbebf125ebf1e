"""One condition as the spectral method knows it, and how a stretch of noise compares with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from uwcore.assessment.clips import Clips, evenly
from uwcore.assessment.envelope import Demon, crest_db, demon, new_modulation, octave_edges
from uwcore.assessment.learner import Check, Comparison
from uwcore.assessment.lines import KnownLines, LineChanges, Lines, find_lines
from uwcore.assessment.shape import Gaussians, band_edges, band_shape, expected_covariance

CHECKS = {
    "shape": Check("Shape of the spectrum", -0.15, 0.18),
    "rise": Check("A band that rose", 0.5, 0.3),
    "lines": Check("New lines", 0.1, 0.3),
    "louder": Check("Louder lines", 1.8, 0.5),
    "speed": Check("Speed", 0.6, 0.22),
    "background": Check("Noise between the lines", 1.5, 0.7),
    "modulation": Check("Propeller rhythm", 0.2, 0.35, trust=0.2),
    "knocks": Check("Knocks", 0.6, 0.4, trust=0.4),
}
_RANGE = 2.5  # the normal range, in standard deviations either side of the mean
_REFERENCE_STRETCHES = 16
_DRIFT = 0.005  # a change of speed that Doppler shift or a governor explains


class Signature:
    """The measurements of some clips over the band below `top_hz`, each made when first needed."""

    def __init__(self, clips: Clips, top_hz: float) -> None:
        self.clips = clips
        self.top_hz = top_hz
        self.spectra = clips.features["spectrum"][:, : int(top_hz) + 2]
        self.envelopes = clips.features["envelope"][:, : len(octave_edges(top_hz)) - 1]

    @cached_property
    def shape_db(self) -> np.ndarray:
        return band_shape(self.spectra, band_edges(self.top_hz, parts=1))

    @cached_property
    def crest_db(self) -> np.ndarray:
        return crest_db(self.envelopes)

    @cached_property
    def lines(self) -> Lines:
        return find_lines(self.spectra, self.clips.clip_s)

    @cached_property
    def demon(self) -> Demon:
        return demon(self.envelopes, self.clips.clip_s)


@dataclass(frozen=True, eq=False)
class Differences(Comparison):
    """The checks' values, with the measurements behind them."""

    heard: Signature
    lines: LineChanges
    propeller_speed: float
    modulation: tuple[float, float]


class Reference:
    """The normal range of each measurement, from a condition's recordings."""

    def __init__(self, recordings: Sequence[Clips], top_hz: float) -> None:
        signatures = [Signature(stretch, top_hz) for clips in recordings for stretch in clips.stretches()]
        self.edges = band_edges(top_hz, parts=1)
        self.shapes_db = np.vstack([each.shape_db for each in signatures])
        self._shape = Gaussians([self.shapes_db], expected_covariance(self.edges))
        variance = self.band_changes_db(self.shapes_db).var(axis=0)
        least = 1.2**2 + 4.34**2 / np.diff(self.edges) / 2 / len(self.shapes_db)
        self.band_range_db = _RANGE * np.sqrt(np.maximum(variance, least))
        crests_db = np.vstack([each.crest_db for each in signatures])
        self.crest_db, self.crest_spread_db = crests_db.mean(axis=0), np.sqrt(1 + crests_db.var(axis=0))
        self.crest_range_db = _RANGE * self.crest_spread_db
        sample = evenly(signatures, _REFERENCE_STRETCHES)
        self.lines = KnownLines([each.lines for each in sample])
        self.demons = [each.demon for each in sample]
        clear = sorted((each for each in self.demons if each.is_clear), key=lambda each: each.blade_hz or 0)
        usual = clear[len(clear) // 2] if 2 * len(clear) > len(sample) else None
        self.blade_hz, self._blades = (usual.blade_hz, usual.blades) if usual else (None, None)

    def band_changes_db(self, shapes_db: np.ndarray) -> np.ndarray:
        """Each clip's change from the usual shape, about the level of the bands that have not changed."""
        change_db = shapes_db - self.shapes_db.mean(axis=0)
        return change_db - np.median(change_db, axis=1, keepdims=True)

    def compare(self, heard: Signature) -> Differences:
        propeller_speed = self._propeller_speed(heard.demon)
        lines = self.lines.compare(heard.lines, propeller_speed)
        modulation = new_modulation(heard.demon, self.demons)
        distance = self._shape.squared_distances(heard.shape_db.mean(axis=0))[0, 0] / len(self.edges)
        knocks = (heard.crest_db.mean(axis=0) - self.crest_db) / self.crest_spread_db
        rises = self.band_changes_db(heard.shape_db).mean(axis=0) / self.band_range_db
        values = {
            "shape": 0.5 * np.log(distance + 0.01),
            "rise": np.minimum(rises[1:], rises[:-1]).max(),  # a line alone raises one band, not two
            "lines": np.log1p(lines.alarm_db),
            "louder": max(lines.louder.spreads, 0) if lines.louder else 0,
            "speed": np.log1p(100 * max(abs(lines.speed - 1), abs(propeller_speed - 1), _DRIFT)),
            "background": lines.masking_db,
            "modulation": np.log1p(100 * modulation[1]),
            "knocks": np.log1p(max(knocks.max(), 0)),
        }
        return Differences(
            {k: float(v) for k, v in values.items()}, heard, lines, propeller_speed, modulation
        )

    def _propeller_speed(self, heard: Demon) -> float:
        """The blade rate over the usual one; 1 if either is unclear, or is another harmonic of the other."""
        if not (heard.blade_hz and self.blade_hz):
            return 1.0
        speed = heard.blade_hz / self.blade_hz
        if abs(speed - 1) < 0.05:
            return speed
        if not heard.is_clear:
            return 1.0
        multiple = max(speed, 1 / speed)
        if heard.blades and heard.blades == self._blades:
            return 1.0 if abs(multiple / round(multiple) - 1) < 0.03 else speed
        mistaken = heard.has_line(self.blade_hz) or any(old.has_line(heard.blade_hz) for old in self.demons)
        return speed if 0.6 < speed < 1.6 and not mistaken else 1.0
