import gzip
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from uwcore import InputError, paths, sparse
from uwcore.models.recipe import Run
from uwcore.models.store import load_model, shipped
from uwcore.sparse.data import photos
from uwcore.sparse.recipes import RECIPES, training_set
from uwcore.sparse.training import pursuit

SAVED = Path(__file__).parent / "saved"


def stopping_after(steps, **options):
    losses = []
    return Run(monitor=lambda share, loss: losses.append(loss) or len(losses) < steps, **options), losses


def test_the_recipes_are_the_shipped_models():
    assert set(RECIPES) == {path.stem for path in paths.MODELS.glob("sparse-*")}
    assert not set(photos.TRAINING) & set(photos.TEST)


@pytest.mark.parametrize("method", ["l1-l1-rnn", "lstm"])
def test_training_lowers_the_error(method):
    run, losses = stopping_after(20)
    model = sparse.train_model(
        [sparse.example_photo("chelsea")[:50, :70]], method=method, rate=0.125, run=run
    )
    assert losses[-1] < losses[0] - 0.3 and model.settings["steps"] == 20
    assert sparse.solver_from(load_model(model.to_bytes())).rate == 0.125
    with pytest.raises(InputError, match=r"12\.5%"):
        sparse.solver_from(model, rate=0.5)


def test_a_block_net_stopped_at_once_keeps_what_it_knew():
    model = sparse.train_model([sparse.example_photo("text")], run=stopping_after(2)[0])
    found = sparse.compare(sparse.example_photo(), rate=0.5, methods=["block-net"], model=model).estimates
    assert found["own"].psnr_db == pytest.approx(found["block-net"].psnr_db, abs=0.3)


def test_a_recipe_takes_a_folder_of_pictures_and_repeats_from_its_seed(tmp_path, rng):
    Image.fromarray(rng.integers(256, size=(40, 200), dtype=np.uint8)).save(tmp_path / "scan.PNG")
    first, again = (RECIPES["sparse-photos-l1-l1-rnn-250"](stopping_after(2, data=tmp_path)[0]) for _ in "12")
    assert first.to_bytes() == again.to_bytes() and "own images" in first.training_data


def test_idx_files_are_read_and_damage_is_named(tmp_path):
    data = np.array([2051, 3, 28, 28], ">u4").tobytes() + bytes([255]) * 3 * 28 * 28
    (tmp_path / "train-images-idx3-ubyte.gz").write_bytes(gzip.compress(data))
    batch = training_set("digits", Run(data=tmp_path)).draw(np.random.default_rng(0), 2, 128, 64)
    np.testing.assert_allclose(batch, np.ones((2, 128, 64)), atol=1e-6)
    (tmp_path / "train-images-idx3-ubyte.gz").write_bytes(gzip.compress(data[:-5]))
    with pytest.raises(InputError, match="damaged"):
        training_set("digits", Run(data=tmp_path))
    with pytest.raises(InputError, match="--data"):
        training_set("digits", Run())


def test_tuning_finds_the_basis_in_which_the_data_is_sparse(tmp_path, monkeypatch):
    monkeypatch.setattr(pursuit, "IMAGES", 1)
    Image.fromarray(255 * np.eye(128, dtype=np.uint8)).save(tmp_path / "dots.png")
    tuned = RECIPES["sparse-photos-bp"](Run(data=tmp_path)).settings["tuned"]
    assert {settings["basis"] for settings in tuned.values()} == {"identity"}


@pytest.mark.parametrize("name", ["l1-l1-rnn-250", "lstm-250", "linear", "block-net"])
def test_a_damaged_model_is_refused(name):
    model = shipped(f"sparse-digits-{name}")
    for damaged in (
        replace(model, settings=[]),
        replace(model, arrays={}),
        replace(model, kind="assessment"),
        replace(
            model,
            arrays={key: array[..., :1] if array.ndim else array for key, array in model.arrays.items()},
        ),
        replace(model, arrays={key: array * np.nan for key, array in model.arrays.items()}),
    ):
        with pytest.raises(InputError):
            sparse.solver_from(damaged)


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.safetensors")), ids=lambda path: path.stem)
def test_models_saved_by_release_1_still_give_the_same_answer(path):
    model = load_model(path)
    solver, image = sparse.solver_from(model), sparse.example_photo()
    found = sparse.psnr_db(solver.recover(solver.measure(image)), image)
    assert found == pytest.approx(model.settings["expected_psnr_db"], abs=0.01)
