"""Fitting the block net, at all four rates at once."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import torch

from uwcore.models.recipe import Run
from uwcore.models.store import ModelFile
from uwcore.models.training import train, weights, with_weights
from uwcore.sparse.bases import emphasised, principal_axes
from uwcore.sparse.block_net import ROWS, BlockNet
from uwcore.sparse.data.batches import TrainingSet, sample_vectors
from uwcore.sparse.geometry import BLOCK, RATES, SQUARE
from uwcore.sparse.training.plans import BlockPlan

BATCH = 8
SIDE = 3 * BLOCK
_NOISY_SHARE = 0.1


def fit_block_net(data: TrainingSet, plan: BlockPlan, run: Run, start: ModelFile | None = None) -> ModelFile:
    """Maximise the mean PSNR, from the blocks' principal components or from the model `start`.

    One patch in ten is measured with noise, which teaches the network not to amplify it.
    """
    blocks = sample_vectors(data, run.seed, SQUARE)
    torch.manual_seed(run.seed)
    network = BlockNet(
        stages=plan.stages, width=plan.width, detail=plan.detail, bounded=data.dataset != "channels"
    )
    network.matrix.data = torch.tensor(principal_axes(blocks)[0][:ROWS], dtype=torch.float32)
    if start:
        with_weights(network, {name: start.arrays[name] for name in network.state_dict()})
        plan = replace(  # gently, so that a short run keeps what the model knew
            plan, learning_rate=plan.learning_rate / 5, matrix_learning_rate=plan.matrix_learning_rate / 5
        )

    def loss(rng: np.random.Generator) -> torch.Tensor:
        patches = torch.from_numpy(data.draw(rng, BATCH, SIDE, SIDE))[:, None]
        noise = 10 ** rng.uniform(-3, -1.5, BATCH) * (rng.random(BATCH) < _NOISY_SHARE)
        seen = patches + torch.tensor(noise[:, None, None, None] * rng.standard_normal(patches.shape)).float()
        errors = network(seen, torch.arange(BATCH) % len(RATES))[-1] - patches
        return (errors.square().mean(dim=(1, 2, 3)) + plan.floor).log().mean()

    groups: list[dict[str, Any]] = [
        {"params": network.stages.parameters()},
        {"params": [network.matrix], "lr": plan.matrix_learning_rate},
    ]
    taken = train(
        network, loss, run, steps=plan.steps, learning_rate=plan.learning_rate, groups=groups, clip_norm=1
    )
    arrays = weights(network)
    for rows in (round(rate * BLOCK**2) for rate in RATES):
        arrays[f"sensing-{rows}"] = emphasised(arrays["matrix"][:rows], blocks)
    settings = asdict(plan) | {"dataset": data.dataset, "steps": taken, "seed": run.seed}
    return ModelFile("sparse-block-net", arrays, settings, data.description)
