"""Training data, as a source of random batches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from uwcore.errors import InputError
from uwcore.sparse.geometry import LENGTH, to_vectors

Draw = Callable[[np.random.Generator, int, int, int], np.ndarray]
"""`draw(rng, count, rows, columns)` gives float32 examples of shape (count, rows, columns)."""


@dataclass(frozen=True)
class TrainingSet:
    """`dataset` is the kind of data, and `description` goes into the model file."""

    dataset: str
    description: str
    draw: Draw


def generator(seed: int, stream: int = 0) -> np.random.Generator:
    """Each `stream` of a seed is independent, which keeps examples apart from training data."""
    if not (isinstance(seed, int | np.integer) and seed >= 0):
        raise InputError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
    return np.random.default_rng([seed, stream])


def crop(rng: np.random.Generator, image: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """A window at a random place in an image that is large enough to hold it."""
    top, left = rng.integers(image.shape[0] - rows + 1), rng.integers(image.shape[1] - columns + 1)
    return image[top : top + rows, left : left + columns]


def crops_of(images: Sequence[np.ndarray]) -> Draw:
    """Draws windows from images picked at random."""

    def draw(rng: np.random.Generator, count: int, rows: int, columns: int) -> np.ndarray:
        picks = rng.integers(len(images), size=count)
        return np.array([crop(rng, images[pick], rows, columns) for pick in picks], dtype=np.float32)

    return draw


def sample_vectors(data: TrainingSet, seed: int, cell: tuple[int, int], images: int = 512) -> np.ndarray:
    """The columns or blocks of some training images, one per row, for starts that have a closed form."""
    drawn = data.draw(np.random.default_rng(seed), images, LENGTH, LENGTH)
    return to_vectors(drawn, cell).reshape(-1, cell[0] * cell[1])
