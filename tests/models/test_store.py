import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from uwcore import InputError
from uwcore.models import store
from uwcore.models.store import ModelFile, load_model

MODEL = ModelFile("test", {"w": np.arange(6.0).reshape(2, 3).T}, {"name": "船 <b>"}, "simulated")


def test_a_model_comes_back_whole(tmp_path):
    MODEL.save(tmp_path / "m.safetensors")
    again = load_model(tmp_path / "m.safetensors", "test")
    np.testing.assert_array_equal(again.arrays["w"], MODEL.arrays["w"])
    assert (again.settings, again.training_data) == (MODEL.settings, "simulated")
    assert [path.name for path in tmp_path.iterdir()] == ["m.safetensors"]


def test_another_kind_is_refused():
    with pytest.raises(InputError, match="kind 'test'"):
        load_model(MODEL.to_bytes(), "other")


def test_a_newer_format_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store, "FORMAT_VERSION", store.FORMAT_VERSION + 1)
        data = MODEL.to_bytes()
    with pytest.raises(InputError, match="newer release"):
        load_model(data)


@given(st.integers(0, len(MODEL.to_bytes()) - 1))
def test_a_cut_file_is_refused(length):
    with pytest.raises(InputError, match="damaged"):
        load_model(MODEL.to_bytes()[:length])
