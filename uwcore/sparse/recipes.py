"""How each shipped model is built, and how a user trains one on their own images."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from uwcore.errors import InputError
from uwcore.models.recipe import Recipe, Run
from uwcore.models.store import ModelFile, shipped
from uwcore.sparse.data import channels, digits, own, photos
from uwcore.sparse.data.batches import TrainingSet
from uwcore.sparse.geometry import DATASETS, RATES, check_choices
from uwcore.sparse.methods import BEST, METHODS, PURSUITS, model_name
from uwcore.sparse.training.linear import fit_linear
from uwcore.sparse.training.plans import BLOCK_PLANS, recurrent_plan


def training_set(dataset: str, run: Run) -> TrainingSet:
    """Digits need `run.data`. A folder of pictures there takes the place of the digits or the photographs."""
    rng = np.random.default_rng(run.seed)
    if dataset == "channels":
        return channels.channel_set(rng)
    if run.data and not any(run.data.glob(digits.IDX_PATTERN)):
        return own.own_set(own.read_folder(run.data), dataset)
    if dataset == "photos":
        return photos.photo_set(rng)
    if not run.data:
        raise InputError("The digit models need MNIST. Give the folder of its IDX files with --data.")
    return digits.digit_set(digits.read_mnist(run.data)[digits.TRAINING])


def _fit(method: str, rate: float, data: TrainingSet, run: Run, start: ModelFile | None = None) -> ModelFile:
    if method == "linear":
        return fit_linear(data, run)
    if method in PURSUITS:
        from uwcore.sparse.training.pursuit import tune

        return tune(method, data, run)
    from uwcore.sparse.training import blocks, recurrent

    if method == "block-net":
        return blocks.fit_block_net(data, BLOCK_PLANS[data.dataset], run, start)
    fit = recurrent.fit_lstm if method == "lstm" else recurrent.fit_rnn
    return fit(data, recurrent_plan(data.dataset, rate), run)


def train_model(
    images: Sequence[ArrayLike],
    *,
    method: str = BEST,
    rate: float = 0.25,
    dataset: str = "photos",
    run: Run | None = None,
) -> ModelFile:
    """Train on 2-D arrays in 0..1, with the settings of the `dataset` that they are most like.

    The block net goes on from the shipped one, and serves every rate; the others start afresh.
    Pass the result to `solver_from`, or keep it with its `save` method.
    """
    check_choices(rate, dataset)
    if METHODS[method].name in PURSUITS:
        raise InputError(f"{METHODS[method].label} has nothing to train. Choose a learned method.")
    start = shipped(model_name(method, rate, dataset)) if method == "block-net" else None
    return _fit(method, rate, own.own_set(images, dataset), run or Run(), start)


def _rebuild(method: str, rate: float, dataset: str, run: Run) -> ModelFile:
    return _fit(method, rate, training_set(dataset, run), run)


RECIPES: dict[str, Recipe] = {
    model_name(method, rate, dataset): partial(_rebuild, method, rate, dataset)
    for dataset in DATASETS
    for method in METHODS.labels
    for rate in RATES
}
