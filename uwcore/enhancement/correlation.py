"""The matched filter's output around some pulses: all that is needed to fit paths to them."""

from dataclasses import dataclass, replace

import numpy as np

from uwcore.enhancement.replica import turns

POINTS_PER_CELL = 8


@dataclass(frozen=True, eq=False)
class Correlations:
    """One row per pulse. A path of amplitude a at delay d adds a · response(t − d) to its row.

    Delays are in samples from each row's first point. `values` and `shape` (the response, its peak of 1 in
    the middle) are stored every `step` samples with the `carrier` removed, which makes them smooth. `noise`
    is each row's noise variance, and `cell` the resolution in delay.
    """

    values: np.ndarray
    shape: np.ndarray
    noise: np.ndarray
    step: float
    carrier: float
    cell: float

    @property
    def delays(self) -> np.ndarray:
        return np.arange(self.values.shape[1]) * self.step

    def rows(self, chosen: np.ndarray | slice) -> "Correlations":
        return replace(self, values=self.values[chosen], noise=self.noise[chosen])

    def at(self, delays: np.ndarray) -> np.ndarray:
        """Each row's value at its own row of `delays`."""
        rows = np.arange(len(self.values)).reshape(-1, *[1] * (delays.ndim - 1))
        return _cubic(self.values, rows, delays / self.step) * turns(self.carrier * delays)

    def response(self, lags: np.ndarray) -> np.ndarray:
        places = lags / self.step + self.shape.size // 2
        return _cubic(self.shape[None], 0, places) * turns(self.carrier * lags)

    def unexplained(self, at: np.ndarray, delays: np.ndarray, amplitudes: np.ndarray) -> np.ndarray:
        """The values at `at` (rows, points), less what the paths (rows, paths) put there."""
        responses = self.response(at[:, :, None] - delays[:, None, :])
        return self.at(at) - np.einsum("rpk,rk->rp", responses, amplitudes)

    def peak_centre(self, at: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each row's mean delay within the highest peak of `weights`, a posterior over the delays `at`."""
        mode = np.take_along_axis(at, np.argmax(weights, axis=1)[:, None], axis=1)
        near = weights * (np.abs(at - mode) < self.cell / 3)
        return np.sum(near * at, axis=1) / near.sum(axis=1)


def _cubic(table: np.ndarray, rows: np.ndarray | int, places: np.ndarray) -> np.ndarray:
    """Lagrange interpolation through four points. Beyond its ends the table is zero."""
    wanted, places = places, np.clip(places, 1, table.shape[1] - 2.001)
    whole = places.astype(np.intp)
    x = (places - whole).astype(np.float32)
    flat, index = table.ravel(), whole + rows * table.shape[1]
    outer = (x + 1) * flat[index + 2] - (x - 2) * flat[index - 1]
    inner = (x - 1) * flat[index] - x * flat[index + 1]
    return (outer * (x * (x - 1) / 6) + inner * ((x + 1) * (x - 2) / 2)) * (places == wanted)
