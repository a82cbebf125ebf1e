"""The readers' front door: each function takes any file and sends it to the decoder for its kind."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from uwcore.checks import real_array
from uwcore.errors import InputError
from uwcore.files import arrays, audio, images, tables
from uwcore.files.formats import kind_of
from uwcore.files.source import Source, as_file, decoding
from uwcore.files.stored import StoredRecording
from uwcore.recording import Recording


def read_recording(
    source: Source,
    *,
    rate_hz: float | None = None,
    channels: int | Sequence[int] | None = None,
    start_s: float = 0,
    stop_s: float | None = None,
    variable: str | Sequence[str] | None = None,
    name: str | None = None,
) -> Recording:
    """Read an audio, MATLAB, NumPy or table file from a path, bytes or a binary file object.

    Only the `channels` (counted from 0) and the times asked for are decoded, where the format allows.
    Audio has a full scale of 1; arrays and tables keep their own units. `rate_hz` is for files that hold
    no rate, which is never guessed: it also replaces a rate taken from a time column or variable, but not
    an audio header's, and nothing is resampled. `variable` picks one or more arrays, or a workbook's
    sheet. `notes` on the result tell of repairs, clipping and silence.
    `name` is the file's name when the source has none. Anything unreadable raises `InputError`.
    """
    stored = open_recording(source, variable=variable, name=name)
    return stored.read(rate_hz=rate_hz, channels=channels, start_s=start_s, stop_s=stop_s)


def open_recording(
    source: Source, *, variable: str | Sequence[str] | None = None, name: str | None = None
) -> StoredRecording:
    """Find a recording's channels, length and rate, to decode parts of it later."""
    file = as_file(source, name)
    kind = kind_of(file)
    if kind == "image":
        raise InputError("This is an image. Choose an audio, MATLAB, NumPy or table file.")
    with decoding("file"):
        if kind == "audio":
            stored = audio.open_audio(file)
        elif kind in ("text", "xlsx"):
            stored = tables.open_table(file, kind, _names(variable))
        else:
            stored = arrays.open_arrays(file, kind, _names(variable))
    return replace(stored, name=file.name)


def read_matrix(source: Source, *, variable: str | None = None, name: str | None = None) -> np.ndarray:
    """Read a table or an array file as a 2-D float array, laid out as in the file. It needs no rate."""
    values = _grid(source, variable, name)
    return real_array(values[:, None] if values.ndim == 1 else values, "table", dimensions=(2,))


def read_image(source: Source, *, variable: str | None = None, name: str | None = None) -> np.ndarray:
    """Read a picture, upright, as 2-D grey levels from 0 (black) to 1 (white).

    A table or an array file is read as an image too: see `images.to_unit_range`.
    """
    file = as_file(source, name)
    if kind_of(file) != "image":
        return images.to_unit_range(_grid(file.content, variable, file.name))
    with decoding("image"):
        return images.decode_image(file)


def is_picture(source: Source, *, name: str | None = None) -> bool:
    """Whether a file is a picture, as opposed to a table or an array."""
    return kind_of(as_file(source, name)) == "image"


def _grid(source: Source, variable: str | None, name: str | None) -> np.ndarray:
    file = as_file(source, name)
    kind = kind_of(file)
    if kind in ("audio", "image"):
        raise InputError(f"This is an {kind} file, and a grid of numbers or a picture is needed.")
    with decoding("file"):
        if kind in ("text", "xlsx"):
            return tables.table_matrix(file, kind, _names(variable))
        return arrays.array_matrix(file, kind, _names(variable))


def _names(variable: str | Sequence[str] | None) -> list[str]:
    return [variable] if isinstance(variable, str) else list(variable or ())
