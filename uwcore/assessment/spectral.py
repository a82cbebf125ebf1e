"""The default method: classify by the spectrum's shape, and check what an inspector listens for."""

from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np
from scipy import linalg

from uwcore.assessment.clips import Clips
from uwcore.assessment.envelope import envelopes, rhythm_db
from uwcore.assessment.findings import gather_evidence
from uwcore.assessment.learner import Comparison, Hearing, Learner, Training
from uwcore.assessment.lines import LOWEST_HZ, fine_spectra
from uwcore.assessment.reference import CHECKS, Differences, Reference, Signature
from uwcore.assessment.shape import Gaussians, band_edges, band_peaks_db, band_shape, expected_covariance
from uwcore.assessment.verdict import Evidence


class Spectral(Learner):
    """A clip scores minus half its squared Mahalanobis distance from each condition's mean.

    The features are the levels in twelfth-octave bands, less their mean; each band's strongest line; and
    the envelope's crest and rhythm. A weak band may hold only background noise, which one recording cannot
    tell from the source. So with few recordings, the weaker a band is the more it is expected to vary, and
    the less it counts.
    """

    checks = CHECKS
    score_label = "Log-likelihood"

    def __init__(self, training: Training, top_hz: float) -> None:
        super().__init__(training, top_hz)
        self._edges = band_edges(top_hz, parts=4)
        self._references: dict[int, Reference] = {}
        groups = [
            np.vstack([self._vectors(Signature(c, top_hz)) for c in condition]) for condition in training
        ]
        bands = len(self._edges) - 1
        strongest_db = np.max([rows[:, :bands].mean(axis=0) for rows in groups], axis=0)
        doubt_db = (strongest_db.max() - strongest_db) / 3 / min(map(len, training)) ** 2
        expected = expected_covariance(self._edges, 1 + doubt_db)
        others_db = np.r_[doubt_db, np.full(groups[0].shape[1] - 2 * bands, doubt_db.max())]
        expected = linalg.block_diag(expected, np.diag((0.5 + others_db) ** 2))
        expected += np.diag(3 * np.mean([rows.var(axis=0) for rows in groups], axis=0))
        self._classes = Gaussians(groups, expected)

    @staticmethod
    def describe(clips: np.ndarray, rate_hz: float, top_hz: float) -> dict[str, np.ndarray]:
        return {
            "spectrum": fine_spectra(clips, rate_hz, top_hz),
            "envelope": envelopes(clips, rate_hz, top_hz),
        }

    def power(self, clips: Clips) -> np.ndarray:
        return clips.features["spectrum"][:, LOWEST_HZ : int(self.top_hz)].sum(axis=1)

    def hear(self, stretch: Clips) -> Hearing:
        heard = Signature(stretch, self.top_hz)
        scores = -0.5 * self._classes.squared_distances(self._vectors(heard))
        return Hearing(scores, lambda condition: self._reference(condition).compare(heard))

    def explain(
        self, condition: int, comparisons: Sequence[Comparison], novelty: Sequence[Mapping[str, float]]
    ) -> Evidence:
        return gather_evidence(self._reference(condition), cast(Sequence[Differences], comparisons), novelty)

    def _vectors(self, heard: Signature) -> np.ndarray:
        shape_db, peaks_db = band_shape(heard.spectra, self._edges), band_peaks_db(heard.spectra, self._edges)
        return np.hstack([shape_db, peaks_db, heard.crest_db, rhythm_db(heard.envelopes, heard.clips.clip_s)])

    def _reference(self, condition: int) -> Reference:
        if condition not in self._references:
            self._references[condition] = Reference(self.training[condition], self.top_hz)
        return self._references[condition]
