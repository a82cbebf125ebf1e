import numpy as np
import pytest
from PIL import Image

from uwcore import InputError, read_image
from uwcore.files import limits

GREY = np.add.outer(np.arange(16) * 4, np.arange(24) * 8).astype(np.uint8)


@pytest.fixture
def read(make):
    return lambda image, format="PNG", **options: read_image(
        make.saved(lambda to: image.save(to, format, **options))
    )


@pytest.mark.parametrize(
    ("mode", "format"),
    [
        ("L", "PNG"),
        ("RGB", "PNG"),
        ("RGBA", "PNG"),
        ("LA", "PNG"),
        ("P", "PNG"),
        ("RGB", "JPEG"),
        ("CMYK", "JPEG"),
        ("RGB", "TIFF"),
        ("P", "BMP"),
    ],
)
def test_modes_and_formats(read, mode, format):
    values = read(Image.fromarray(GREY).convert(mode), format)
    np.testing.assert_allclose(values, GREY / 255, atol=0.02 if format == "JPEG" else 1e-6)


@pytest.mark.parametrize(("dtype", "format"), [("<u2", "PNG"), ("<u2", "TIFF"), (">u2", "TIFF")])
def test_sixteen_bits_are_kept(read, dtype, format):
    levels = (GREY.astype(int) * 200 + 7).astype(dtype)
    np.testing.assert_allclose(read(Image.fromarray(levels), format), levels / 65535, atol=1e-6)


def test_colour_becomes_luma(read):
    colours = Image.fromarray(255 * np.eye(3, dtype=np.uint8)[None])
    for image in colours, colours.quantize():
        np.testing.assert_allclose(read(image), [[0.299, 0.587, 0.114]], atol=0.003)


@pytest.mark.parametrize("ink", [0, 255])
def test_a_drawing_on_a_transparent_background_stays_visible(read, ink):
    pixels = np.dstack([np.full_like(GREY, ink)] * 3 + [GREY])
    np.testing.assert_allclose(
        read(Image.fromarray(pixels)), GREY / 255 if ink else 1 - GREY / 255, atol=1e-6
    )


@pytest.mark.parametrize("format", ["JPEG", "TIFF", "PNG"])
def test_exif_rotation(read, format):
    exif = Image.Exif()
    exif[0x0112] = 6
    np.testing.assert_allclose(
        read(Image.fromarray(GREY), format, exif=exif), np.rot90(GREY, -1) / 255, atol=0.02
    )


@pytest.mark.parametrize("array", [GREY, GREY / 255, np.dstack([GREY] * 3)])
def test_an_array_is_an_image(make, array):
    np.testing.assert_allclose(read_image(make.npy(array)), GREY / 255)


def test_other_numbers_are_stretched():
    np.testing.assert_allclose(read_image(b"-2.0;0.5\n3.0;8.0\n"), [[0, 0.25], [0.5, 1]])


def test_too_many_pixels(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PIXELS", 100)
    with pytest.raises(InputError, match="Scale it down"):
        read(Image.fromarray(GREY))
