"""The pulses that sonars send, as plain arrays of unit amplitude that start at a crest."""

from collections.abc import Callable

import numpy as np

from uwcore.checks import positive
from uwcore.errors import InputError

SHORTEST_PULSE = 16
LONGEST_PULSE = 2**21


def lfm(start_hz: float, end_hz: float, *, duration_s: float, rate_hz: float) -> np.ndarray:
    """A linear sweep, up or down. Its matched filter resolves paths about 1 / bandwidth apart."""
    time_s = _times(start_hz, end_hz, duration_s, rate_hz)
    return np.cos(2 * np.pi * (start_hz + (end_hz - start_hz) * time_s / (2 * duration_s)) * time_s)


def hfm(start_hz: float, end_hz: float, *, duration_s: float, rate_hz: float) -> np.ndarray:
    """A hyperbolic sweep, whose period changes linearly. Doppler shifts it in time but hardly blurs it."""
    time_s = _times(start_hz, end_hz, duration_s, rate_hz)
    if min(start_hz, end_hz) == 0:
        raise InputError("A hyperbolic sweep cannot reach 0 Hz. Raise that frequency, or use a linear sweep.")
    slope = (start_hz / end_hz - 1) / duration_s
    return np.cos(2 * np.pi * start_hz * (np.log1p(slope * time_s) / slope if slope else time_s))


def tone_burst(frequency_hz: float, *, duration_s: float, rate_hz: float) -> np.ndarray:
    """A steady tone. It measures speed well and time poorly: paths closer than its duration merge."""
    return lfm(frequency_hz, frequency_hz, duration_s=duration_s, rate_hz=rate_hz)


def _tone(start_hz: float, end_hz: float, *, duration_s: float, rate_hz: float) -> np.ndarray:
    return tone_burst(start_hz, duration_s=duration_s, rate_hz=rate_hz)


SHAPES: dict[str, Callable[..., np.ndarray]] = {"lfm": lfm, "hfm": hfm, "tone": _tone}
"""Each shape, called as `lfm` is. A tone keeps its starting frequency."""


def check_length(samples: float) -> None:
    if not SHORTEST_PULSE <= samples <= LONGEST_PULSE:
        raise InputError(
            f"The pulse is {samples:,.0f} samples long, and must be {SHORTEST_PULSE} to {LONGEST_PULSE:,}. "
            "Check its duration and the sample rate."
        )


def _times(start_hz: float, end_hz: float, duration_s: float, rate_hz: float) -> np.ndarray:
    samples = positive(duration_s, "pulse's duration") * positive(rate_hz, "sample rate")
    highest_hz = max(
        0 if value == 0 else positive(value, "pulse's frequency") for value in (start_hz, end_hz)
    )
    if positive(highest_hz, "pulse's frequency") > rate_hz / 2:
        raise InputError(
            f"The pulse reaches {highest_hz:,.0f} Hz, but a rate of {rate_hz:,.0f} Hz holds only up to "
            f"{rate_hz / 2:,.0f} Hz. Lower the pulse's frequencies."
        )
    check_length(samples)
    return np.arange(round(samples)) / rate_hz
