"""How `uwcore train` rebuilds each shipped enhancement network."""

from functools import partial
from typing import Any

import numpy as np
import torch

from uwcore import paths
from uwcore.enhancement import paper
from uwcore.enhancement.arrival_net import train_network
from uwcore.enhancement.networks.arrival import trained_arrival_net
from uwcore.enhancement.networks.autoencoders import train_autoencoder
from uwcore.enhancement.networks.cdae import Cdae
from uwcore.enhancement.networks.dae import Dae
from uwcore.models.recipe import Recipe, Run
from uwcore.models.store import SUFFIX, ModelFile, load_model
from uwcore.models.training import weights, with_weights

_PAPER_DATA = (
    "Simulated: a 2 to 8 kHz, 10 ms LFM with three echoes in white noise at -20 to 5 dB, "
    "in fresh windows of 1,200 samples at 48 kHz."
)


def _file(kind: str, network: torch.nn.Module, run: Run, **settings: Any) -> ModelFile:
    return ModelFile(kind, weights(network, np.float16), {"seed": run.seed, **settings}, _PAPER_DATA)


def _dae(run: Run) -> ModelFile:
    network = Dae().start_as_matched_filters()
    settings: dict[str, Any] = {"steps": 20_000, "batch": 256, "learning_rate": 3e-3}
    settings["steps"] = train_autoencoder(network, run, **settings)
    return _file("enhancement-dae", network, run, **settings)


def _cdae(run: Run, *, after_dae: bool) -> ModelFile:
    settings: dict[str, Any] = {"steps": 14_000, "batch": 32, "learning_rate": 2e-3}
    before: torch.nn.Module = torch.nn.RMSNorm(paper.WINDOW, eps=1e-20, elementwise_affine=False)
    if after_dae:  # read afresh, as the same command may just have rebuilt it
        before = with_weights(Dae(), load_model(paths.MODELS / f"enhancement-dae{SUFFIX}").arrays)
    torch.manual_seed(run.seed)
    network = Cdae()
    settings["steps"] = train_autoencoder(network, run, before=before, **settings)
    return _file("enhancement-cdae", network, run, after_dae=after_dae, **settings)


def _window_arrival_net(run: Run) -> ModelFile:
    batch, crop = 96, 240

    def examples(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        lowest, highest = paper.TRAINING_SNR_DB
        snr_db = rng.triangular(lowest, (lowest + highest) / 2, highest, batch)
        noisy, _, starts = paper.paper_windows(batch, snr_db=snr_db, rng=rng)
        # Most lags hold only noise. A convolutional net can learn from a stretch around the pulse alone.
        firsts = (starts - rng.integers(crop - paper.LONGEST_DELAY, size=batch)).clip(
            0, len(paper.SHIFTED) - crop
        )
        return np.take_along_axis(
            paper.correlate(noisy), firsts[:, None] + np.arange(crop), axis=1
        ), starts - firsts

    network, steps = trained_arrival_net(examples, run, steps=36_000)
    return _file("enhancement-window-arrival-net", network, run, steps=steps, batch=batch)


RECIPES: dict[str, Recipe] = {
    "enhancement-dae": _dae,
    "enhancement-cdae-after-dae": partial(_cdae, after_dae=True),
    "enhancement-window-arrival-net": _window_arrival_net,
    "enhancement-arrival-net": partial(train_network, paper.PULSE, rate_hz=paper.RATE_HZ),
    "enhancement-cdae": partial(_cdae, after_dae=False),
}
