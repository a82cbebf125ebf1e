"""What a method of assessment provides. The model adds the rest: limits, accuracy and saving."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from uwcore.assessment.clips import Clips
from uwcore.assessment.spectra import decibels
from uwcore.assessment.verdict import Evidence

Training = Sequence[Sequence[Clips]]
"""For each condition, the clips of each of its recordings."""


@dataclass(frozen=True)
class Check:
    """One measure of strangeness. `typical` and `spread` are what is assumed of it, for recordings of an
    unchanged source, until held-back data shows otherwise. Past the limit, its novelty grows at the rate
    `trust`: less than 1 for what the surroundings often cause. That ranks recordings but raises no alarm."""

    label: str
    typical: float
    spread: float
    trust: float = 1.0


@dataclass(frozen=True, eq=False)
class Comparison:
    """A stretch against one condition: the value of each check."""

    values: Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Hearing:
    """A stretch as a method hears it: scores of shape (clips, conditions), and how to compare it with one."""

    scores: np.ndarray
    compare: Callable[[int], Comparison]


class Learner(ABC):
    """A method, fitted to the training clips over the band below `top_hz`."""

    checks: ClassVar[Mapping[str, Check]]
    score_label: ClassVar[str]

    def __init__(self, training: Training, top_hz: float) -> None:
        self.training = training
        self.top_hz = top_hz
        levels = [np.concatenate([self.level_db(clips) for clips in condition]) for condition in training]
        self.usual_level_db = np.array([level.mean() for level in levels])
        self.level_spread_db = float(np.sqrt(1.5**2 + np.mean([level.var() for level in levels])))

    @staticmethod
    @abstractmethod
    def describe(clips: np.ndarray, rate_hz: float, top_hz: float) -> dict[str, np.ndarray]:
        """The features of (clips, samples): powers, with frequency along an axis that no rate changes."""

    @abstractmethod
    def power(self, clips: Clips) -> np.ndarray:
        """Each clip's power within the band."""

    @abstractmethod
    def hear(self, stretch: Clips) -> Hearing: ...

    def explain(
        self, condition: int, comparisons: Sequence[Comparison], novelty: Sequence[Mapping[str, float]]
    ) -> Evidence | None:
        """What changed, from each stretch's comparison and novelty by check; None if the method can't say."""
        return None

    def level_db(self, clips: Clips) -> np.ndarray:
        return decibels(self.power(clips)) + clips.gain_db

    def level_scores(self, clips: Clips) -> np.ndarray:
        """What the level adds to the scores when it counts: a Gaussian log-likelihood."""
        return -0.5 * ((self.level_db(clips)[:, None] - self.usual_level_db) / self.level_spread_db) ** 2
