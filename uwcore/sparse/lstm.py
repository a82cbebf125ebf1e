"""The paper's learned baseline: a three-layer LSTM from each column's measurements to the column."""

import numpy as np
import torch
from torch import nn

from uwcore.models.store import ModelFile
from uwcore.models.training import with_weights
from uwcore.sparse.decoder import Decoder, from_sequences, to_sequences
from uwcore.sparse.geometry import LENGTH
from uwcore.sparse.precision import fast_while_training


class Lstm(nn.Module):
    """Its measurement matrix is learned, as the RNN's is. It knows nothing of sparsity.

    `centre` and `spread` standardise the measurements, and `scale` is the size of the output.
    """

    def __init__(self, measurements: int, width: int = 128) -> None:
        super().__init__()
        self.matrix = nn.Parameter(torch.zeros(measurements, LENGTH))
        self.layers = nn.LSTM(measurements, width, num_layers=3)
        self.output = nn.Linear(width, LENGTH)
        self.centre = nn.Buffer(torch.zeros(LENGTH))
        self.spread = nn.Buffer(torch.ones(measurements))
        self.scale = nn.Buffer(torch.ones(()))

    def forward(self, signals: torch.Tensor) -> torch.Tensor:
        """Measure and recover signals of shape (time, batch, 128)."""
        measured = (signals - self.centre) @ self.matrix.T / self.spread
        with fast_while_training(self):
            states = self.layers(measured)[0]
        return self.centre + self.scale * self.output(states.float())


def decoder(model: ModelFile, rate: float) -> Decoder:
    arrays = dict(model.arrays)
    sensing = arrays.pop("sensing")
    width = min(arrays["output.weight"].shape[1], 512)  # a wider one is refused, as its weights will not fit
    network = with_weights(Lstm(round(rate * LENGTH), width), arrays)

    @torch.inference_mode()
    def decode(seen: np.ndarray) -> list[np.ndarray]:
        return [from_sequences(network(torch.from_numpy(to_sequences(seen))).numpy())]

    return Decoder(sensing, decode, context=(0, 32))
