"""Samples together with their rate."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from uwcore.checks import positive, real_array


@dataclass(frozen=True, eq=False, init=False)
class Recording:
    """A signal of shape (channels, samples). A 1-D array becomes one channel.

    `notes` are sentences on what the reader found or repaired; `name` is the file's, for display.
    """

    samples: np.ndarray
    rate_hz: float
    notes: tuple[str, ...]
    name: str

    def __init__(self, samples: ArrayLike, rate_hz: float, notes: Iterable[str] = (), name: str = "") -> None:
        rate_hz = positive(rate_hz, "sample rate")
        object.__setattr__(self, "samples", np.atleast_2d(real_array(samples, "recording")))
        object.__setattr__(self, "rate_hz", int(rate_hz) if rate_hz.is_integer() else rate_hz)
        object.__setattr__(self, "notes", tuple(notes))
        object.__setattr__(self, "name", name)

    @property
    def channels(self) -> int:
        return self.samples.shape[0]

    @property
    def duration_s(self) -> float:
        return self.samples.shape[1] / self.rate_hz
