from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from uwcore import InputError
from uwcore.enhancement import enhance, hfm, simulate, train_network, usable_methods
from uwcore.enhancement.metrics import hit_share
from uwcore.enhancement.recipes import RECIPES
from uwcore.models.recipe import Run
from uwcore.models.store import load_model, shipped

PULSE = hfm(3_000, 1_000, duration_s=0.05, rate_hz=8_000)
SAVED = Path(__file__).with_name("arrival-net-format-1.safetensors")


def for_steps(count, losses):
    def monitor(share, loss):
        losses.append(loss)
        return len(losses) < count

    return Run(monitor=monitor)


def hits(model):
    made = simulate(PULSE, rate_hz=8_000, count=30, snr_db=0, longest_delay_s=0.006)
    result = enhance(made.samples, pulse=PULSE, rate_hz=8_000, method="arrival-net", model=model)
    return hit_share(result.times_s, made.times_s, 2 / 8_000)


def test_a_net_learns_a_new_pulse_and_survives_saving():
    losses = []
    model = train_network(PULSE, for_steps(100, losses), rate_hz=8_000)
    assert np.mean(losses[-10:]) < losses[0] / 2
    assert hits(load_model(model.to_bytes())) > 0.8


def test_a_net_saved_in_the_first_format_still_works():
    assert hits(load_model(SAVED)) > 0.9


def test_a_net_serves_its_own_pulse_only():
    model = load_model(SAVED)
    assert "arrival-net" in usable_methods(
        hfm(3_000, 1_000, duration_s=0.05, rate_hz=22_050), rate_hz=22_050, model=model
    )
    with pytest.raises(InputError, match="knows another"):
        enhance(np.ones(999), pulse=PULSE[::-1], rate_hz=8_000, method="arrival-net", model=model)


def test_a_damaged_net_is_refused():
    model = load_model(SAVED)
    for damaged in (
        replace(model, settings=[]),
        replace(model, settings={"rate_hz": "fast"}),
        replace(model, arrays={"pulse": model.arrays["pulse"]}),
        replace(model, arrays={**model.arrays, "last.bias": np.array([np.nan])}),
        shipped("enhancement-cdae"),
    ):
        with pytest.raises(InputError):
            usable_methods(PULSE, rate_hz=8_000, model=damaged)


@pytest.mark.parametrize("name", RECIPES)
def test_each_recipe_builds_a_file_like_the_shipped_one(name):
    built, original = RECIPES[name](for_steps(1, [])), shipped(name)
    assert (built.kind, built.training_data) == (original.kind, original.training_data)
    assert built.settings == original.settings | {"steps": 1}
    assert {key: array.shape for key, array in built.arrays.items()} == {
        key: array.shape for key, array in original.arrays.items()
    }
