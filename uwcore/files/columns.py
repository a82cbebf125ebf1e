"""From the columns of a table, or the variables of an array file, to channels and a rate."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from uwcore.errors import InputError
from uwcore.files import limits
from uwcore.files.stored import BLOCK_SAMPLES, StoredRecording, numbered
from uwcore.files.timebase import Timebase, is_axis, is_counter, timebase

RATE_NAME = (
    r"f_?s(?:amp(?:le)?)?|sr|s?rate|sfreq|samp(?:le|ling)?[ _]?(?:rate|freq(?:uency)?)|abtastrate|采样频?率"
)
LOOK = 100_000  # samples enough to tell an axis from a signal


@dataclass(frozen=True)
class Column:
    """`part(start, stop)` reads some of its values. An unnamed column has the name ""."""

    name: str
    part: Callable[[int, int], np.ndarray]
    may_be_axis: bool = True


def column_of(name: str, values: np.ndarray) -> Column:
    return Column(name, partial(_slice, values))


def _slice(values: np.ndarray, start: int, stop: int) -> np.ndarray:
    return values[start:stop]


def is_rate_name(name: str) -> bool:
    return bool(re.fullmatch(rf"(?:{RATE_NAME})[ _]?[(\[]?(?:hz)?[)\]]?", name, re.IGNORECASE))


def as_recording(
    columns: Sequence[Column], frames: int, stated: Timebase | None, place: Callable[[int], str]
) -> StoredRecording:
    """Set aside the columns that count time or rows. `stated` is a rate that the file gives outright."""
    limits.check_channels(len(columns), frames)
    channels: list[Column] = []
    clocks: list[Timebase] = []
    notes: list[str] = []
    for position, column in enumerate(columns):
        head = column.part(0, min(frames, LOOK))
        last_hope = not channels and position == len(columns) - 1
        leading = not channels and not clocks and column.may_be_axis
        if not last_hope and is_rate_name(column.name) and head[0] > 0 and (head == head[0]).all():
            stated = Timebase(float(head[0]), f"The sample rate comes from the column “{column.name}”.")
        elif not is_axis(column.name, head, leading=leading and not last_hope):
            channels.append(column)
        elif is_counter(column.name, head):
            notes.append(f"Column {position + 1} numbers the rows, so it is not a channel.")
            if problem := _skipped_row(column.part(0, frames), place):
                clocks.append(problem)
        else:
            clocks.append(timebase(column.name, column.part(0, frames), place))
    if not channels:
        raise InputError(
            "The file has a time column but no samples. Add a column of plain numbers beside it."
        )
    defaults = numbered(len(channels))
    stored = StoredRecording(
        tuple(column.name or default for column, default in zip(channels, defaults, strict=True)),
        frames,
        partial(_blocks, channels),
        np.float32 if all(np.can_cast(one.part(0, 1).dtype, np.float32) for one in channels) else np.float64,
        notes=tuple(notes),
    )
    return _with_rate(stored, clocks, stated)


def _skipped_row(numbers: np.ndarray, place: Callable[[int], str]) -> Timebase | None:
    jumps = np.flatnonzero(np.diff(numbers) != 1)
    if not len(jumps):
        return None
    return Timebase(None, f"The row numbers have a gap at {place(int(jumps[0]) + 1)}.", has_gap=True)


def _with_rate(stored: StoredRecording, clocks: list[Timebase], stated: Timebase | None) -> StoredRecording:
    clock = next((one for one in clocks if one.rate_hz), clocks[0] if clocks else None)
    if (
        stated
        and stated.rate_hz
        and clock
        and clock.rate_hz
        and abs(clock.rate_hz / stated.rate_hz - 1) > 0.01
    ):
        problem = f"The file states {stated.rate_hz:,.10g} Hz, but its times give {clock.rate_hz:,.10g} Hz."
        return replace(stored, rate_problem=problem)
    best = clock if clock and (clock.has_gap or not stated) else stated
    if best is None:
        return stored
    if best.rate_hz is None:
        return replace(stored, rate_problem=best.remark)
    return replace(stored, rate_hz=best.rate_hz, notes=(*stored.notes, best.remark))


def _blocks(columns: list[Column], channels: Sequence[int], start: int, stop: int) -> Iterator[np.ndarray]:
    step = BLOCK_SAMPLES // len(channels)
    for first in range(start, stop, step):
        yield np.stack([columns[channel].part(first, min(first + step, stop)) for channel in channels])
