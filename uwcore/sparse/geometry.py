"""How an image is cut into the vectors that are measured."""

import numpy as np
from numpy.typing import ArrayLike

from uwcore.checks import real_array
from uwcore.errors import InputError

LENGTH = 128
"""Values in one column, the signal of one time step."""
BLOCK = 16
"""The side of the block net's square blocks."""
COLUMN, SQUARE = (LENGTH, 1), (BLOCK, BLOCK)
RATES = (0.125, 0.25, 0.375, 0.5)
DATASETS = ("digits", "photos", "channels")
MAX_PIXELS = 2**25


def check_choices(rate: float, dataset: str) -> None:
    if not isinstance(rate, float | np.floating) or rate not in RATES:
        raise InputError(f"The rate must be one of {', '.join(map(str, RATES))}, not {rate!r}.")
    if not isinstance(dataset, str) or dataset not in DATASETS:
        raise InputError(f"There is no data set {dataset!r}. Choose one of: {', '.join(DATASETS)}.")


def in_range(image: ArrayLike, dataset: str) -> np.ndarray:
    """The image as floats, if it lies in 0..1, or -1..1 for a channel. A little overshoot is let through."""
    image = real_array(image, "image", dimensions=(2,))
    lowest = -1 if dataset == "channels" else 0
    if image.min() < lowest - 0.5 or image.max() > 1.5:
        raise InputError(
            f"The values run from {image.min():g} to {image.max():g}, and must lie between {lowest} and 1. "
            "Scale them first: divide an 8-bit image by 255."
        )
    return image


def padded_shape(shape: tuple[int, ...], columns: int = BLOCK) -> tuple[int, int]:
    """Whole strips of 128 rows and whole blocks, so that every method takes as many measurements."""
    whole = -(-shape[0] // LENGTH) * LENGTH, -(-shape[1] // columns) * columns
    if whole[0] * whole[1] > MAX_PIXELS:
        raise InputError(
            f"{shape[0]:,} rows of {shape[1]:,} values are too many: the limit is {MAX_PIXELS // 10**6} "
            f"million values, counting the rows in strips of {LENGTH}. Scale the image down, or take a part "
            "of it."
        )
    return whole


def padded(image: np.ndarray, dataset: str, columns: int = BLOCK) -> np.ndarray:
    """The image at its padded shape: mirrored, except that a channel is silent after its last tap."""
    rows, columns = padded_shape(image.shape, columns)
    image = np.pad(image, ((0, 0), (0, columns - image.shape[1])), "symmetric")
    below = (0, rows - len(image)), (0, 0)
    return np.pad(image, below) if dataset == "channels" else np.pad(image, below, "symmetric")


def to_vectors(images: np.ndarray, cell: tuple[int, int]) -> np.ndarray:
    """Cut (..., rows, columns) into columns or blocks: (..., cell rows, cell columns, values)."""
    *batch, rows, columns = images.shape
    cells = images.reshape(*batch, rows // cell[0], cell[0], columns // cell[1], cell[1]).swapaxes(-3, -2)
    return cells.reshape(*cells.shape[:-2], -1)


def from_vectors(vectors: np.ndarray, cell: tuple[int, int]) -> np.ndarray:
    *batch, rows, columns, _ = vectors.shape
    cells = vectors.reshape(*batch, rows, columns, *cell).swapaxes(-3, -2)
    return cells.reshape(*batch, rows * cell[0], columns * cell[1])
