"""What the visitor asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from uwcore.enhancement import Simulation
from uwcore.enhancement.methods import DEFAULT
from uwcore.models.store import ModelFile
from uwcore.recording import Recording


@dataclass(frozen=True, eq=False)
class Request:
    """The input and the pulse, each with the code that makes it, and the arguments for the calls on them.

    `usable` are the methods that know the pulse. `example`, `search` and `ranging` are keyword arguments of
    `simulate`, `enhance` and `Enhancement.ranges_m`. `start_s` is where the input starts in its file, and
    `shown` counts the pulse to look at from 0.
    """

    source: Simulation | Recording
    source_code: str
    pulse: np.ndarray
    pulse_code: str
    wanted: str
    usable: tuple[str, ...]
    model: ModelFile | None
    example: Mapping[str, Any]
    search: Mapping[str, Any]
    ranging: Mapping[str, Any]
    start_s: float
    shown: int

    @property
    def method(self) -> str:
        return self.wanted if self.wanted in self.usable else DEFAULT
