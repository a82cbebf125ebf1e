"""Checks that every public function applies to its arguments."""

import math

import numpy as np
from numpy.typing import ArrayLike

from uwcore.errors import InputError


def real_array(values: ArrayLike, what: str, *, dimensions: tuple[int, ...] = (1, 2)) -> np.ndarray:
    """Return `values` as a non-empty, finite float array. Float32 and float64 arrays are not copied."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"The rows of the {what} differ in length.") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"The {what} must hold real numbers, not {array.dtype}.")
    if array.ndim not in dimensions:
        wanted = " or ".join(str(count) for count in dimensions)
        raise InputError(f"The {what} must have {wanted} dimensions, not the shape {array.shape}.")
    if array.size == 0:
        raise InputError(f"There are no values in the {what}.")
    if array.dtype not in (np.float32, np.float64):
        array = array.astype(np.float64)
    if not (np.isfinite(array.min()) and np.isfinite(array.max())):
        place = np.unravel_index(np.argmin(np.isfinite(array)), array.shape)
        raise InputError(
            f"There is a missing or infinite value in the {what}, at index {[*map(int, place)]}."
        )
    return array


def positive(value: float, what: str) -> float:
    """Return `value` as a float if it is finite and above zero."""
    if not (isinstance(value, int | float | np.integer | np.floating) and 0 < value < math.inf):
        raise InputError(f"The {what} must be a number above zero, not {value!r}.")
    return float(value)
