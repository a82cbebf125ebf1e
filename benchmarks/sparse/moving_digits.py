"""The same RNN on the video task of Le, Van Luong and Deligiannis (2019), who devised it."""

from typing import Any

import numpy as np
import torch
from PIL import Image

from benchmarks.harness import Table
from benchmarks.sparse.data import mnist
from uwcore.models.recipe import Run
from uwcore.models.training import train
from uwcore.sparse import psnr_db
from uwcore.sparse.bases import gaussian_matrix, principal_axes
from uwcore.sparse.data import digits
from uwcore.sparse.training.rnn import L1L1

FRAMES, CANVAS, SIDE, MEASUREMENTS = 20, 64, 16, 64
STEPS, BATCH, LEARNING_RATE = 16_000, 32, 4e-3


def sequences(rng: np.random.Generator, sources: np.ndarray, count: int) -> np.ndarray:
    """Two digits that bounce about a 64 x 64 frame at 3.6 pixels a frame, as (frames, count, 256)."""
    identity = Image.fromarray(np.eye(CANVAS, dtype=np.float32))
    reduce = np.asarray(identity.resize((CANVAS, SIDE), Image.Resampling.BILINEAR))
    side = sources.shape[-1]
    videos = np.empty((FRAMES, count, SIDE**2), dtype=np.float32)
    for index in range(count):
        frames = np.zeros((FRAMES, CANVAS, CANVAS), dtype=np.float32)
        for digit in sources[rng.integers(len(sources), size=2)] / np.float32(255):
            heading = rng.uniform(0, 2 * np.pi)
            path = rng.random(2) + 0.1 * np.outer(np.arange(FRAMES), [np.sin(heading), np.cos(heading)])
            corners = ((CANVAS - side) * (1 - abs(path % 2 - 1))).astype(int)
            for frame, (top, left) in zip(frames, corners, strict=True):
                place = frame[top : top + side, left : left + side]
                np.maximum(place, digit, out=place)
        videos[:, index] = (reduce @ frames @ reduce.T).reshape(FRAMES, -1)
    return videos


def overcomplete_dct() -> np.ndarray:
    """256 x 1,024: cosines at twice the usual density of frequencies, in each direction."""
    atoms = np.cos(np.pi * np.outer(np.arange(SIDE) + 0.5, np.arange(2 * SIDE)) / (2 * SIDE))
    atoms[:, 1:] -= atoms[:, 1:].mean(axis=0)
    atoms /= np.linalg.norm(atoms, axis=0)
    return np.kron(atoms, atoms)


def trained(videos: np.ndarray) -> L1L1:
    network = L1L1(gaussian_matrix(MEASUREMENTS, SIDE**2), overcomplete_dct(), 0.01)

    def loss(rng: np.random.Generator) -> torch.Tensor:
        batch = torch.from_numpy(videos[:, rng.integers(videos.shape[1], size=BATCH)])
        return (network(batch) - batch).square().mean().log()

    groups: list[dict[str, Any]] = [
        {"params": [network.matrix, network.dictionary, network.start]},
        {"params": [network.transition], "lr": LEARNING_RATE / 3},
        {"params": [network.logarithms], "lr": 0.03},
    ]
    train(network, loss, Run(), steps=STEPS, learning_rate=LEARNING_RATE, groups=groups, clip_norm=1)
    return network


def moving_digits() -> Table:
    rng = np.random.default_rng(0)
    training = sequences(rng, mnist()[digits.TRAINING], 8_000)
    test = sequences(rng, mnist()[digits.TEST], 1_000)
    network = trained(training)
    with torch.inference_mode():
        found = network(torch.from_numpy(test)).numpy()
    axes = principal_axes(training.reshape(-1, SIDE**2))[0][:MEASUREMENTS]
    rows = [
        ["l1-l1 RNN, here", f"{psnr_db(found, test):.2f}"],
        ["l1-l1 RNN, here, clipped to 0..1", f"{psnr_db(found.clip(0, 1), test):.2f}"],
        ["Principal components, here", f"{psnr_db(test @ axes.T @ axes, test):.2f}"],
        ["l1-l1 RNN, its authors' training log", "38.91"],
        ["SISTA-RNN, the same logs", "37.20"],
        ["Stacked RNN, the same logs", "35.83"],
    ]
    method = (
        "PSNR from the pooled error, at 25%, with a 256 x 1,024 DCT dictionary and K = 3. The data is "
        "regenerated, not the authors' file: two MNIST digits bounce for 20 frames, which Pillow's bilinear "
        f"filter reduces to 16 x 16. Training takes {STEPS:,} batches of {BATCH} from 8,000 sequences, and "
        "the test has 1,000 made of other digits. The resizing alone can move PSNR by several dB, so the "
        "comparison is rough."
    )
    return Table("Moving digits", method, ["Method", "PSNR (dB)"], rows)
