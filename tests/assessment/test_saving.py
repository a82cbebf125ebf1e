from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from uwcore import InputError, Recording, assessment
from uwcore.models.store import load_model

SAVED = Path(__file__).with_name("saved-1.0.safetensors")
"""All three methods, fitted to 2 s at 1 kHz of noise ("hiss") and of noise with a 200 Hz tone ("hum")."""


def test_a_loaded_model_gives_the_same_verdict(two_state_models, tmp_path):
    heard = assessment.simulate_pass(fault="line", seed=201)
    loaded = assessment.load_all(assessment.to_file(*two_state_models.values()).to_bytes())
    assert list(loaded) == list(two_state_models)
    for name, model in two_state_models.items():
        assessment.save(model, tmp_path / "model.safetensors")
        expected = model.assess(heard)
        for copy in loaded[name], assessment.load(tmp_path / "model.safetensors"):
            assert (copy.assess(heard).novelty, copy.assess(heard).sentence) == (
                expected.novelty,
                expected.sentence,
            )


def test_a_model_from_the_first_release_still_opens(rng):
    hiss = rng.standard_normal(4_000)
    hum = hiss + 3 * np.sin(2 * np.pi * 200 * np.arange(4_000) / 1_000)
    models = assessment.load_all(SAVED)
    assert len(models) == 3
    for model in models.values():
        assert [model.assess(Recording(each, 1_000)).closest for each in (hiss, hum)] == ["hiss", "hum"]


@pytest.mark.parametrize(
    "change",
    [
        {"methods": []},
        {"methods": ["magic"]},
        {"methods": None},
        {"top_hz": 1e9},
        {"top_hz": 500},
        {"top_hz": float("nan")},
        {"normal": "absent"},
        {"normal": []},
        {"recordings": []},
        {"recordings": [{"condition": 1, "clip_s": 2, "gain_db": 0}]},
        {"recordings": [{"condition": "a", "clip_s": 0, "gain_db": 0}]},
    ],
)
def test_damaged_settings_are_refused(change):
    file = load_model(SAVED)
    with pytest.raises(InputError, match="damaged"):
        assessment.load_all(replace(file, settings={**file.settings, **change}))


@pytest.mark.parametrize("name", ["0/spectrum", "0/envelope", "1/mel", "1/start_s"])
@pytest.mark.parametrize(
    "damage", [lambda a: a * np.nan, lambda a: a[..., :-1], lambda a: a[0], lambda a: a.repeat(2, 0)]
)
def test_damaged_arrays_are_refused(name, damage):
    file = load_model(SAVED)
    damaged = np.asarray(damage(file.arrays[name]))
    with pytest.raises(InputError, match="damaged"):
        assessment.load_all(replace(file, arrays={**file.arrays, name: damaged}))


def test_another_kind_of_model_is_refused():
    with pytest.raises(InputError, match="kind"):
        assessment.load(replace(load_model(SAVED), kind="dae"))
