import numpy as np
import pytest
from scipy.signal import chirp

from uwcore import InputError, Recording
from uwcore.enhancement import hfm, lfm, paper, pulse_from, simulate, tone_burst
from uwcore.enhancement.replica import Replica

TIME_S = np.arange(480) / 48_000


@pytest.mark.parametrize(("make", "method"), [(lfm, "linear"), (hfm, "hyperbolic")])
@pytest.mark.parametrize(("start", "end"), [(2_000, 8_000), (9_000, 1_000), (3_000, 3_000)])
def test_sweeps_match_scipy(make, method, start, end):
    pulse = make(start, end, duration_s=0.01, rate_hz=48_000)
    np.testing.assert_allclose(pulse, chirp(TIME_S, start, 0.01, end, method), atol=1e-9)


@pytest.mark.parametrize(
    ("make", "start", "end", "duration_s", "cause"),
    [
        (lfm, 2_000, 30_000, 0.01, "holds only up to"),
        (lfm, -1, 3_000, 0.01, "frequency"),
        (lfm, 0, 0, 0.01, "frequency"),
        (lfm, 2_000, 8_000, 1e-5, "samples long"),
        (lfm, 2_000, 8_000, 1e9, "samples long"),
        (hfm, 0, 8_000, 0.01, "0 Hz"),
    ],
)
def test_impossible_pulses_are_refused(make, start, end, duration_s, cause):
    with pytest.raises(InputError, match=cause):
        make(start, end, duration_s=duration_s, rate_hz=48_000)


def test_silence_and_an_offset_are_taken_off_a_replica(rng):
    saved = 0.3 * np.pad(paper.PULSE, (200, 900)) + 0.1 + 1e-4 * rng.standard_normal(1_580)
    np.testing.assert_allclose(Replica.of(saved, 48_000).samples, paper.PULSE, atol=0.01)


def test_a_taper_is_not_taken_for_silence():
    assert Replica.of(paper.PULSE * np.hanning(480), 48_000).size == 480


def test_resolution_is_one_over_the_bandwidth():
    assert Replica.of(lfm(2_000, 8_000, duration_s=1, rate_hz=48_000), 48_000).cell == pytest.approx(
        8, rel=0.02
    )
    tone = Replica.of(tone_burst(5_000, duration_s=0.1, rate_hz=48_000), 48_000)
    assert tone.cell == pytest.approx(4_800 * 2 / 3, rel=0.02)


def test_a_replica_is_brought_to_the_recordings_rate():
    sent = Recording(np.pad(lfm(2_000, 8_000, duration_s=0.01, rate_hz=96_000), (0, 500)), 96_000)
    np.testing.assert_allclose(pulse_from(sent, rate_hz=48_000)[20:-20], paper.PULSE[20:-20], atol=0.02)
    with pytest.raises(InputError, match="lies above"):
        pulse_from(sent, rate_hz=4_000)


def test_the_papers_windows_have_the_stated_snr_and_targets():
    noisy, targets, starts = paper.paper_windows(300, rng=np.random.default_rng(1), spacing=1_200)
    received, _, _ = paper.paper_windows(300, snr_db=200, rng=np.random.default_rng(1), spacing=1_200)
    assert 10 * np.log10(np.sum(received**2) / np.sum((noisy - received) ** 2)) == pytest.approx(
        -7.06, abs=0.05
    )
    np.testing.assert_allclose(targets[0, starts[0] :][:480], paper.PULSE, atol=1e-6)
    assert np.mean(np.sum((received - targets) ** 2, axis=1)) / 240 == pytest.approx(0.82, abs=0.06)


def test_the_field_simulator_has_the_stated_snr():
    made = simulate(count=50, echoes=0, snr_db=-3)
    power = np.sum(made.clean**2) / (50 * 1_200)
    assert 10 * np.log10(power / np.var(made.samples - made.clean)) == pytest.approx(-3, abs=0.05)
