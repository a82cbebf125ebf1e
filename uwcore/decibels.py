"""Ratios of powers."""

import numpy as np
from numpy.typing import ArrayLike


def ratio_db(power: ArrayLike, reference: ArrayLike, *, limit_db: float = 150) -> np.ndarray:
    """A ratio in dB, held within ±`limit_db` so that an exact or an empty output stays a number."""
    floor = 10 ** (-limit_db / 10) * np.maximum(power, reference).astype(np.float64) + 1e-300
    return 10 * np.log10(np.maximum(power, floor) / np.maximum(reference, floor))
