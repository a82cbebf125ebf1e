"""Fitting the linear estimator, which needs only the columns' mean and covariance."""

import numpy as np

from uwcore.models.recipe import Run
from uwcore.models.store import ModelFile
from uwcore.sparse.bases import emphasised
from uwcore.sparse.data.batches import TrainingSet
from uwcore.sparse.geometry import LENGTH, RATES

_BATCHES, _BATCH = 32, 256


def fit_linear(data: TrainingSet, run: Run) -> ModelFile:
    rng = np.random.default_rng(run.seed)
    mean, moment = np.zeros(LENGTH), np.zeros((LENGTH, LENGTH))
    for _ in range(_BATCHES):
        columns = data.draw(rng, _BATCH, LENGTH, LENGTH).swapaxes(1, 2).reshape(-1, LENGTH).astype(np.float64)
        mean += columns.mean(axis=0) / _BATCHES
        moment += columns.T @ columns / (len(columns) * _BATCHES)
    covariance = moment - np.outer(mean, mean)
    axes = np.linalg.eigh(covariance)[1].T[::-1]
    arrays = {"mean": mean, "covariance": covariance}
    for rows in (round(rate * LENGTH) for rate in RATES):
        arrays[f"sensing-{rows}"] = emphasised(axes[:rows], columns)
    return ModelFile("sparse-linear", arrays, {"dataset": data.dataset, "seed": run.seed}, data.description)
