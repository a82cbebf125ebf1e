"""What a training run needs to know and to tell, without loading torch."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from uwcore.models.store import ModelFile


def _carry_on(share: float, loss: float) -> bool:
    return True


@dataclass(frozen=True)
class Run:
    """One training run.

    `monitor(share, loss)` is called after each step, and ends the run early by returning False.
    With `budget_s` the run ends after that time, its learning rate having fallen as in a full run.
    With `checkpoint` it resumes from that file. `data` is the folder of training data, where one is needed.
    """

    seed: int = 0
    budget_s: float | None = None
    checkpoint: Path | None = None
    data: Path | None = None
    monitor: Callable[[float, float], bool] = _carry_on


Recipe = Callable[[Run], ModelFile]
"""Builds one shipped model. Each job that has any lists them by file name in its `recipes.RECIPES`."""
