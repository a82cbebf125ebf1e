import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from uwcore import InputError
from uwcore.enhancement import METHODS, compare, enhance, hfm, lfm, paper, pooled_snr_db, simulate, tone_burst
from uwcore.enhancement.metrics import hit_share

PAPERS = {"pulse": paper.PULSE, "rate_hz": 48_000}


def sweep_at(start, size=9_600):
    """The paper's pulse from its formula, starting at any fraction of a sample."""
    time_s = (np.arange(size) - start) / 48_000
    return np.cos(2 * np.pi * (2_000 + 300_000 * time_s) * time_s) * ((time_s >= 0) & (time_s < 0.01))


def test_the_default_meets_the_field_targets_and_beats_every_other_method():
    scores = compare(simulate(count=200, seed=3), pulse=paper.PULSE, method="path-fit")
    assert scores.hits["path-fit"] >= 0.98
    assert scores.snr_db["path-fit"] == max(scores.snr_db.values()) > 14
    assert (
        min(scores.snr_db[name] for name in ("dae", "cdae", "dae+cdae", "arrival-net"))
        > scores.snr_db["matched-filter"]
    )


def test_paths_are_measured_and_the_direct_one_is_not_the_strongest(rng):
    direct = 0.02 * sweep_at(3_000.4)
    samples = direct + 0.03 * sweep_at(3_060.7) - 0.01 * sweep_at(3_300.2) + 1e-3 * rng.standard_normal(9_600)
    result = enhance(samples, **PAPERS)
    (arrival,) = result.arrivals
    assert arrival.time_s * 48_000 == pytest.approx(3_000.4, abs=0.1)
    assert arrival.level_db == pytest.approx(20 * np.log10(0.02 / np.sqrt(2)), abs=0.3)
    assert arrival.snr_db == pytest.approx(10 * np.log10(0.02**2 * 240 / 2e-6), abs=1.5)
    np.testing.assert_allclose(
        [(echo.delay_s * 48_000, echo.strength) for echo in arrival.echoes],
        [(60.3, 1.5), (299.8, 0.5)],
        atol=0.15,
    )
    assert pooled_snr_db(result.signal, direct) > 22
    assert result.ranges_m(sent_s=0.0025, period_s=0.05, round_trip=True) == pytest.approx([7.5], abs=0.01)


@given(st.floats(-30, 30), st.sampled_from([-1, 1]), st.floats(-50, 50))
def test_gain_and_offset_change_only_the_level(decades, sign, offset):
    samples, gain = simulate(count=5).samples, sign * 10.0**decades
    plain, scaled = enhance(samples, **PAPERS), enhance(gain * (samples + offset), **PAPERS)
    np.testing.assert_allclose(scaled.times_s, plain.times_s, atol=1e-6)
    assert pooled_snr_db(scaled.signal / gain, plain.signal) > 40


@given(st.floats(0, 9_120), st.sampled_from([-1, 1]))
def test_a_pulse_is_found_anywhere_even_without_noise(start, sign):
    assert enhance(sign * sweep_at(start), **PAPERS).times_s * 48_000 == pytest.approx([start], abs=0.2)


def test_no_pulse_is_lost_or_doubled_where_blocks_meet(monkeypatch):
    monkeypatch.setattr("uwcore.enhancement.detection._BLOCK", 701)
    made = simulate(count=60, snr_db=0, period_s=0.04)
    np.testing.assert_allclose(enhance(made.samples, **PAPERS).times_s, made.times_s, atol=1e-4)


@pytest.mark.parametrize("method", METHODS.labels)
@pytest.mark.parametrize("noise", ["white", "rumble", "shrimp"])
def test_noise_gives_no_pulse_with_any_method(method, noise):
    result = enhance(simulate(count=20, noise=noise, silent=True).samples, method=method, **PAPERS)
    assert not result.arrivals
    assert not result.signal.any()


@pytest.mark.parametrize(
    "samples", [np.zeros(5_000), np.ones(5_000), np.eye(1, 5_000, 99)[0], np.cos(np.arange(5e4))]
)
def test_silence_a_click_and_a_hum_give_no_pulse(samples):
    assert not enhance(samples, **PAPERS).arrivals


def test_the_false_alarm_rate_is_near_the_one_set(rng):
    count = len(enhance(rng.standard_normal(60 * 48_000), false_alarms_per_hour=3_600, **PAPERS).arrivals)
    assert 15 < count <= 70


@pytest.mark.parametrize(
    ("pulse", "rate_hz", "tolerance_s"),
    [
        (lfm(20_000, 10_000, duration_s=0.02, rate_hz=44_100), 44_100, 1e-4),
        (hfm(300, 900, duration_s=0.5, rate_hz=8_000), 8_000, 1e-3),
        (lfm(60_000, 70_000, duration_s=0.005, rate_hz=192_000), 192_000, 1e-4),
        (tone_burst(3_000, duration_s=0.02, rate_hz=16_000), 16_000, 2e-3),
        (
            np.random.default_rng(0).choice([-1.0, 1.0], 127).repeat(8)
            * np.cos(np.arange(1_016) * np.pi / 2),
            48_000,
            1e-4,
        ),
    ],
)
def test_other_pulses_at_other_rates(pulse, rate_hz, tolerance_s):
    made = simulate(pulse, rate_hz=rate_hz, count=6, snr_db=-3, echoes=0)
    result = enhance(made.samples, pulse=pulse, rate_hz=rate_hz)
    np.testing.assert_allclose(result.times_s, made.times_s, atol=tolerance_s)
    assert pooled_snr_db(result.signal, made.clean) > 10


@pytest.mark.parametrize("method", ["dae+cdae", "arrival-net"])
def test_networks_take_their_pulse_at_any_rate_and_refuse_any_other(method):
    pulse = lfm(2_000, 8_000, duration_s=0.01, rate_hz=32_000)
    made = simulate(pulse, rate_hz=32_000, count=10, snr_db=-3, noise="rumble")
    assert (
        pooled_snr_db(enhance(made.samples, pulse=pulse, rate_hz=32_000, method=method).signal, made.clean)
        > 7
    )
    for other, rate_hz in (pulse[::-1], 32_000), (pulse, 36_000):
        with pytest.raises(InputError, match="not trained for this pulse"):
            enhance(made.samples, pulse=other, rate_hz=rate_hz, method=method)


@pytest.mark.parametrize(
    "pulse",
    [tone_burst(6_000, duration_s=0.1, rate_hz=48_000), lfm(2_000, 8_000, duration_s=0.2, rate_hz=48_000)],
)
def test_a_moving_source_is_found_with_its_speed(pulse):
    made = simulate(pulse, count=3, snr_db=-23, echoes=0, speed_m_s=-11)
    assert len(enhance(made.samples, pulse=pulse, rate_hz=48_000).arrivals) < 3
    result = enhance(made.samples, pulse=pulse, rate_hz=48_000, max_speed_m_s=15)
    assert [arrival.speed_m_s for arrival in result.arrivals] == pytest.approx([-11] * 3, abs=1)


@pytest.mark.parametrize("deviation", [0.001, 0.5])
def test_frequent_tone_bursts_are_found_and_a_hum_at_their_pitch_is_not(rng, deviation):
    hum, noise = np.cos(2 * np.pi * np.arange(48_000) / 8), deviation * rng.standard_normal(48_000)
    options = {"pulse": tone_burst(1_000, duration_s=0.1, rate_hz=8_000), "rate_hz": 8_000}
    bursts = enhance(hum * (np.arange(48_000) % 1_600 >= 800) + noise, **options)
    assert bursts.times_s == pytest.approx(0.1 + 0.2 * np.arange(30), abs=0.01)
    assert not enhance(hum + 0.1 * rng.standard_normal(48_000), **options).arrivals


def test_pulses_that_vary_are_not_pulled_towards_their_neighbours(rng):
    amplitudes = rng.uniform(0.4, 1, 20) * rng.choice([-1, 1, 1], 20)
    samples = np.concatenate([amplitude * sweep_at(2_000.3) for amplitude in amplitudes])
    result = enhance(samples + 0.05 * rng.standard_normal(samples.size), **PAPERS)
    assert [arrival.amplitude for arrival in result.arrivals] == pytest.approx(amplitudes, abs=0.07)


def test_a_late_echo_is_not_a_second_pulse(rng):
    samples = (
        sweep_at(1_000) + 0.4 * sweep_at(2_200) + 0.8 * sweep_at(6_000) + 0.02 * rng.standard_normal(9_600)
    )
    assert enhance(samples, **PAPERS).times_s * 48_000 == pytest.approx([1_000, 6_000], abs=0.2)
    assert len(enhance(samples, reverberation_s=0.005, **PAPERS).arrivals) == 3


def test_each_channel_is_enhanced_and_the_clearest_gives_the_arrivals():
    made = simulate(count=4, snr_db=0)
    result = enhance(np.stack([0 * made.samples, made.samples]).astype(np.float32), **PAPERS)
    assert (result.channel, result.signal.shape, result.signal.dtype) == (
        1,
        (2, made.samples.size),
        np.float32,
    )
    assert hit_share(result.times_s, made.times_s, 5e-5) == 1
    assert not result.signal[0].any()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"samples": np.ones(100)}, "fewer than the pulse"),
        ({"samples": np.ones((9_600, 2))}, "channels, samples"),
        ({"samples": np.full(999, np.nan)}, "missing"),
        ({"pulse": np.zeros(480)}, "silent"),
        ({"pulse": [1.0, -1.0]}, "samples long"),
        ({"rate_hz": 0}, "sample rate"),
        ({"method": "magic"}, "no method"),
        ({"false_alarms_per_hour": 0}, "false-alarm"),
        ({"max_speed_m_s": -1}, "speed"),
        ({"max_speed_m_s": 900}, "tenth"),
        ({"method": "arrival-net", "model": "net.safetensors"}, "not an arrival net"),
    ],
)
def test_bad_input_gets_a_plain_message(change, cause):
    with pytest.raises(InputError, match=cause):
        enhance(**{"samples": sweep_at(50), **PAPERS, **change})


def test_torch_is_not_loaded_without_a_network():
    script = (
        "import sys; from uwcore import enhancement as e; s = e.simulate();"
        "e.enhance(s.samples, pulse=s.pulse, rate_hz=s.rate_hz); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_short_ping_is_found_under_mains_hum_a_thousand_times_as_strong(rng):
    ping = tone_burst(8_000, duration_s=0.001, rate_hz=48_000)
    samples = 1_000 * np.sin(2 * np.pi * 50 / 48_000 * np.arange(48_000)) + 0.05 * rng.standard_normal(48_000)
    samples[20_000 : 20_000 + ping.size] += ping
    assert enhance(samples, pulse=ping, rate_hz=48_000).times_s == pytest.approx([20 / 48], abs=2e-4)


def test_a_ping_whose_echo_follows_at_once_is_not_taken_for_a_hum(rng):
    ping = tone_burst(6_000, duration_s=0.005, rate_hz=48_000)
    samples = 0.02 * rng.standard_normal(48_000)
    samples[20_000 : 20_000 + 2 * ping.size] += np.r_[ping, -0.8 * ping]
    assert enhance(samples, pulse=ping, rate_hz=48_000).times_s == pytest.approx([20 / 48], abs=1e-3)


@pytest.mark.parametrize("amplitude", [10, 20, 110, 150, 200, 270, 400])
def test_no_strength_of_hum_passes_for_a_tone_burst(rng, amplitude):
    samples = amplitude * np.sin(2 * np.pi * 6_020 / 48_000 * np.arange(200_000)) + rng.standard_normal(
        200_000
    )
    for duration_s in 0.005, 0.1:
        ping = tone_burst(6_000, duration_s=duration_s, rate_hz=48_000)
        assert enhance(samples, pulse=ping, rate_hz=48_000).arrivals == ()
