"""Training the paper's autoencoders on its protocol."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from uwcore.enhancement import paper
from uwcore.models.recipe import Run
from uwcore.models.training import train


def train_autoencoder(
    network: nn.Module,
    run: Run,
    *,
    steps: int,
    batch: int,
    learning_rate: float,
    before: Callable[[Tensor], Tensor] = lambda windows: windows,
) -> int:
    """Minimise the mean squared error on fresh windows, which pass through the fixed `before` first."""

    def batch_loss(rng: np.random.Generator) -> Tensor:
        noisy, clean, _ = paper.paper_windows(
            batch, snr_db=rng.uniform(*paper.TRAINING_SNR_DB, batch), rng=rng
        )
        with torch.autocast("cpu", torch.bfloat16):
            with torch.no_grad():
                inputs = before(torch.from_numpy(noisy))
            outputs = network(inputs)
        return nn.functional.mse_loss(outputs.float(), torch.from_numpy(clean))

    return train(network, batch_loss, run, steps=steps, learning_rate=learning_rate)
