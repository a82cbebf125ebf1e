"""The visitor's own recordings and images, ready for a page to use.

Call these where the uploader belongs, in the sidebar. What was read, any question about it and any refusal
appear in `page.top`. A file that can't be used yet is left out, so a page falls back on its example.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import streamlit as st

from uwcore.errors import InputError
from uwcore.figures.code import call
from uwcore.files import ChoiceError, StoredRecording, is_picture, read_image, read_matrix
from uwcore.progress import Progress, no_progress
from uwcore.recording import Recording
from uwcore.ui import overview, uploads
from uwcore.ui.page import Page
from uwcore.ui.results import RESULTS
from uwcore.ui.selection import Selection, ask_rate, ask_variable, open_uploads, select
from uwcore.ui.text import plain

MAX_RECORDINGS = 100
MAX_IMAGES = 2_000
_RECORDINGS = "WAV, FLAC, AIFF, OGG, MP3, MATLAB, NumPy, or a table (CSV, TXT, XLSX)."
_IMAGES = "PNG, JPEG, TIFF or BMP, or a grid of numbers (CSV, XLSX, MATLAB, NumPy)."


@dataclass(frozen=True)
class Input:
    """The part of an upload in use. `start_s` is where it starts in the file; `code` reads it again."""

    recording: Recording
    channel_names: tuple[str, ...]
    start_s: float
    code: str


@dataclass(frozen=True)
class Grid:
    """2-D `values`: a picture's grey levels in 0..1, or a table's own numbers. `code` reads them again."""

    values: np.ndarray
    name: str
    is_table: bool
    code: str


def recording(
    page: Page,
    name: str,
    label: str,
    *,
    help: str = "",
    many_channels: bool = False,
    microphone: bool = True,
    first_s: float = math.inf,
) -> Input | None:
    """One file: one channel of it unless `many_channels`, and at first no more than `first_s` seconds."""
    files = uploads.files(page, name, label, help=f"{help} {_RECORDINGS}", microphone=microphone)
    return next(iter(_read(page, name, label, files, many_channels, first_s)), None)


def recordings(
    page: Page,
    name: str,
    label: str,
    *,
    help: str = "",
    many_channels: bool = False,
    microphone: bool = False,
    first_s: float = math.inf,
) -> list[Input]:
    """Several files, in the order of uploading and with distinct names. A bad one doesn't stop the rest."""
    help = f"{help} {_RECORDINGS}"
    files = uploads.files(page, name, label, help=help, limit=MAX_RECORDINGS, microphone=microphone)
    return _read(page, name, label, files, many_channels, first_s)


def _read(
    page: Page, name: str, label: str, files: list[uploads.Upload], many_channels: bool, first_s: float
) -> list[Input]:
    if not files:
        return []
    with page.top, st.container(gap="xsmall"):
        opened, refusals = open_uploads(page, files)
        lacking = [one for one in opened if one.stored.rate_hz is None]
        missing_hz = ask_rate(lacking) if lacking else None
        choices = (
            select(one, missing_hz, many_channels=many_channels, first_s=first_s, share=1 / len(opened))
            for one in opened
        )
        selections = [selection for selection in choices if selection]
        inputs, notes = [], {}
        for selection in selections:
            upload, stored = selection.opened.upload, selection.opened.stored
            decoded = upload.compute(page, StoredRecording.read, stored, **selection.options)
            if isinstance(decoded, InputError):
                refusals[upload.name] = str(decoded)
                continue
            code = _code(
                "read_recording", upload.name, {"variable": selection.opened.variable} | selection.options
            )
            inputs.append(Input(decoded, selection.channel_names, selection.start_s, code))
            page.inputs.append(overview.described(selection))
            if remarks := [*decoded.notes, *_too_long(selection)]:
                notes[upload.name] = " ".join(remarks)
        with st.container(gap="xsmall"):
            if selections:
                overview.show(page, page.key(name), label, selections)
        overview.messages(page, refusals, refused=True)
        overview.messages(page, notes, refused=False)
    return inputs


def _too_long(selection: Selection) -> list[str]:
    capped = selection.start_s + selection.longest_s <= selection.stop_s < selection.duration_s
    return [f"Only {overview.seconds(selection.longest_s)} of it fit in memory at a time."] * capped


def _code(function: str, name: str, options: Mapping[str, object]) -> str:
    return call(function, repr(name), {option: value for option, value in options.items() if value})


def image(page: Page, name: str, label: str, *, help: str = "") -> Grid | None:
    """One picture, or one table or array as it is laid out."""
    files = uploads.files(page, name, label, help=f"{help} {_IMAGES}")
    if not files:
        return None
    (upload,) = files
    with page.top, st.container(gap="xsmall"):
        grid = upload.compute(page, _grid, upload.path, upload.name)
        if isinstance(grid, ChoiceError):
            if not (variable := ask_variable(upload, grid, several=False)):
                return None
            grid = upload.compute(page, _grid, upload.path, upload.name, variable=variable[0])
        if isinstance(grid, InputError):
            overview.messages(page, {upload.name: str(grid)}, refused=True)
            return None
        rows, columns = grid.values.shape
        size = (
            f"{rows:,} rows, {columns:,} columns"
            if grid.is_table
            else f"{columns:,} × {rows:,} pixels, in grey"
        )
        page.inputs.append(f"{upload.name}: {size}")
        st.markdown(f":material/image: **{plain(label)}** · {plain(page.inputs[-1])}")
    return grid


def _grid(path: Path, name: str, variable: str | None = None) -> Grid:
    read = read_image if is_picture(path, name=name) else read_matrix
    code = _code(read.__name__, name, {"variable": variable})
    return Grid(read(path, variable=variable, name=name), name, read is read_matrix, code)


def images(page: Page, name: str, label: str, *, help: str = "") -> list[np.ndarray]:
    """A set of images in 0..1, for training. All is drawn in place, and nothing joins `page.inputs`."""
    files = uploads.files(page, name, label, help=f"{help} {_IMAGES}", limit=MAX_IMAGES)
    if not files:
        return []
    read, refusals = page.compute(_images, {upload.name: upload.path for upload in files})
    overview.messages(page, refusals, refused=True)
    return read


def _images(
    paths: Mapping[str, Path], progress: Progress = no_progress
) -> tuple[list[np.ndarray], dict[str, str]]:
    read, refusals = [], {}
    room = RESULTS.budget_bytes // 2
    for index, (name, path) in enumerate(paths.items()):
        progress(index / len(paths))
        try:
            if room < 0:
                raise InputError("The images before it fill the memory. Scale them down to use more.")
            read.append(read_image(path, name=name))
            room -= read[-1].nbytes
        except InputError as error:
            refusals[name] = str(error)
    return read, refusals
