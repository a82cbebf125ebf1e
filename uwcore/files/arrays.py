"""Which variables of an array file are the recording, and which gives the rate."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from uwcore.errors import InputError
from uwcore.files import limits
from uwcore.files.columns import LOOK, Column, as_recording, is_rate_name
from uwcore.files.formats import Kind
from uwcore.files.source import File
from uwcore.files.stored import ChoiceError, StoredRecording
from uwcore.files.timebase import Timebase, is_axis
from uwcore.files.variables import Index, Variable, variables_in


def open_arrays(file: File, kind: Kind, wanted: list[str]) -> StoredRecording:
    """Vectors of equal length become channels. A matrix has its samples along its longer side."""
    found = variables_in(file, kind)
    arrays = _arrays(found)
    times = _times(arrays)
    signals = {name: one for name, one in arrays.items() if name not in times}
    alike = len({_sides(one) for one in signals.values()}) == 1 and all(map(_is_vector, signals.values()))
    chosen = _chosen(signals, wanted or (list(signals) if alike else []))
    lengths = {max(one.shape) for one in chosen.values()}
    if len(lengths) > 1:
        raise InputError("The variables chosen differ in length, so they can't be channels of one recording.")
    frames = lengths.pop()
    clocks = [Column(name, partial(_part, one, 0)) for name, one in times.items() if max(one.shape) == frames]
    columns = clocks[:1] + [column for name, one in chosen.items() for column in _columns(name, one)]
    stored = as_recording(
        columns, frames, _stated_rate(found, next(iter(chosen))), lambda row: f"sample {row + 1}"
    )
    return replace(stored, held=tuple(one.held for one in chosen.values() if one.held is not None))


def array_matrix(file: File, kind: Kind, wanted: list[str]) -> np.ndarray:
    arrays = _arrays(variables_in(file, kind))
    grids = [name for name, one in arrays.items() if not _is_vector(one)]
    (variable,) = _chosen(arrays, wanted[:1] or (grids if len(grids) == 1 else [])).values()
    if math.prod(variable.shape) > limits.MAX_PIXELS:
        raise InputError(
            f"The array has more than the limit of {limits.MAX_PIXELS:,} values. Save a part of it."
        )
    values = variable.take((slice(None),) * len(variable.shape))
    return values.squeeze() if values.ndim > 2 else values


def _arrays(found: dict[str, Variable]) -> dict[str, Variable]:
    arrays = {name: one for name, one in found.items() if math.prod(one.shape) > 1}
    if not arrays:
        raise InputError("The file holds no array of numbers. Save the samples as a plain numeric array.")
    return arrays


def _chosen(arrays: dict[str, Variable], wanted: list[str]) -> dict[str, Variable]:
    wanted = wanted or (list(arrays) if len(arrays) == 1 else [])
    if not wanted or not set(wanted) <= set(arrays):
        shapes = {name: " × ".join(f"{side:,}" for side in one.shape) for name, one in arrays.items()}
        raise ChoiceError(shapes, "variable")
    if any(arrays[name].dtype.kind == "c" for name in wanted):
        raise InputError("The array holds complex numbers. Save its real part, or its magnitude.")
    return {name: arrays[name] for name in wanted}


def _sides(variable: Variable) -> tuple[int, ...]:
    return tuple(side for side in variable.shape if side > 1)


def _is_vector(variable: Variable) -> bool:
    return len(_sides(variable)) == 1


def _times(arrays: dict[str, Variable]) -> dict[str, Variable]:
    """The vectors that count time or samples. If that would be all of them, only their names tell."""
    vectors = {name: one for name, one in arrays.items() if _is_vector(one) and one.dtype.kind != "c"}
    heads = {name: _part(one, 0, 0, LOOK) for name, one in vectors.items()}
    for leading in True, False:
        times = {name: one for name, one in vectors.items() if is_axis(name, heads[name], leading=leading)}
        if len(times) < len(arrays):
            return times
    return {}


def _columns(name: str, variable: Variable) -> list[Column]:
    sides = _sides(variable)
    if len(sides) > 2:
        raise InputError(f"The array has the shape {variable.shape}. Save a vector, or channels by samples.")
    if len(sides) == 1:
        return [Column(name, partial(_part, variable, 0), may_be_axis=False)]
    limits.check_channels(min(sides), max(sides))
    all_ramps = is_axis("", _part(variable, min(sides) - 1, 0, LOOK), leading=True)
    return [Column("", partial(_part, variable, channel), not all_ramps) for channel in range(min(sides))]


def _part(variable: Variable, channel: int, start: int, stop: int) -> np.ndarray:
    along = variable.shape.index(max(variable.shape))
    index: Index = tuple(
        slice(start, stop) if axis == along else channel if side > 1 else 0
        for axis, side in enumerate(variable.shape)
    )
    return variable.take(index)


def _stated_rate(found: dict[str, Variable], signal: str) -> Timebase | None:
    """A scalar named like `fs`, or a step `dt` in seconds. One in the signal's own structure comes first."""
    rates = {}
    for name, variable in found.items():
        field = name.rpartition(".")[2]
        if (
            math.prod(variable.shape) == 1
            and variable.dtype.kind != "c"
            and (is_rate_name(field) or field == "dt")
        ):
            value = float(variable.take((0,) * len(variable.shape)))
            if 0 < value < math.inf:
                rates[name] = float(f"{1 / value:.7g}") if field == "dt" else value
    beside = {name: hz for name, hz in rates.items() if name.rpartition(".")[0] == signal.rpartition(".")[0]}
    rates = beside or rates
    if not rates:
        return None
    name, rate_hz = next(iter(rates.items()))
    if not np.allclose(list(rates.values()), rate_hz):
        return Timebase(None, f"The variables {' and '.join(rates)} give different sample rates.")
    return Timebase(rate_hz, f"The sample rate comes from the variable “{name}”.")
