"""What a view is about: the simulated example or the visitor's files, and how they are to be judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from uwcore import assessment
from uwcore.assessment import Batch, Calibration, Example, Model
from uwcore.assessment.example import LATER_PASSES
from uwcore.figures.code import keywords
from uwcore.figures.view import Compute
from uwcore.models.store import ModelFile
from uwcore.recording import Recording

MODEL_FILE = "noise-model.safetensors"


class Subject(Protocol):
    """A recording, where it starts in its file, and the expression that makes it again."""

    @property
    def recording(self) -> Recording: ...
    @property
    def start_s(self) -> float: ...
    @property
    def code(self) -> str: ...


@dataclass(frozen=True)
class _Pass:
    recording: Recording
    code: str
    start_s: float = 0.0


@dataclass(frozen=True)
class Simulated:
    """The example, with the keyword arguments of its `conditions` and its `later_pass`."""

    example: Example
    training: Mapping[str, Any]
    later: Mapping[str, Any]

    def models(self, compute: Compute) -> dict[str, Model]:
        return compute(_fit_example, self.example, self.training)

    def models_code(self) -> str:
        return f"assessment.fit_all(example.conditions({keywords(self.training)}))"

    def subjects(self, compute: Compute, *, every: bool = False) -> list[Subject]:
        numbers = range(1 if every else LATER_PASSES, LATER_PASSES + 1)
        code = f"example.later_pass({keywords(self.later)})"
        return [_Pass(compute(self.example.later_pass, number, **self.later), code) for number in numbers]


def _fit_example(example: Example, training: Mapping[str, Any]) -> dict[str, Model]:
    return assessment.fit_all(example.conditions(**training))


@dataclass(frozen=True)
class Uploaded:
    """Files to assess, and either recordings by condition (normal first) or a saved model, or neither."""

    files: Sequence[Subject]
    conditions: Mapping[str, Sequence[Subject]]
    saved: ModelFile | None = None

    def models(self, compute: Compute) -> dict[str, Model]:
        if self.saved:
            return compute(assessment.load_all, self.saved)
        recordings = {name: [each.recording for each in files] for name, files in self.conditions.items()}
        return compute(assessment.fit_all, recordings, normal=next(iter(recordings))) if recordings else {}

    def models_code(self) -> str:
        if self.saved:
            return f"assessment.load_all({MODEL_FILE!r})"
        rows = "".join(
            f"    {name!r}: [{', '.join(each.code for each in files)}],\n"
            for name, files in self.conditions.items()
        )
        return f"assessment.fit_all({{\n{rows}}}, normal={next(iter(self.conditions))!r})"

    def subjects(self, compute: Compute) -> list[Subject]:
        return list(self.files)


@dataclass(frozen=True)
class Case:
    """`chosen` names the file to show in detail; without it, the most unusual one is shown."""

    source: Simulated | Uploaded
    false_alarm: float = 0.05
    same_setup: bool = False
    calibration: Calibration | None = None
    chosen: str | None = None

    def assess(
        self, models: Mapping[str, Model], subjects: Sequence[Subject], compute: Compute
    ) -> dict[str, Batch]:
        return {
            name: compute(
                assessment.assess_many,
                model,
                [each.recording for each in subjects],
                false_alarm=self.false_alarm,
                same_setup=self.same_setup,
                starts_s=[each.start_s for each in subjects],
            )
            for name, model in models.items()
        }
