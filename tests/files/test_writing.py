import csv
import io

import numpy as np
import pytest
import scipy.io.wavfile

from uwcore import InputError
from uwcore.files import csv_bytes, wav_bytes


@pytest.mark.filterwarnings("ignore::scipy.io.wavfile.WavFileWarning")
def test_wav_neither_clips_nor_scales(rng):
    samples = (rng.normal(size=(2, 500)) * 30_000).astype(np.float32)
    rate_hz, written = scipy.io.wavfile.read(io.BytesIO(wav_bytes(samples, 44_100)))
    assert rate_hz == 44_100
    np.testing.assert_array_equal(written.T, samples)


def test_wav_wants_channels_first():
    with pytest.raises(InputError, match="channels, samples"):
        wav_bytes(np.zeros((5000, 2)), 8000)


def test_csv_keeps_text_as_text_and_numbers_as_numbers():
    content = csv_bytes(
        {
            "=name": ["=1+1", " @SUM(A1)", "-2+3", "\t+x", 'a;=1,"海"\n'],
            "level": np.array([-0.1, np.nan, 3], np.float32),
            "count": [np.int64(-4), None],
        }
    )
    assert content.startswith(b"\xef\xbb\xbf")
    assert list(
        csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), quoting=csv.QUOTE_NONNUMERIC)
    ) == [
        ["'=name", "level", "count"],
        ["'=1+1", -0.1, -4],
        ["' @SUM(A1)", "", ""],
        ["'-2+3", 3, ""],
        ["'\t+x", "", ""],
        ['a;\'=1,"海"\n', "", ""],
    ]
