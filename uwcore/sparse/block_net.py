"""The block net: measurements in 16 x 16 blocks, and an unrolled recovery.

Each stage lets a small convolutional network improve the estimate, then puts back what the measurements say:

    z <- z + network(z),    z <- z + A'(y - A clip(z))

A has orthonormal rows, so the second step is a projection. Its first rows serve the lower rates, so one
network serves all four. A block holds a pixel's neighbours in both directions, which a column does not; the
price is that nothing can be recovered until 16 columns have arrived.
"""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from uwcore.errors import InputError
from uwcore.models.store import ModelFile
from uwcore.models.training import with_weights
from uwcore.sparse.decoder import Decoder
from uwcore.sparse.geometry import BLOCK, RATES, SQUARE
from uwcore.sparse.precision import fast_while_training

ROWS = round(max(RATES) * BLOCK**2)


def _blocks(images: torch.Tensor) -> torch.Tensor:
    """(batch, 1, rows, columns) -> (batch, block rows, block columns, 256)."""
    return functional.pixel_unshuffle(images, BLOCK).permute(0, 2, 3, 1)


def _images(blocks: torch.Tensor) -> torch.Tensor:
    return functional.pixel_shuffle(blocks.permute(0, 3, 1, 2), BLOCK)


class _Stage(nn.Module):
    """Works at half resolution on 2 x 2 groups of pixels, and hands its features to the next stage."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.read = nn.Conv2d(12, width, 3, padding=1)
        self.first = nn.Conv2d(width, width, 3, padding=1)
        self.second = nn.Conv2d(width, width, 3, padding=1)
        self.write = nn.Conv2d(width, 4, 3, padding=1, bias=False)
        self.rate_gain = nn.Parameter(torch.ones(len(RATES), width))
        nn.init.zeros_(self.write.weight)

    def forward(
        self, views: torch.Tensor, features: torch.Tensor | int, rate: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        views = functional.pixel_unshuffle(views, 2).contiguous(memory_format=torch.channels_last)
        with fast_while_training(self):
            read = self.read(views) + features
            gain = self.rate_gain[rate][..., None, None].to(read.dtype)
            read = read + self.second(self.first(read).relu_() * gain)
            change = self.write(read)
        return functional.pixel_shuffle(change.float(), 2), read


class BlockNet(nn.Module):
    """`detail` is the size of the errors to be put right; `bounded` data lies in 0..1."""

    def __init__(self, *, stages: int, width: int, detail: float, bounded: bool) -> None:
        super().__init__()
        self.matrix = nn.Parameter(torch.eye(ROWS, BLOCK**2))
        self.stages = nn.ModuleList(_Stage(width) for _ in range(stages))
        self.detail, self.bounded = detail, bounded

    def orthonormal(self) -> torch.Tensor:
        """The matrix after Gram-Schmidt, which leaves each run of first rows spanning what it did."""
        factor = torch.linalg.cholesky(self.matrix @ self.matrix.T)
        return torch.linalg.solve_triangular(factor, self.matrix, upper=False)

    def forward(self, seen: torch.Tensor, rate: torch.Tensor) -> list[torch.Tensor]:
        """The estimate before the first stage and after each. `rate` holds indices into RATES.

        Only the part of `seen` (batch, 1, rows, columns) that the matrix measures is used, so it may be the
        true image, in training, or any image with the same measurements.
        """
        a = self.orthonormal()
        used = (torch.arange(ROWS) < torch.tensor(RATES)[rate, None] * BLOCK**2)[:, None, None]

        def project(image: torch.Tensor) -> torch.Tensor:
            return _images((_blocks(image) @ a.T * used) @ a)

        z = project(seen)
        correction, features, estimates = torch.zeros_like(z), 0, [z]
        for stage in self.stages:
            # Fine detail is split off here in full precision, as bfloat16 would round it away.
            padded = functional.pad(z, (1, 1, 1, 1), "replicate")
            around = (
                padded[..., 1:-1, 2:]
                + padded[..., 1:-1, :-2]
                + padded[..., 2:, 1:-1]
                + padded[..., :-2, 1:-1]
            )
            views = torch.cat([z, (z - around / 4) / self.detail, correction / self.detail], dim=1)
            change, features = stage(views, features, rate)
            z = z + self.detail * change
            clipped = z.clamp(0, 1) if self.bounded else z
            correction = project(seen - clipped)
            z = z + correction
            estimates.append(clipped + correction)
        return estimates


def decoder(model: ModelFile, rate: float) -> Decoder:
    arrays = {name: array for name, array in model.arrays.items() if not name.startswith("sensing")}
    stages, width = model.settings["stages"], model.settings["width"]
    if not (0 < stages <= 16 and 0 < width <= 128):
        raise InputError("The model file is damaged: no block net has that size.")
    bounded = model.settings["dataset"] != "channels"
    network = BlockNet(stages=stages, width=width, detail=model.settings["detail"], bounded=bounded)
    with_weights(network, arrays)
    index = torch.tensor([RATES.index(rate)])

    @torch.inference_mode()
    def decode(seen: np.ndarray) -> list[np.ndarray]:
        return [estimate[0, 0].numpy() for estimate in network(torch.tensor(seen)[None, None], index)]

    return Decoder(model.arrays[f"sensing-{round(rate * BLOCK**2)}"], decode, SQUARE, (2 * BLOCK, 2 * BLOCK))
