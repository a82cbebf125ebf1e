"""Removing a noise that a reference sensor also hears."""

import numpy as np
from numpy.typing import ArrayLike

from uwcore.errors import InputError
from uwcore.ica.joint import joint
from uwcore.ica.methods import CANCELLERS
from uwcore.ica.settings import FORGETTING, MAX_TAPS, STEP, Settings
from uwcore.ica.signals import MIN_SAMPLES, as_channels, as_reference
from uwcore.progress import Progress, no_progress


def cancel_noise(
    mixtures: ArrayLike,
    reference: ArrayLike,
    *,
    method: str | None = None,
    taps: int | None = None,
    forgetting: float = FORGETTING,
    step: float = STEP,
    progress: Progress = no_progress,
) -> np.ndarray:
    """Subtract from each channel whatever a filter on the reference can explain.

    Both are (channels, samples) or 1-D. The result has the mixtures' shape, units and alignment, without
    their DC offset. Whatever the reference hears is removed, so it must not hear the wanted sources.

    `method` is "lms", "nlms", "qrrls" or, by default, "joint". `taps` is the filter's length: the joint
    method finds its own length and delay unless one is given, and the others take 8. `forgetting` is
    QR-RLS's lambda. `step` is the LMS or NLMS step, as a share of one over taps times the reference's
    power; an LMS filter that diverges raises `DivergedError`.
    """
    canceller = CANCELLERS["joint" if method is None else method].function
    settings = Settings(taps, forgetting, step)
    x = as_channels(mixtures, "mixtures", MIN_SAMPLES if canceller is joint else 16)
    u = as_reference(reference, x)
    most = min(MAX_TAPS, x.shape[1] // 2) // len(u)
    if settings.fixed_taps > most:
        raise InputError(f"With this length and {len(u)} reference channels, use at most {most:,} taps.")
    cleaned = canceller(x, u, settings, progress)
    return cleaned[0] if np.ndim(mixtures) == 1 else cleaned
