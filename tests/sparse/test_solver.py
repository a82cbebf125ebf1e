import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from uwcore import InputError, sparse
from uwcore.sparse import solver as solver_module
from uwcore.sparse.data.photos import photograph
from uwcore.sparse.methods import PURSUITS

NAMES = list(sparse.METHODS.labels)
EXAMPLES = {
    "digits": sparse.example_digit,
    "photos": sparse.example_photo,
    "channels": sparse.example_channel,
}


def psnr_by_method(dataset, rate, **options):
    result = sparse.compare(EXAMPLES[dataset](), rate=rate, dataset=dataset, **options)
    assert {found.measurements.size for found in result.estimates.values()} == {rate * 128 * 128}
    return {name: found.psnr_db for name, found in result.estimates.items()}


@pytest.mark.parametrize("rate", sparse.RATES)
@pytest.mark.parametrize("dataset", ["digits", "photos"])
def test_the_rnn_leads_its_baselines_and_the_block_net_leads_it(dataset, rate):
    psnr = psnr_by_method(dataset, rate)
    assert psnr["l1-l1-rnn"] > max(psnr[name] for name in (*PURSUITS, "lstm"))
    assert psnr["block-net"] > psnr["l1-l1-rnn"] + 2


def test_on_a_channel_the_rnn_leads_by_3_db():
    psnr = psnr_by_method("channels", 0.25)
    assert psnr["l1-l1-rnn"] > 3 + max(psnr[name] for name in ("bp", "modified-cs", "linear"))


@pytest.mark.parametrize("rate", sparse.RATES)
@pytest.mark.parametrize("dataset", sparse.DATASETS)
def test_under_noise_the_unfolded_networks_stay_ahead_of_basis_pursuit(dataset, rate):
    psnr = psnr_by_method(dataset, rate, snr_db=20)
    assert min(psnr["l1-l1-rnn"], psnr["block-net"]) > psnr["bp"]


@given(st.sampled_from(NAMES), st.integers(1, 140), st.integers(1, 50))
def test_any_shape_comes_back_through_added_noise(name, rows, columns):
    solver, image = sparse.load_solver(name, rate=0.5), photograph("camera")[:rows, :columns]
    measured = solver.measure(image)
    estimate = solver.recover(np.full(measured.shape, 1e-6) + measured)
    assert estimate.shape == image.shape and sparse.psnr_db(estimate, image) > 20


def test_plain_measurements_need_only_the_shape():
    solver, image = sparse.load_solver("linear"), sparse.example_photo()[:100, :50]
    measured = solver.measure(image)
    assert np.isscalar(measured.std())
    np.testing.assert_array_equal(
        solver.recover(measured.tolist(), shape=(100, 50)), solver.recover(measured)
    )
    assert solver.recover(np.array(measured)).shape == (128, 64)


@pytest.mark.parametrize("name", ["bp", "lstm", "l1-l1-rnn", "block-net"])
def test_tiles_leave_no_seams(name, monkeypatch):
    solver, image, shares = sparse.load_solver(name), photograph("camera")[100:300, :200], []
    whole = solver.recover(solver.measure(image))
    monkeypatch.setattr(solver_module, "_TILE", 128)
    tiled = solver.recover(solver.measure(image), progress=shares.append)
    assert sparse.psnr_db(tiled, whole) > 45 and shares == [0.25, 0.5, 0.75, 1]


@pytest.mark.parametrize("dataset", sparse.DATASETS)
@pytest.mark.parametrize("rate", sparse.RATES)
def test_the_rnn_does_not_drift_on_sequences_longer_than_it_was_trained_on(dataset, rate):
    solver, part = sparse.load_solver("l1-l1-rnn", rate=rate, dataset=dataset), EXAMPLES[dataset]()[:, 32:96]
    image = np.tile(np.hstack([part, part[:, ::-1]]), 4)
    errors = [np.mean(error**2) for error in np.hsplit(solver.recover(solver.measure(image)) - image, 4)]
    assert errors[-1] < 1.5 * errors[0]


@pytest.mark.parametrize("name", ["l1-l1-rnn", "block-net"])
def test_the_last_stage_is_the_answer_and_improves_on_the_first(name):
    solver, image = sparse.load_solver(name), sparse.example_photo()
    stages = solver.stages(solver.measure(image))
    np.testing.assert_array_equal(stages[-1], solver.recover(solver.measure(image)))
    assert sparse.psnr_db(stages[-1], image) > sparse.psnr_db(stages[0], image) + 1


@pytest.mark.parametrize("dataset", sparse.DATASETS)
def test_each_example_gets_its_own_kind_of_model(dataset):
    assert sparse.suited_dataset(EXAMPLES[dataset]()) == dataset


def test_a_table_gives_the_same_result_whatever_its_gain_and_offset(rng):
    table = sparse.simulate_channel(rng, steps=60, signed=True)[:100].astype(float)
    plain, shifted = (
        sparse.compare(t, is_table=True, methods=["l1-l1-rnn"]) for t in (table, 1e-6 * table + 7)
    )
    assert plain.dataset == shifted.dataset == "channels"
    np.testing.assert_allclose(
        (shifted.restored("l1-l1-rnn") - 7) * 1e6, plain.restored("l1-l1-rnn"), atol=1e-3
    )
    assert sparse.psnr_db(plain.restored("l1-l1-rnn"), table) > 30


@pytest.mark.parametrize("value", [0.0, 1.0])
def test_a_blank_image_is_no_trouble(value):
    result = sparse.compare(np.full((5, 9), value), snr_db=30)
    assert all(np.isfinite(found.psnr_db) for found in result.estimates.values())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sparse.load_solver("omp"), "no method"),
        (lambda: sparse.load_solver(rate=25), "rate must be"),
        (lambda: sparse.load_solver(dataset="faces"), "no data set"),
        (lambda: sparse.load_solver("linear").measure(np.full((8, 8), 255)), "divide"),
        (lambda: sparse.load_solver("linear").measure(np.zeros((8, 8, 3))), "dimensions"),
        (lambda: sparse.load_solver("linear").measure([[np.nan]]), "missing"),
        (lambda: sparse.load_solver("linear").measure(np.zeros((1, 10**6))), "too many"),
        (lambda: sparse.load_solver("linear").recover(np.zeros((31, 16))), "do not come from"),
        (
            lambda: sparse.load_solver("linear").recover(np.zeros((32, 16)), shape=(200, 16)),
            "do not come from",
        ),
        (lambda: sparse.compare(np.eye(8), dataset="photos", snr_db=np.nan), "SNR"),
        (lambda: sparse.compare(np.eye(8), dataset="photos", snr_db=20, seed=-1), "seed"),
        (lambda: sparse.example_channel(paths=-1), "paths"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_the_rnn_runs_without_torch():
    script = "import sys, uwcore; uwcore.sparse.load_solver('l1-l1-rnn'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
