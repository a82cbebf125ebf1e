"""Measuring an image of any size, and recovering it."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from uwcore.checks import real_array
from uwcore.errors import InputError
from uwcore.models.store import ModelFile, shipped
from uwcore.progress import Progress, no_progress
from uwcore.sparse.decoder import Decoder
from uwcore.sparse.geometry import (
    BLOCK,
    LENGTH,
    check_choices,
    from_vectors,
    in_range,
    padded,
    padded_shape,
    to_vectors,
)
from uwcore.sparse.methods import BEST, METHODS, ONE_RATE, PURSUITS, model_name

_TILE = 384


class Measurements(np.ndarray):
    """An array that remembers the size of the image measured, through arithmetic such as adding noise."""

    image_shape: tuple[int, ...] | None

    def __array_finalize__(self, source: Any) -> None:
        same = getattr(source, "shape", None) == self.shape
        self.image_shape = getattr(source, "image_shape", None) if same else None

    def __array_wrap__(self, array: np.ndarray, context: Any = None, return_scalar: bool = False) -> Any:
        """Sums and other reductions are plain numbers."""
        return array[()] if return_scalar else super().__array_wrap__(array, context, False)


@dataclass(frozen=True, eq=False)
class Solver:
    """One method at one rate. Get one from `load_solver` or `solver_from`."""

    method: str
    rate: float
    dataset: str
    decoder: Decoder

    @property
    def matrix(self) -> np.ndarray:
        """What `measure` applies to each column of 128 values, or to each flattened 16 x 16 block."""
        return self.decoder.sensing

    def measure(self, image: ArrayLike) -> Measurements:
        """Measure a 2-D array in 0..1 (a channel may be signed). The result has `rate` times as many rows.

        The image is first padded to a multiple of 128 rows and 16 columns.
        """
        image = in_range(image, self.dataset)
        vectors = to_vectors(padded(image, self.dataset), self.decoder.cell)
        measured = from_vectors(vectors @ self.matrix.T.astype(np.float32), self._measured_cell)
        measurements = measured.view(Measurements)
        measurements.image_shape = image.shape
        return measurements

    def recover(
        self,
        measurements: ArrayLike,
        *,
        shape: tuple[int, int] | None = None,
        progress: Progress = no_progress,
    ) -> np.ndarray:
        """Estimate the image, clipped to the range that `measure` takes. The measurements may be noisy.

        Measurements that were saved or made a plain array forget the image's size: give it as `shape`, or
        the padding comes back too.
        """
        return self._decode(measurements, shape, slice(-1, None), progress)[0]

    def stages(self, measurements: ArrayLike, *, shape: tuple[int, int] | None = None) -> np.ndarray:
        """The estimate before an unfolded network's first layer and after each, as (stage, row, column)."""
        return self._decode(measurements, shape, slice(None), no_progress)

    @property
    def _measured_cell(self) -> tuple[int, int]:
        return round(self.rate * self.decoder.cell[0]), self.decoder.cell[1]

    @cached_property
    def _back_projection(self) -> np.ndarray:
        return np.linalg.pinv(self.matrix.astype(np.float64)).T.astype(np.float32)

    def _shape_of(self, measured: np.ndarray, shape: tuple[int, ...] | None) -> tuple[int, ...]:
        whole = round(len(measured) / self.rate), measured.shape[1]
        shape = whole if shape is None else shape
        valid = np.shape(shape) == (2,) and np.asarray(shape).dtype.kind in "iu"
        if not valid or padded_shape(shape) != (len(measured) / self.rate, whole[1]):
            raise InputError(
                f"Measurements of shape {measured.shape} do not come from an image of shape {shape} at a "
                f"rate of {self.rate}. Pass what this solver's measure() returned."
            )
        return shape

    def _decode(
        self, measurements: ArrayLike, shape: tuple[int, ...] | None, wanted: slice, progress: Progress
    ) -> np.ndarray:
        measured = real_array(measurements, "measurements", dimensions=(2,))
        shape = self._shape_of(
            measured, getattr(measurements, "image_shape", None) if shape is None else shape
        )
        if max(measured.max(), -measured.min()) > 1e6:
            raise InputError("The measurements are far too large to come from an image in 0..1.")
        vectors = to_vectors(measured.astype(np.float32), self._measured_cell)
        seen = from_vectors(vectors @ self._back_projection, self.decoder.cell)

        estimates = np.empty(0)
        corners = list(product(range(0, seen.shape[0], _TILE), range(0, seen.shape[1], _TILE)))
        extra_rows, extra_columns = self.decoder.context
        for index, (top, left) in enumerate(corners):
            above, before = min(top, extra_rows), min(left, extra_columns)
            tile = seen[top - above : top + _TILE + extra_rows, left - before : left + _TILE + extra_columns]
            found = np.array(self.decoder.decode(tile)[wanted])[
                :, above : above + _TILE, before : before + _TILE
            ]
            if not index:
                estimates = np.empty((len(found), *seen.shape), dtype=np.float32)
            estimates[:, top : top + _TILE, left : left + _TILE] = found
            progress((index + 1) / len(corners))
        return estimates[:, : shape[0], : shape[1]].clip(-1 if self.dataset == "channels" else 0, 1)


def load_solver(method: str = BEST, *, rate: float = 0.25, dataset: str = "photos") -> Solver:
    """A method with its shipped model or tuned settings.

    `rate` is measurements per pixel: 0.125, 0.25, 0.375 or 0.5. `dataset` is "digits", "photos" or
    "channels"; "photos" suits most pictures, and `suited_dataset` chooses by trial.
    """
    check_choices(rate, dataset)
    return _shipped_solver(METHODS[str(method)].name, float(rate), dataset)


@cache
def _shipped_solver(method: str, rate: float, dataset: str) -> Solver:
    return _tried(method, rate, dataset, shipped(model_name(method, rate, dataset)))


def solver_from(model: ModelFile, *, rate: float | None = None) -> Solver:
    """A solver for a model from `train_model` or `load_model`. An RNN or LSTM serves only its own rate."""
    method = str(getattr(model, "kind", "")).removeprefix("sparse-")
    if method not in METHODS.labels or method in PURSUITS:
        raise InputError("This is not a trained model for sparse reconstruction.")
    try:
        own_rate, dataset = model.settings.get("rate"), model.settings["dataset"]
        rate = rate or own_rate or 0.25
        check_choices(rate, dataset)
        if method in ONE_RATE and rate != own_rate:
            raise InputError(
                f"This model was trained for a rate of {own_rate:.1%}. Choose that rate to use it."
            )
        return _tried(method, rate, dataset, model)
    except InputError:
        raise
    except (LookupError, AttributeError, TypeError, ValueError, RuntimeError) as error:
        raise InputError("The model file is damaged: its weights do not fit its settings.") from error


def _tried(method: str, rate: float, dataset: str, model: ModelFile) -> Solver:
    """A solver that has run once, which both proves it and keeps one-off costs out of later timings."""
    solver = Solver(method, rate, dataset, METHODS[method].function(model, rate))
    with np.errstate(all="ignore"):
        if not np.isfinite(solver.recover(solver.measure(np.eye(LENGTH, BLOCK)))).all():
            raise InputError("The model file is damaged: its weights are not all numbers.")
    return solver
