"""Running several methods on one image or table, each with the model that suits it."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from uwcore.checks import real_array
from uwcore.models.store import ModelFile
from uwcore.progress import Progress, no_progress, part
from uwcore.sparse.data.batches import generator
from uwcore.sparse.geometry import DATASETS, LENGTH, RATES, check_choices, in_range, padded_shape
from uwcore.sparse.methods import BEST, METHODS
from uwcore.sparse.metrics import add_noise, psnr_db, ssim
from uwcore.sparse.solver import Solver, load_solver, solver_from

OWN = "own"
"""The name under which a user's own model joins a comparison."""

_MARGIN_DB = 2.0


@dataclass(frozen=True, eq=False)
class Estimate:
    """One method's answer. `seconds` is the time taken to recover it from the `measurements`."""

    image: np.ndarray
    measurements: np.ndarray
    psnr_db: float
    ssim: float
    seconds: float


@dataclass(frozen=True, eq=False)
class Comparison:
    """`image` and the estimates are on the solvers' scale; a table's values are `offset + scale * image`."""

    image: np.ndarray
    dataset: str
    rate: float
    snr_db: float | None
    seed: int
    offset: float
    scale: float
    estimates: Mapping[str, Estimate]

    @property
    def best(self) -> str:
        return max(self.estimates, key=lambda name: self.estimates[name].psnr_db)

    @property
    def measurement_count(self) -> int:
        return self.estimates[self.best].measurements.size

    @property
    def sample(self) -> np.ndarray:
        """The image's most varied 128 x 128 part, for studies that would be slow on the whole."""
        return self.image[busiest_window(self.image)]

    def restored(self, method: str) -> np.ndarray:
        """A method's estimate in the units of the input."""
        return self.offset + self.scale * self.estimates[method].image.astype(np.float64)


def _scaled(values: np.ndarray, dataset: str, is_table: bool) -> tuple[np.ndarray, float, float]:
    """A channel rests at its median and peaks at 1; any other table is stretched to fill 0..1."""
    if not is_table:
        return in_range(values, dataset).astype(np.float32), 0.0, 1.0
    offset = float(np.median(values) if dataset == "channels" else values.min())
    scale = float(max(values.max() - offset, offset - values.min())) or 1.0
    return ((values - offset) / scale).astype(np.float32), offset, scale


def busiest_window(image: np.ndarray) -> tuple[slice, slice]:
    """Of the 128 x 128 windows that tile an image, the one whose values vary most."""
    windows = [
        (slice(top, top + LENGTH), slice(left, left + LENGTH))
        for top in range(0, max(image.shape[0] - LENGTH, 0) + 1, LENGTH)
        for left in range(0, max(image.shape[1] - LENGTH, 0) + 1, LENGTH)
    ]
    return max(windows, key=lambda window: float(image[window].var()))


def suited_dataset(values: ArrayLike, *, is_table: bool = False) -> str:
    """The data set whose RNN and block net best recover a part of this image, at a rate of 25%.

    Photographs are the most varied training set, so the others must beat them by 2 dB.
    """
    values = real_array(values, "image", dimensions=(2,))
    window = busiest_window(values)

    def score(dataset: str) -> float:
        image, _, scale = _scaled(values, dataset, is_table)
        solvers = [load_solver(name, dataset=dataset) for name in ("l1-l1-rnn", BEST)]
        scores = [psnr_db(solver.recover(solver.measure(image[window])), image[window]) for solver in solvers]
        return float(np.mean(scores) - 20 * np.log10(scale)) + _MARGIN_DB * (dataset == "photos")

    return max(DATASETS, key=score)


def compare(
    values: ArrayLike,
    *,
    rate: float = 0.25,
    dataset: str | None = None,
    is_table: bool = False,
    snr_db: float | None = None,
    seed: int = 0,
    methods: Sequence[str] = tuple(METHODS.labels),
    model: ModelFile | None = None,
    progress: Progress = no_progress,
) -> Comparison:
    """Measure and recover an image in 0..1, or a table in any units with one column per time step.

    Without a `dataset`, `suited_dataset` picks the models. `snr_db` adds noise to the measurements.
    A `model` of your own joins the methods under the name "own".
    """
    values = real_array(values, "image", dimensions=(2,))
    padded_shape(values.shape)
    dataset = dataset or suited_dataset(values, is_table=is_table)
    check_choices(rate, dataset)
    image, offset, scale = _scaled(values, dataset, is_table)
    solvers = {name: load_solver(name, rate=rate, dataset=dataset) for name in methods or [BEST]}
    if model:
        solvers[OWN] = solver_from(model, rate=rate)
    estimates = {
        name: _estimate(solver, image, snr_db, seed, part(progress, index, len(solvers)))
        for index, (name, solver) in enumerate(solvers.items())
    }
    return Comparison(image, dataset, rate, snr_db, seed, offset, scale, estimates)


def _measured(solver: Solver, image: np.ndarray, snr_db: float | None, seed: int) -> np.ndarray:
    measurements = solver.measure(image)
    if snr_db is None:
        return measurements
    return add_noise(measurements, snr_db=snr_db, rng=generator(seed))


def _estimate(
    solver: Solver, image: np.ndarray, snr_db: float | None, seed: int, progress: Progress
) -> Estimate:
    measurements = _measured(solver, image, snr_db, seed)
    started = time.perf_counter()
    found = solver.recover(measurements, progress=progress)
    seconds = time.perf_counter() - started
    return Estimate(
        found, measurements.astype(np.float32), psnr_db(found, image), ssim(found, image), seconds
    )


def psnr_by_rate(
    image: np.ndarray, *, dataset: str, snr_db: float | None, seed: int, progress: Progress = no_progress
) -> dict[str, list[float]]:
    """Each method's PSNR at each of the four rates."""
    results = [
        compare(
            image,
            rate=rate,
            dataset=dataset,
            snr_db=snr_db,
            seed=seed,
            progress=part(progress, index, len(RATES)),
        )
        for index, rate in enumerate(RATES)
    ]
    return {name: [result.estimates[name].psnr_db for result in results] for name in METHODS.labels}


def layer_by_layer(
    image: np.ndarray, method: str, *, rate: float, dataset: str, snr_db: float | None, seed: int
) -> np.ndarray:
    """An unfolded network's successive estimates, from the measurements that `compare` gives it."""
    solver = load_solver(method, rate=rate, dataset=dataset)
    return solver.stages(_measured(solver, image, snr_db, seed))
