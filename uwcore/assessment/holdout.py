"""Holding data back: it sets the alarm limits and measures accuracy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import special

from uwcore.assessment.clips import Clips
from uwcore.assessment.learner import Check, Training

FOLDS = 4
_ASSUMED_RECORDINGS = 2  # what a check's assumed spread counts for

Split = Literal["recording", "time", "shuffled"]


@dataclass(frozen=True, eq=False)
class Fold:
    """For each condition, what is learnt from and what is held back."""

    kept: Training
    held: Training


def folds(training: Training, *, shuffled: bool = False) -> list[Fold]:
    """Hold back whole recordings in turn; of a condition's only recording, blocks of time.

    `shuffled` deals out the clips of every recording instead. That leaks, and is here to show how much.
    """
    result = []
    for turn in range(FOLDS):
        kept, held = zip(*(_split(condition, turn, shuffled) for condition in training), strict=True)
        if any(held):
            result.append(Fold(kept, held))
    return result


def _split(recordings: Sequence[Clips], turn: int, shuffled: bool) -> tuple[list[Clips], list[Clips]]:
    if len(recordings) > 1 and not shuffled:
        kept = [clips for index, clips in enumerate(recordings) if index % FOLDS != turn]
        return kept, list(recordings[turn::FOLDS])
    kept, held = [], []
    for clips in recordings:
        index = np.arange(len(clips))
        part = index % FOLDS if shuffled else index * min(FOLDS, len(clips)) // len(clips)
        out = (part == turn) & (len(clips) > 1)
        kept.append(clips[~out])
        held += [clips[out]] if out.any() else []
    return kept, held


@dataclass(frozen=True, eq=False)
class Limits:
    """Where each check's values lie for recordings that the model has not heard.

    The held-back values give a mean and a spread, which are blended with the check's assumed ones; the
    more recordings there are, the less the assumption counts. A single recording counts as one however
    long it is, since it cannot show how passes differ.
    """

    checks: Mapping[str, Check]
    freedom: int

    def novelty(self, values: Mapping[str, float], probability: float) -> dict[str, float]:
        """Scale each value so that 0 is typical and 1 is passed with `probability`, by Student's t."""
        limit = -special.stdtrit(self.freedom, probability)
        novelty = {}
        for name, value in values.items():
            check = self.checks[name]
            ratio = float((value - check.typical) / (limit * check.spread))
            novelty[name] = 1 + check.trust * (ratio - 1) if ratio > 1 else ratio
        return novelty


def set_limits(checks: Mapping[str, Check], held: Sequence[Mapping[str, float]], recordings: int) -> Limits:
    learnt = {}
    for name, check in checks.items():
        values = np.array([each[name] for each in held] or [check.typical])
        typical = (recordings**2 * values.mean() + check.typical) / (recordings**2 + 1)
        squares = recordings * values.var() + _ASSUMED_RECORDINGS * check.spread**2
        spread = np.sqrt(squares / (recordings - 1 + _ASSUMED_RECORDINGS) * (1 + 0.5 / recordings))
        learnt[name] = replace(check, typical=typical, spread=spread)
    return Limits(learnt, recordings + 10)


@dataclass(frozen=True, eq=False)
class Accuracy:
    """How held-back clips were labelled. `confusion[true, decided]` counts clips.

    `units` counts the recordings that the clips came from, or the blocks of time where a condition has one.
    """

    conditions: tuple[str, ...]
    confusion: np.ndarray
    units: int
    split: Split

    @property
    def share(self) -> float:
        return float(np.trace(self.confusion) / self.confusion.sum())

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval. Clips of one recording stand or fall together, so it counts `units`."""
        share, pull = self.share, 1.96**2 / self.units
        half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
        return float((share + pull / 2 - half) / (1 + pull)), float((share + pull / 2 + half) / (1 + pull))

    @property
    def caveat(self) -> str:
        return {
            "recording": "Each recording was tested by a model that had not heard any of it.",
            "time": "A condition has only one recording, so it was split by time. That shows that these "
            "recordings can be told apart, not that another pass would be recognised.",
            "shuffled": "Clips of each recording were on both sides of the split, which flatters.",
        }[self.split]
