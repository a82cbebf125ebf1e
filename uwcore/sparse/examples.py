"""The examples on the page. No model was trained on any of them."""

import numpy as np
from PIL import Image

from uwcore.errors import InputError
from uwcore.paths import EXAMPLES
from uwcore.sparse.data.batches import generator
from uwcore.sparse.data.channels import simulate_channel
from uwcore.sparse.data.digits import enlarge

FOLDER = EXAMPLES / "sparse"
PHOTOS = {"camera": "Photographer", "chelsea": "Cat", "text": "Handwriting", "clock": "Blurred clock"}


def _stored(name: str) -> np.ndarray:
    with Image.open(FOLDER / f"{name}.png") as picture:
        return np.asarray(picture)


def example_photo(name: str = "camera") -> np.ndarray:
    """A 128 x 128 photograph: "camera", "chelsea", "text" or "clock"."""
    if name not in PHOTOS:
        raise InputError(f"There is no photograph {name!r}. Choose one of: {', '.join(PHOTOS)}.")
    return _stored(name) / np.float32(255)


def example_digit(digit: int = 3) -> np.ndarray:
    """A handwritten digit from MNIST, enlarged to 128 x 128."""
    if digit not in range(10):
        raise InputError(f"The digit must be from 0 to 9, not {digit!r}.")
    return enlarge(np.hsplit(_stored("digits"), 10)[int(digit)])


def example_channel(seed: int = 0, *, paths: int = 6) -> np.ndarray:
    """A simulated sound channel over 128 time steps."""
    return simulate_channel(generator(seed, stream=2**31), paths=paths)
