"""MNIST digits, enlarged from 28 x 28 to the paper's 128 x 128."""

import gzip
import zlib
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from uwcore.errors import InputError
from uwcore.sparse.data.batches import TrainingSet, crop
from uwcore.sparse.geometry import LENGTH

TRAINING = slice(0, 32_000)
TEST = slice(32_000, 40_000)
"""The paper's split of 40,000 digits. Both parts come from MNIST's training file."""

IDX_PATTERN = "train-images*idx3-ubyte*"
_SIDE = 28


def read_mnist(folder: Path) -> np.ndarray:
    """The digits of MNIST's training file, packed or not, as bytes of shape (count, 28, 28)."""
    path = next((path for path in sorted(folder.glob(IDX_PATTERN)) if path.is_file()), None)
    if path is None:
        raise InputError(f"There is no train-images-idx3-ubyte file in {folder}.")
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        count = np.frombuffer(data, ">u4", count=2)[1]
        return np.frombuffer(data, np.uint8, offset=16).reshape(count, _SIDE, _SIDE)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{path.name} is damaged, or does not hold 28 x 28 images.") from error


@cache
def _bicubic() -> np.ndarray:
    """Pillow's bicubic enlargement of one axis, as a matrix."""
    identity = Image.fromarray(np.eye(_SIDE, dtype=np.float32))
    return np.asarray(identity.resize((_SIDE, LENGTH), Image.Resampling.BICUBIC))


def enlarge(digits: np.ndarray) -> np.ndarray:
    """Bytes of shape (..., 28, 28) as floats in 0..1 of shape (..., 128, 128).

    But for the clipping, each column still has 28 degrees of freedom, so a linear map from 32 measurements
    nearly recovers it.
    """
    return np.clip(_bicubic() @ (digits / np.float32(255)) @ _bicubic().T, 0, 1)


def digit_set(digits: np.ndarray) -> TrainingSet:
    def draw(rng: np.random.Generator, count: int, rows: int, columns: int) -> np.ndarray:
        enlarged = enlarge(digits[rng.integers(len(digits), size=count)])
        return np.array([crop(rng, image, rows, columns) for image in enlarged])

    return TrainingSet("digits", f"{len(digits):,} MNIST digits, enlarged to 128 x 128", draw)
