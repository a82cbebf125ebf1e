"""The baseline: k nearest neighbours on each clip's mean MFCCs."""

import numpy as np

from uwcore.assessment.cepstrum import CepstralLearner, mfcc
from uwcore.assessment.clips import Clips
from uwcore.assessment.learner import Check, Comparison, Hearing, Training

NEIGHBOURS = 3


class NearestNeighbours(CepstralLearner):
    """A clip scores minus its mean distance to the three nearest training clips of each condition.

    It knows nothing of order in time or of which differences matter, so a change of background sways it
    as much as a change in the ship.
    """

    checks = {"distance": Check("Distance to neighbours", 2.6, 0.25)}  # noqa: RUF012
    score_label = "Minus the distance (dB)"

    def __init__(self, training: Training, top_hz: float) -> None:
        super().__init__(training, top_hz)
        self._known = [np.vstack([self._means(clips) for clips in condition]) for condition in training]

    def _means(self, clips: Clips) -> np.ndarray:
        return mfcc(self.mel(clips)).mean(axis=1)

    def hear(self, stretch: Clips) -> Hearing:
        points, count = self._means(stretch)[:, None], min(NEIGHBOURS, *map(len, self._known))
        ranked = [np.sort(np.linalg.norm(points - known, axis=-1)) for known in self._known]
        distances = np.column_stack([each[:, :count].mean(axis=1) for each in ranked])
        return Hearing(
            -distances, lambda c: Comparison({"distance": float(np.log1p(distances[:, c].mean()))})
        )
