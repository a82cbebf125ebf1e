"""What each method supplies: its measurement matrix, and its way back from the measurements."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from uwcore.sparse.geometry import COLUMN, LENGTH


@dataclass(frozen=True, eq=False)
class Decoder:
    """`sensing` measures one `cell` of the image, a column or a block.

    `decode` is given the back-projection of the measurements: the image of least energy that agrees with
    them, which holds all that they do and no more. It returns its successive estimates, the last being the
    answer. A large image is decoded in tiles, each with `context` more rows and columns on every side.
    """

    sensing: np.ndarray
    decode: Callable[[np.ndarray], list[np.ndarray]]
    cell: tuple[int, int] = COLUMN
    context: tuple[int, int] = (0, 0)


def to_sequences(image: np.ndarray) -> np.ndarray:
    """An image as (time, strip, 128): each strip of 128 rows is one sequence of columns."""
    return np.ascontiguousarray(image.reshape(-1, LENGTH, image.shape[1]).transpose(2, 0, 1))


def from_sequences(sequences: np.ndarray) -> np.ndarray:
    return sequences.reshape(len(sequences), -1).T
