"""What the assessment benchmarks share."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.harness import folder
from uwcore import Recording, read_recording
from uwcore.assessment import METHODS, Verdict

NAMES = list(METHODS.labels)
LABELS = list(METHODS.labels.values())


def real(pattern: str) -> list[Recording]:
    return [read_recording(path) for path in sorted(folder("UWCORE_RECORDINGS").glob(pattern))]


def divide(recording: Recording, at_s: float | None = None) -> tuple[Recording, Recording]:
    """The first channel before and after a time; by default, its halves."""
    cut = round((at_s or recording.duration_s / 2) * recording.rate_hz)
    before, after = np.split(recording.samples[0], [cut])
    return Recording(before, recording.rate_hz), Recording(after, recording.rate_hz)


def percent(outcomes: Iterable[bool | float]) -> str:
    return f"{np.mean(list(outcomes)):.1%}"


def alarms(verdicts: Iterable[Verdict]) -> str:
    return percent(not verdict.familiar for verdict in verdicts)


def auc(normal: Sequence[Verdict], faulty: Sequence[Verdict]) -> str:
    truth = [False] * len(normal) + [True] * len(faulty)
    return f"{roc_auc_score(truth, [verdict.novelty for verdict in (*normal, *faulty)]):.3f}"
