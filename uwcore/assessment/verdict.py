"""What an assessment returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

Kind = Literal["speed", "line", "louder", "knocks", "modulation", "background", "band", "level"]

ENOUGH_RECORDINGS = 4
"""Fewer cannot show how the passes of an unchanged ship differ."""


@dataclass(frozen=True)
class Finding:
    """One way in which a recording differs from normal.

    `text` says what and when, `advice` what to look at. `size` is in dB, or in per cent for "speed" and
    "modulation". `spans_s` are the times at which it is heard.
    """

    kind: Kind
    text: str
    advice: str
    size: float
    spans_s: tuple[tuple[float, float], ...]
    frequency_hz: float | None = None
    novelty: float = 1.0
    """That of the check behind it."""


@dataclass(frozen=True, eq=False)
class Profile:
    """A curve from the recording, with the range that normal recordings cover."""

    x: np.ndarray
    heard: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class Evidence:
    """The findings and the curves behind them.

    `bands`: dB from the normal shape, by decidecade centre. `lines`: dB above the background, by hertz.
    `modulation`: depth in per cent, by hertz. `knocks`: crest in dB in the band where it rose most, by time.
    """

    findings: tuple[Finding, ...]
    bands: Profile
    lines: Profile
    modulation: Profile
    knocks: Profile

    @property
    def new_lines_hz(self) -> tuple[float, ...]:
        return tuple(f.frequency_hz for f in self.findings if f.kind in ("line", "louder") and f.frequency_hz)


@dataclass(frozen=True, eq=False)
class Verdict:
    """How a recording compares with the conditions that a model knows.

    `closest` is the condition that it most resembles. `novelty` is about 0 for a typical recording of that
    condition and 1 at the alarm limit; `checks` splits it by cause. `normal` is the condition that the
    findings and the change in level refer to. `learnt_from` counts the closest condition's recordings.
    """

    name: str
    closest: str
    learnt_from: int
    novelty: float
    checks: Mapping[str, float]
    normal: str
    level_change_db: float
    findings: tuple[Finding, ...]
    evidence: Evidence | None
    """None for the methods that cannot say what changed."""
    clip_times_s: np.ndarray
    clip_scores: Mapping[str, np.ndarray]
    """By condition, one score for each clip. The highest wins."""
    stretch_spans_s: np.ndarray
    stretch_novelty: np.ndarray
    top_hz: float
    """The upper end of the band that was compared."""
    notes: tuple[str, ...]

    @property
    def familiar(self) -> bool:
        return self.novelty <= 1

    @property
    def label(self) -> str:
        """The verdict in a word: the closest condition, or "unfamiliar"."""
        return self.closest if self.familiar else "unfamiliar"

    @property
    def new_lines_hz(self) -> tuple[float, ...]:
        """The lines that normal recordings lack or have far weaker, the clearest first."""
        return self.evidence.new_lines_hz if self.evidence else ()

    @property
    def clip_labels(self) -> tuple[str, ...]:
        """The condition that each clip of about 2 s most resembles."""
        names = list(self.clip_scores)
        return tuple(names[best] for best in np.argmax(list(self.clip_scores.values()), axis=0))

    @property
    def sentence(self) -> str:
        """The verdict in plain words: what it sounds like, what changed, and what to look at."""
        if self.familiar:
            opening = f"Sounds like “{self.closest}”."
        elif self.learnt_from < ENOUGH_RECORDINGS:
            known = "the one recording" if self.learnt_from == 1 else f"the {self.learnt_from} recordings"
            opening = (
                f"Unfamiliar: unlike {known} of “{self.closest}”. It takes {ENOUGH_RECORDINGS} to tell a "
                "fault from the usual differences between recordings."
            )
        elif len(self.clip_scores) == 1:
            opening = f"Unfamiliar: outside the range of “{self.closest}”."
        else:
            opening = f"Unfamiliar, though nearest to “{self.closest}”."
        if not self.findings:
            return opening + " Nothing stands out." * (self.familiar and self.evidence is not None)
        if self.familiar and self.closest == self.normal:
            if max(finding.novelty for finding in self.findings) < 0.5:
                return f"{opening} Normal recordings differ as much as this: {self.changes}."
            return f"{opening} Below the alarm limit, but listen for it again: {self.changes}."
        against = "" if self.closest == self.normal else f", against “{self.normal}”"
        return f"{opening} What changed{against}: {self.changes}. {self.findings[0].advice}"

    @property
    def changes(self) -> str:
        """The leading finding of each of the first two kinds, in one phrase."""
        leading: dict[str, Finding] = {}
        for finding in self.findings:
            leading.setdefault(finding.kind, finding)
        texts = [finding.text for finding in leading.values()][:2]
        more = len(self.findings) - len(texts)
        return "; ".join(texts) + (f" (and {more} more)" if more else "")
