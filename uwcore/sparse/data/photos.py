"""Photographs that ship inside scikit-image under CC0 or in the public domain."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from uwcore.checks import positive, real_array
from uwcore.sparse.data.batches import TrainingSet, crops_of
from uwcore.sparse.geometry import LENGTH

TRAINING = {"astronaut": 6, "coffee": 5, "rocket": 3, "brick": 1, "grass": 1, "gravel": 1, "retina": 1}
"""Each training photograph and how often it is drawn: scenes count for more than textures."""
TEST = ("camera", "chelsea", "clock", "text")

_COLLAGES = 48


def photograph(name: str) -> np.ndarray:
    """One of scikit-image's photographs, in grey, as floats in 0..1."""
    from skimage import data

    return np.asarray(Image.fromarray(getattr(data, name)()).convert("L"), dtype=np.float32) / 255


def resized(image: np.ndarray, scale: float) -> np.ndarray:
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    return np.clip(np.asarray(Image.fromarray(image).resize(size, Image.Resampling.BICUBIC)), 0, 1)


def shrink(image: np.ndarray, *, megapixels: float) -> np.ndarray:
    """A picture in 0..1, scaled down if it has more than this many million pixels."""
    image = real_array(image, "image", dimensions=(2,))
    scale = (positive(megapixels, "number of megapixels") * 1e6 / image.size) ** 0.5
    return resized(image.astype(np.float32), scale) if scale < 1 else image


def _collage(rng: np.random.Generator, sources: Sequence[np.ndarray], side: int = 384) -> np.ndarray:
    """Overlapping discs and bars cut from photographs: the "dead leaves" model of natural scenes.

    A handful of photographs holds too few edges to learn from, and collages supply them at every angle.
    """
    canvas = np.full((side, side), 0.5, dtype=np.float32)
    draw = crops_of(sources)
    for radius in np.sort(np.minimum(7 / np.sqrt(rng.random(300)), 63).astype(int) * 2)[::-1]:
        top, left = rng.integers(-radius, side - radius, size=2)
        y, x = np.ogrid[
            max(top, 0) : min(top + 2 * radius, side), max(left, 0) : min(left + 2 * radius, side)
        ]
        place = ((x - left - radius) + 1j * (y - top - radius)) * np.exp(2j * np.pi * rng.random()) / radius
        across = place.imag / rng.uniform(0.05, 1)
        inside = (
            np.hypot(place.real, across) < 1
            if rng.random() < 0.5
            else (abs(place.real) < 0.7) & (abs(across) < 0.7)
        )
        texture = draw(rng, 1, *inside.shape)[0]
        leaf = rng.uniform(0.1, 0.9) + rng.uniform(0, 0.7) * (texture - texture.mean())
        canvas[y, x] = np.where(inside, leaf, canvas[y, x])
    return resized(canvas, rng.uniform(0.4, 0.7))


def photo_set(rng: np.random.Generator) -> TrainingSet:
    """The training photographs at several scales, and collages of them, turned and shaded at random."""
    originals = {name: photograph(name) for name in TRAINING}
    images = []
    for name, weight in TRAINING.items():
        smallest = LENGTH / min(originals[name].shape)
        scales = [1, *np.geomspace(smallest, 0.8, 5)]
        images += weight * [resized(originals[name], scale) for scale in scales]
    images += [_collage(rng, list(originals.values())) for _ in range(_COLLAGES)]
    crops = crops_of([*images, *(image.T for image in images)])

    def draw(rng: np.random.Generator, count: int, rows: int, columns: int) -> np.ndarray:
        batch = crops(rng, count, rows, columns)
        for image in batch:
            turned = image[:: rng.choice([-1, 1]), :: rng.choice([-1, 1])]
            contrast = rng.uniform(0.5, 1)
            image[:] = contrast * (turned if rng.random() < 0.7 else 1 - turned) + rng.uniform(
                0, 1 - contrast
            )
        return batch

    return TrainingSet(
        "photos", f"scikit-image's {', '.join(TRAINING)}, and simulated collages of them", draw
    )
