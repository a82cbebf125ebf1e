"""The arrival net: from the matched filter's output to the probability of each delay of the direct path."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from uwcore.enhancement.networks.cdae import convolution
from uwcore.models.recipe import Run
from uwcore.models.training import train

_CHANNELS = 32
_FRAME = 15
_DILATIONS = (1, 3, 9, 27, 1)


class ArrivalNet(nn.Module):
    """Residual dilated convolutions that look about 90 lags each way, so far enough to see the echoes.

    The input is the complex correlation, (batch, lags); the output is a logit for each lag.
    """

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(3 * _FRAME, _CHANNELS)
        self.blocks = nn.ModuleList(convolution(_CHANNELS, _CHANNELS, 5, step) for step in _DILATIONS)
        self.last = nn.Linear(_CHANNELS, 1)

    def forward(self, correlation: Tensor) -> Tensor:
        size = correlation.abs()
        parts = torch.stack([correlation.real, correlation.imag, size], dim=2)
        parts = parts * (3 / size.amax(1).clamp_min(1e-30))[:, None, None]
        frames = nn.functional.pad(parts, (0, 0, _FRAME // 2, _FRAME // 2)).unfold(1, _FRAME, 1).flatten(2)
        values = torch.relu(self.first(frames))[:, None].permute(0, 3, 1, 2)
        for block in self.blocks:
            values = values + torch.relu(block(values))
        return self.last(values.permute(0, 2, 3, 1)).flatten(1)


def trained_arrival_net(
    examples: Callable[[np.random.Generator], tuple[np.ndarray, np.ndarray]],
    run: Run,
    *,
    steps: int,
) -> tuple[ArrivalNet, int]:
    """Minimise the cross-entropy on `examples`: correlations, and the lags of their direct paths."""
    torch.manual_seed(run.seed)
    network = ArrivalNet()

    def batch_loss(rng: np.random.Generator) -> Tensor:
        correlation, lags = examples(rng)
        with torch.autocast("cpu", torch.bfloat16):
            logits = network(torch.from_numpy(correlation))
        return nn.functional.cross_entropy(logits.float(), torch.from_numpy(lags))

    return network, train(network, batch_loss, run, steps=steps, learning_rate=5e-3, clip_norm=2.0)
