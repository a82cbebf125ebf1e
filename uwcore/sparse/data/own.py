"""A user's own images, as training data."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from uwcore.errors import InputError
from uwcore.sparse.data.batches import TrainingSet, crops_of
from uwcore.sparse.geometry import LENGTH, in_range, padded

_PICTURES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp"}


def own_set(images: Sequence[ArrayLike], dataset: str) -> TrainingSet:
    if not len(images):
        raise InputError("There are no images to train on. Give at least one.")
    usable = [padded(in_range(image, dataset), dataset, columns=LENGTH) for image in images]
    return TrainingSet(dataset, f"own images ({len(usable):,})", crops_of(usable))


def read_folder(folder: Path) -> list[np.ndarray]:
    """Every picture in a folder and in those below it."""
    from uwcore.files import read_image

    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in _PICTURES)
    if not paths:
        raise InputError(f"{folder} holds neither MNIST's IDX files nor PNG, JPEG, TIFF or BMP images.")
    return [read_image(path) for path in paths]
