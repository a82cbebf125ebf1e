import numpy as np
import pytest

from uwcore import InputError
from uwcore.enhancement import estimate_pulse, exhibits, paper, simulate, tone_burst
from uwcore.enhancement.doppler import ambiguity
from uwcore.enhancement.pulses import SHAPES


@pytest.mark.parametrize(
    ("shape", "start", "end", "duration_s"),
    [
        ("lfm", 2_000, 8_000, 0.01),
        ("lfm", 7_000, 5_000, 0.2),
        ("hfm", 8_000, 2_000, 0.05),
        ("tone", 3_000, 3_000, 0.02),
    ],
)
def test_a_selected_pulse_is_measured(shape, start, end, duration_s):
    made = simulate(
        SHAPES[shape](start, end, duration_s=duration_s, rate_hz=48_000),
        count=1,
        snr_db=6,
        echoes=0,
        noise="rumble",
    )
    span_s = made.times_s[0] + duration_s * np.array([-0.3, 1.4])
    estimate = estimate_pulse(made.samples, rate_hz=48_000, span_s=span_s, band_hz=(1_000, 9_000))
    assert estimate.shape == shape
    assert (estimate.start_hz, estimate.end_hz, estimate.duration_s) == pytest.approx(
        (start, end, duration_s), rel=0.05
    )


@pytest.mark.parametrize(
    ("span_s", "cause"),
    [((0, 0.2), "No clear"), ((0, 1e-4), "too small"), ((20, 21), "too small"), ((0, 10), "too large")],
)
def test_a_box_without_one_pulse_is_refused(rng, span_s, cause):
    with pytest.raises(InputError, match=cause):
        estimate_pulse(rng.standard_normal(480_000), rate_hz=48_000, span_s=span_s, band_hz=(1_000, 9_000))


def test_the_spectrogram_reads_a_tones_level_and_pitch():
    picture = exhibits.spectrogram(
        0.1 * np.cos(2 * np.pi * np.arange(48_000) / 16), rate_hz=48_000, frame=256, band_hz=(0, 8_000)
    )
    assert picture.y[np.argmax(picture.values_db[:, 5])] == 3_000
    assert picture.values_db.max() == pytest.approx(-20, abs=0.1)


def test_the_fractional_fourier_search_gathers_a_sweep_at_its_own_order():
    picture = exhibits.fractional_fourier(paper.SHIFTED[310], paper.REPLICA)
    best = np.argmax(picture.values_db.max(axis=1))
    assert abs(best - picture.y.size // 2) <= 1
    assert picture.values_db[best].max() > picture.values_db[[0, -1]].max() + 8


def test_a_tones_ambiguity_is_a_sinc_in_speed():
    delays_s, speeds, level_db = ambiguity(
        tone_burst(6_000, duration_s=0.1, rate_hz=48_000), rate_hz=48_000, max_speed_m_s=2
    )
    at_zero = 10 ** (level_db[:, np.argmin(np.abs(delays_s))] / 20)
    np.testing.assert_allclose(at_zero, np.abs(np.sinc(6_000 * speeds / 1_500 * 0.1)), atol=0.02)


def test_the_detector_is_close_to_the_ideal_one():
    curve = exhibits.detection_curve(paper.PULSE, rate_hz=48_000, false_alarms_per_hour=1)
    assert (curve.measured[0], curve.measured[-1]) == (0, 1)
    assert np.abs(curve.measured - curve.theory).max() < 0.3
