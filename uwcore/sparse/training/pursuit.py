"""Tuning the classical methods, so that the networks are not compared with careless baselines."""

from dataclasses import asdict
from itertools import product

import numpy as np

from uwcore.models.recipe import Run
from uwcore.models.store import ModelFile
from uwcore.sparse.data.batches import TrainingSet
from uwcore.sparse.geometry import LENGTH, RATES
from uwcore.sparse.metrics import psnr_db
from uwcore.sparse.pursuit import Pursuit
from uwcore.sparse.solver import Solver

IMAGES = 12
BASES = ("identity", "dct", "haar", "db2", "db4", "sym8")
_GRIDS = {
    "bp": [(0, 0.0, 0.0)],
    "irl1": list(product([4], [0.01, 0.1, 0.5], [0.0])),
    "modified-cs": list(product([0], [0.003, 0.03, 0.2], [0.1, 0.25, 0.5, 0.75])),
}


def tune(method: str, data: TrainingSet, run: Run) -> ModelFile:
    """At each rate, the two best bases for plain pursuit are tried with every setting of the grid."""
    images = data.draw(np.random.default_rng(run.seed), IMAGES, LENGTH, LENGTH)

    def best(pursuits: list[Pursuit], rate: float) -> list[Pursuit]:
        def score(pursuit: Pursuit) -> float:
            solver = Solver(method, rate, data.dataset, pursuit.decoder(rate))
            return sum(psnr_db(solver.recover(solver.measure(image)), image) for image in images)

        return sorted(pursuits, key=score, reverse=True)

    tuned = {}
    for rate in RATES:
        plain = best([Pursuit(name) for name in BASES], rate)[:2]
        grid = [Pursuit(pursuit.basis, *settings) for pursuit in plain for settings in _GRIDS[method]]
        tuned[str(rate)] = asdict(best(grid, rate)[0])
    settings = {"dataset": data.dataset, "seed": run.seed, "tuned": tuned}
    return ModelFile(f"sparse-{method}", {}, settings, f"{IMAGES} examples from {data.description}")
