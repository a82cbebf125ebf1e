import pickle

import h5py
import numpy as np
import pytest

from uwcore import InputError, read_recording
from uwcore.files import ChoiceError, limits, open_recording, read_matrix

SAMPLES = np.random.default_rng(0).normal(size=(2, 400))
TIMES = np.arange(400) / 8000


@pytest.mark.parametrize("format", ["npz", "mat", "mat7", "mat73"])
def test_a_matrix_and_its_rate(make, format):
    content = getattr(make, format)(data=SAMPLES.T, Fs=8000.0, site="Harbour wall")
    recording = read_recording(content, channels=1, start_s=0.01)
    assert recording.rate_hz == 8000
    np.testing.assert_array_equal(recording.samples, SAMPLES[1:, 80:])


@pytest.mark.parametrize("format", ["npz", "mat73"])
@pytest.mark.parametrize(
    "variables",
    [
        {"x": SAMPLES, "sample_rate": 8000},
        {"x": SAMPLES, "dt": 1 / 8000},
        {"a": SAMPLES[0], "b": SAMPLES[1][:, None], "fs": 8000, "rpm": 1796},
        {"a_time": SAMPLES[0], "b_time": SAMPLES[1], "t": TIMES},
        {"x": SAMPLES, "time_ms": 1000 * TIMES},
        {"a": SAMPLES[0], "b": SAMPLES[1], "tvec": TIMES},
        {"x": np.c_[TIMES, SAMPLES.T]},
    ],
)
def test_layouts(make, format, variables):
    stored = pickle.loads(pickle.dumps(open_recording(getattr(make, format)(**variables))))
    assert stored.rate_hz == 8000
    np.testing.assert_array_equal(stored.read().samples, SAMPLES)


@pytest.mark.parametrize(
    "array", [SAMPLES, SAMPLES.T, np.asfortranarray(SAMPLES), (SAMPLES * 999).astype(">i2")]
)
def test_npy_from_disk_needs_a_rate(make, tmp_path, array):
    path = tmp_path / "samples.npy"
    path.write_bytes(make.npy(array))
    with pytest.raises(InputError, match="no sample rate"):
        read_recording(path)
    np.testing.assert_array_equal(
        read_recording(path, rate_hz=10).samples, array if len(array) == 2 else array.T
    )
    np.testing.assert_array_equal(read_matrix(path), array)


def test_a_structure_brings_its_own_rate(make):
    content = make.mat(one={"x": SAMPLES[0], "fs": 8000}, two={"x": SAMPLES[1, :99], "fs": 500})
    recording = read_recording(content, variable="two.x")
    assert recording.rate_hz == 500
    np.testing.assert_array_equal(recording.samples[0], SAMPLES[1, :99])


def test_the_user_chooses_among_unlike_variables(make):
    content = make.npz(a=SAMPLES[0], b=SAMPLES[1], replica=SAMPLES[0, :50], fs=8000)
    for variable in None, "absent":
        with pytest.raises(ChoiceError, match=r"a \(400\), b \(400\), replica \(50\)"):
            read_recording(content, variable=variable)
    np.testing.assert_array_equal(read_recording(content, variable=["b", "a"]).samples, SAMPLES[::-1])
    with pytest.raises(InputError, match="differ in length"):
        read_recording(content, variable=["a", "replica"])


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"x": SAMPLES * 1j}, "complex"),
        ({"x": np.ones((3, 4, 5))}, "shape"),
        ({"x": np.array([{}, {}]), "fs": 1}, "no array of numbers"),
        ({"x": SAMPLES, "fs": 8000, "sr": 4000}, "different sample rates"),
        ({"x": SAMPLES, "t": TIMES + (TIMES > 0.02)}, "gap .* sample 162"),
        ({"x": np.zeros((1100, 1100), "i1")}, "1,024 channels"),
    ],
)
def test_unsuitable_contents_are_named(make, variables, message):
    with pytest.raises(InputError, match=message):
        read_recording(make.npz(**variables))


def test_pickles_are_not_opened(make):
    with pytest.raises(InputError, match="pickled"):
        read_recording(make.npy(np.array([{}, {}])))


def test_hdf5_cannot_reach_other_files(make, tmp_path):
    other = tmp_path / "other.bin"
    other.write_bytes(bytes(range(100)))

    def write(buffer):
        with h5py.File(buffer, "w") as root:
            root.create_dataset("x", (100,), "u1", external=[(str(other), 0, 100)])

    with pytest.raises(InputError, match="no array of numbers"):
        read_recording(make.saved(write), rate_hz=1)


@pytest.mark.parametrize("format", ["npz", "mat7"])
def test_the_limit_applies_to_the_unpacked_size(make, monkeypatch, format):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1_000_000)
    content = getattr(make, format)(x=np.zeros(250_000))
    assert len(content) < 10_000
    with pytest.raises(InputError, match="holds 2 MB"):
        read_recording(content, rate_hz=1)
