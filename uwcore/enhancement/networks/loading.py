"""From model files to networks that are ready to run."""

from functools import cache

import numpy as np
import torch

from uwcore.enhancement.networks.arrival import ArrivalNet
from uwcore.enhancement.networks.cdae import Cdae
from uwcore.enhancement.networks.dae import Dae
from uwcore.models.store import ModelFile, shipped
from uwcore.models.training import with_weights

_NETWORKS = {
    "enhancement-dae": Dae,
    "enhancement-cdae": Cdae,
    "enhancement-window-arrival-net": ArrivalNet,
    "enhancement-arrival-net": ArrivalNet,
}
_BATCH = 32


def network_of(model: ModelFile) -> torch.nn.Module:
    arrays = {name: array for name, array in model.arrays.items() if name != "pulse"}
    return with_weights(_NETWORKS[model.kind](), arrays)


@cache
def shipped_network(name: str) -> torch.nn.Module:
    return network_of(shipped(name))


def infer(network: torch.nn.Module, inputs: np.ndarray) -> np.ndarray:
    with torch.inference_mode():
        return torch.cat([network(batch) for batch in torch.from_numpy(inputs).split(_BATCH)]).numpy()
