import io

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from uwcore.figures import charts, style
from uwcore.figures.listening import playable
from uwcore.figures.view import Waveforms


@given(st.integers(1, 50_000), st.integers(0, 100))
def test_a_reduced_line_keeps_its_peaks_in_their_places(length, seed):
    samples = np.random.default_rng(seed).normal(size=length).astype(np.float32)
    trace = charts.waveform(samples, 1, name="x", colour=style.INPUT)
    assert len(trace["x"]) <= charts.MAX_LINE_POINTS
    assert (trace["y"].min(), trace["y"].max()) == (samples.min(), samples.max())
    np.testing.assert_array_equal(trace["y"], samples[trace["x"].astype(int)])


def test_a_reduced_map_keeps_a_single_bright_cell():
    z = np.zeros((1_000, 5_000))
    z[777, 4_321] = 1
    trace = charts.heatmap(z, x=np.arange(5_000), y=np.arange(1_000), unit="dB")
    row, column = np.unravel_index(trace["z"].argmax(), trace["z"].shape)
    assert np.all(np.less_equal(trace["z"].shape, charts.MAX_CELLS))
    assert (trace["y"][row], trace["x"][column]) == pytest.approx((777, 4_321), abs=5)


def test_zooming_reveals_every_sample(rng):
    samples = rng.normal(size=1_000_000).astype(np.float32)
    block = Waveforms("Signal", {"x": samples}, 1_000, "", start_s=10)
    trace = block.figure((510, 511)).data[0]
    np.testing.assert_array_equal(trace.y, samples[500_000:501_001])
    assert trace.x[0] == 510


@pytest.mark.parametrize("rate_hz", [500, 16_000, 192_000])
def test_clips_are_played_at_one_gain_and_a_rate_that_browsers_accept(rate_hz):
    tone = 50 * np.sin(2 * np.pi * 100 * np.arange(2 * rate_hz) / rate_hz)
    files, caption = playable({"loud": tone, "quiet": tone / 10}, rate_hz, limit_s=1)
    (loud, played_hz), (quiet, _) = (soundfile.read(io.BytesIO(file)) for file in files.values())
    assert 3_000 <= played_hz == len(loud)
    assert np.abs(loud).max() < 1
    assert loud.std() / quiet.std() == pytest.approx(10, rel=0.01)
    assert "first 1 s" in caption
