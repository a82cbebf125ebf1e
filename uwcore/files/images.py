"""Pictures as grey levels from 0 to 1."""

import numpy as np
from PIL import Image, ImageOps

from uwcore.checks import real_array
from uwcore.errors import InputError
from uwcore.files import limits
from uwcore.files.source import File

_LUMA = (0.299, 0.587, 0.114)  # ITU-R BT.601, as in Pillow's own conversion


def decode_image(file: File) -> np.ndarray:
    too_large = InputError(
        f"The image has more than the limit of {limits.MAX_PIXELS / 1e6:g} million pixels. Scale it down."
    )
    with file.open() as stream:
        try:
            image: Image.Image = Image.open(stream)
        except Image.DecompressionBombError as error:
            raise too_large from error
        if image.width * image.height > limits.MAX_PIXELS:
            raise too_large
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):
        return np.asarray(image, np.float32) / 65535
    if image.mode in ("I", "F"):
        return to_unit_range(np.asarray(image))
    if image.has_transparency_data:
        return _flattened(image.convert("RGBA").convert("LA"))
    return np.asarray(image.convert("RGB").convert("L"), np.float32) / 255


def _flattened(image: Image.Image) -> np.ndarray:
    """Transparent parts become white, unless the drawing is itself white and would vanish."""
    grey, alpha = (np.asarray(band, np.float32) / 255 for band in image.split())
    background = 0 if (grey[alpha > 0] > 0.95).all() and alpha.any() else 1
    return np.clip(background + alpha * (grey - background), 0, 1)


def to_unit_range(values: np.ndarray) -> np.ndarray:
    """An array as an image: values in 0..1 stay, whole numbers in 0..255 are scaled, others are stretched."""
    if values.ndim == 3 and values.shape[2] in (3, 4):
        return np.clip(
            to_unit_range(values[..., :3].reshape(len(values), -1)).reshape(*values.shape[:2], 3) @ _LUMA,
            0,
            1,
        )
    values = real_array(values, "image", dimensions=(2,))
    low, high = float(values.min()), float(values.max())
    if low >= 0 and high <= 1:
        return values
    if low >= 0 and high <= 255 and (values == np.round(values)).all():
        return values / 255
    return np.clip((values - low) / ((high - low) or 1), 0, 1)
