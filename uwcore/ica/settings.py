"""The settings of a noise canceller, checked in one place."""

from dataclasses import dataclass

import numpy as np

from uwcore.checks import positive
from uwcore.errors import InputError

TAPS = 8
FORGETTING = 0.9999
STEP = 0.03
MAX_TAPS = 2_048


@dataclass(frozen=True)
class Settings:
    """See `cancel_noise` for their meanings."""

    taps: int | None = None
    forgetting: float = FORGETTING
    step: float = STEP

    def __post_init__(self) -> None:
        if self.taps is not None and not (
            isinstance(self.taps, int | np.integer) and 1 <= self.taps <= MAX_TAPS
        ):
            raise InputError(f"The number of taps must be a whole number from 1 to {MAX_TAPS:,}.")
        object.__setattr__(self, "step", positive(self.step, "step"))
        object.__setattr__(self, "forgetting", positive(self.forgetting, "forgetting factor"))
        if self.forgetting > 1:
            raise InputError("The forgetting factor must be at most 1. Try 0.999.")

    @property
    def fixed_taps(self) -> int:
        """The taps of the filters that cannot choose their own."""
        return TAPS if self.taps is None else self.taps
