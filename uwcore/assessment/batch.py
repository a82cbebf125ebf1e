"""Assessing many recordings at once."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from uwcore.assessment.model import FALSE_ALARM, Model
from uwcore.assessment.verdict import Verdict
from uwcore.errors import InputError
from uwcore.files import read_recording
from uwcore.progress import Progress, no_progress, part
from uwcore.recording import Recording


@dataclass(frozen=True, eq=False)
class Batch:
    """For each recording, in order: its verdict, or None and the reason why there is none."""

    names: tuple[str, ...]
    verdicts: tuple[Verdict | None, ...]
    problems: tuple[str, ...]

    @property
    def columns(self) -> dict[str, list[Any]]:
        """A table for `uwcore.files.csv_bytes` or `pandas.DataFrame`."""
        verdicts = self.verdicts
        return {
            "File": list(self.names),
            "Verdict": [v.label if v else "not assessed" for v in verdicts],
            "Closest": [v.closest if v else "" for v in verdicts],
            "Novelty": [v.novelty if v else float("nan") for v in verdicts],
            "Level change (dB)": [v.level_change_db if v else float("nan") for v in verdicts],
            "New lines (Hz)": [
                "; ".join(f"{hz:.1f}" for hz in v.new_lines_hz) if v else "" for v in verdicts
            ],
            "Details": [v.sentence if v else why for v, why in zip(verdicts, self.problems, strict=True)],
        }


def assess_many(
    model: Model,
    sources: Sequence[Recording | str | os.PathLike[str]],
    *,
    false_alarm: float = FALSE_ALARM,
    same_setup: bool = False,
    starts_s: Sequence[float] | None = None,
    progress: Progress = no_progress,
) -> Batch:
    """Assess recordings, or files read one at a time. One that cannot be used does not stop the rest."""
    names, problems = [], []
    verdicts: list[Verdict | None] = []
    for index, source in enumerate(sources):
        names.append((source.name or str(index + 1)) if isinstance(source, Recording) else Path(source).name)
        try:
            verdict = model.assess(
                source if isinstance(source, Recording) else read_recording(source),
                false_alarm=false_alarm,
                same_setup=same_setup,
                start_s=starts_s[index] if starts_s else 0.0,
                progress=part(progress, index, len(sources)),
            )
        except InputError as error:
            verdicts.append(None)
            problems.append(str(error))
        else:
            verdicts.append(verdict)
            problems.append("")
    return Batch(tuple(names), tuple(verdicts), tuple(problems))
