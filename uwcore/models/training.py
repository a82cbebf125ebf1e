"""The training loop that every network shares, and the passage between networks and model files."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import DTypeLike

from uwcore.errors import InputError
from uwcore.models.recipe import Run
from uwcore.models.store import ModelFile, load_model

N = TypeVar("N", bound=torch.nn.Module)

_CHECKPOINT_EVERY_S = 30.0
_WARM_UP_SHARE = 0.02


def weights(network: torch.nn.Module, dtype: DTypeLike = np.float32) -> dict[str, np.ndarray]:
    return {name: value.detach().numpy().astype(dtype) for name, value in network.state_dict().items()}


def with_weights(network: N, arrays: Mapping[str, np.ndarray]) -> N:
    """Load `arrays` into `network` and make it ready for inference."""
    try:
        network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    except RuntimeError as error:
        raise InputError("The model file is damaged: its weights do not fit its settings.") from error
    return network.eval()


def train(
    network: torch.nn.Module,
    batch_loss: Callable[[np.random.Generator], torch.Tensor],
    run: Run,
    *,
    steps: int,
    learning_rate: float,
    groups: Iterable[dict[str, Any]] | None = None,
    clip_norm: float | None = None,
) -> int:
    """Minimise `batch_loss` with Adam, at a rate that warms up and then falls linearly to zero.

    Each step gets its own generator, seeded by the run and the step, so a resumed run sees the batches that
    an unbroken one would. `groups` are Adam's parameter groups. Returns the number of steps taken.
    """
    optimiser = torch.optim.Adam(groups or network.parameters(), lr=learning_rate, fused=True)
    peak_rates = [group["lr"] for group in optimiser.param_groups]
    step = _resume(network, optimiser, run.checkpoint) if run.checkpoint and run.checkpoint.exists() else 0
    started = saved = time.monotonic()

    def share_done() -> float:
        return max(step / steps, (time.monotonic() - started) / (run.budget_s or math.inf))

    network.train()
    while (share := share_done()) < 1:
        for group, peak in zip(optimiser.param_groups, peak_rates, strict=True):
            group["lr"] = peak * min((share + 1 / steps) / _WARM_UP_SHARE, 1 - share)
        rng = np.random.default_rng([run.seed, step])
        torch.default_generator.manual_seed(int(rng.integers(2**63)))  # dropout draws from it
        loss = batch_loss(rng)
        optimiser.zero_grad()
        loss.backward()
        if clip_norm:
            torch.nn.utils.clip_grad_norm_(network.parameters(), clip_norm)
        optimiser.step()
        step += 1
        if run.checkpoint and time.monotonic() - saved > _CHECKPOINT_EVERY_S:
            _save_checkpoint(network, optimiser, step, run.checkpoint)
            saved = time.monotonic()
        if not run.monitor(min(share_done(), 1.0), loss.item()):
            break
    network.eval()
    return step


def _save_checkpoint(network: torch.nn.Module, optimiser: torch.optim.Adam, step: int, path: Path) -> None:
    moments = {
        f"adam/{index}/{name}": value.numpy()
        for index, state in optimiser.state_dict()["state"].items()
        for name, value in state.items()
    }
    ModelFile("checkpoint", weights(network) | moments, {"step": step}, "an unfinished run").save(path)


def _resume(network: torch.nn.Module, optimiser: torch.optim.Adam, path: Path) -> int:
    checkpoint = load_model(path, "checkpoint")
    with_weights(network, {name: checkpoint.arrays[name] for name in network.state_dict()})
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, array in checkpoint.arrays.items():
        if key.startswith("adam/"):
            _, index, name = key.split("/")
            state.setdefault(int(index), {})[name] = torch.tensor(array)
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return int(checkpoint.settings["step"])
