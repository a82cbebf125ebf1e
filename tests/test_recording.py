import numpy as np
import pytest

from uwcore import InputError, Recording


def test_one_dimension_becomes_one_channel_of_floats():
    recording = Recording([1, 2, 3, 4], 8)
    assert (recording.samples.shape, recording.samples.dtype, recording.duration_s) == ((1, 4), float, 0.5)


@pytest.mark.parametrize(
    ("samples", "rate_hz", "message"),
    [
        ([], 8, "no values"),
        ([[0, 1], [2, np.nan]], 8, r"at index \[1, 1\]"),
        ([[0, 1], [2]], 8, "differ in length"),
        ([1j], 8, "real numbers"),
        (np.ones((2, 2, 2)), 8, "dimensions"),
        ([1], 0, "sample rate"),
        ([1], None, "sample rate"),
    ],
)
def test_unusable_input_names_its_cause(samples, rate_hz, message):
    with pytest.raises(InputError, match=message):
        Recording(samples, rate_hz)
