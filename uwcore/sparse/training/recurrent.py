"""Fitting the two recurrent networks. They get the same first matrix, the same batches and as many steps."""

from dataclasses import asdict
from typing import Any

import numpy as np
import torch

from uwcore.models.recipe import Run
from uwcore.models.store import ModelFile
from uwcore.models.training import train, weights
from uwcore.sparse.bases import basis, emphasised, gaussian_matrix, principal_axes
from uwcore.sparse.data.batches import TrainingSet, sample_vectors
from uwcore.sparse.geometry import COLUMN, LENGTH
from uwcore.sparse.lstm import Lstm
from uwcore.sparse.training.plans import Plan
from uwcore.sparse.training.rnn import L1L1

BATCH = 32
COLUMNS = 64


def _first_matrix(plan: Plan, columns: np.ndarray) -> np.ndarray:
    rows = round(plan.rate * LENGTH)
    return principal_axes(columns)[0][:rows] if plan.principal_start else gaussian_matrix(rows)


def _fit(
    network: L1L1 | Lstm, groups: list[dict[str, Any]], data: TrainingSet, plan: Plan, run: Run
) -> dict[str, Any]:
    """Train on the squared error, whose logarithm keeps gradients of one size. Returns the settings."""

    def loss(rng: np.random.Generator) -> torch.Tensor:
        signals = torch.from_numpy(data.draw(rng, BATCH, LENGTH, COLUMNS).transpose(2, 0, 1).copy())
        return ((network(signals) - signals).square().mean() + 1e-10).log()

    network.matrix.requires_grad_(plan.learn_matrix)
    taken = train(
        network, loss, run, steps=plan.steps, learning_rate=plan.learning_rate, groups=groups, clip_norm=1
    )
    return asdict(plan) | {"dataset": data.dataset, "steps": taken, "seed": run.seed}


def fit_rnn(data: TrainingSet, plan: Plan, run: Run) -> ModelFile:
    columns = sample_vectors(data, run.seed, COLUMN)
    network = L1L1(_first_matrix(plan, columns), basis(plan.basis), plan.threshold)
    if not plan.temporal:  # C = 0, so that each column is recovered alone
        network.transition.requires_grad_(False).zero_()
    groups: list[dict[str, Any]] = [
        {"params": [network.matrix, network.dictionary, network.start]},
        {"params": [network.transition], "lr": plan.learning_rate / 3},
        {"params": [network.logarithms], "lr": 0.03},
    ]
    settings = _fit(network, groups, data, plan, run)
    arrays = weights(network)
    del arrays["logarithms"]
    arrays |= {
        "scalars": network.scalars().detach().numpy(),
        "sensing": emphasised(arrays["matrix"], columns),
    }
    return ModelFile("sparse-l1-l1-rnn", arrays, settings, data.description)


def fit_lstm(data: TrainingSet, plan: Plan, run: Run) -> ModelFile:
    columns = sample_vectors(data, run.seed, COLUMN)
    matrix = _first_matrix(plan, columns)
    torch.manual_seed(run.seed)
    network = Lstm(len(matrix))
    spread = (columns @ matrix.T).std(axis=0)
    with torch.no_grad():
        network.matrix[:] = torch.tensor(matrix)
        network.centre[:] = torch.tensor(columns.mean(axis=0))
        network.spread[:] = torch.tensor(np.sqrt(spread * spread.max()) + 1e-6)
        network.scale.fill_(float(columns.std()) * 4)
    groups: list[dict[str, Any]] = [
        {"params": [network.matrix], "lr": 2e-3},
        {
            "params": [*network.layers.parameters(), *network.output.parameters()],
            "lr": plan.lstm_learning_rate,
        },
    ]
    settings = _fit(network, groups, data, plan, run)
    arrays = weights(network, np.float16)
    arrays["sensing"] = emphasised(arrays["matrix"], columns)
    return ModelFile("sparse-lstm", arrays, settings, data.description)
