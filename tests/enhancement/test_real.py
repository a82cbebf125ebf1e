import numpy as np
import pytest

from benchmarks.enhancement.real import planted
from uwcore import read_recording
from uwcore.enhancement import enhance, estimate_pulse, lfm
from uwcore.enhancement.metrics import hit_share


def times_in(path, pulse, **options):
    recording = read_recording(path)
    return enhance(recording.samples, pulse=pulse, rate_hz=recording.rate_hz, **options).times_s


@pytest.mark.parametrize("method", ["path-fit", "matched-filter", "band-pass"])
def test_modem(recordings, method):
    replica = read_recording(recordings / "pulses/modem_transmitted.wav").samples[0, -24_000:]
    for pulse in replica, lfm(0, 6_000, duration_s=0.5, rate_hz=48_000):
        for number in 0, 2, 4, 6, 9:
            found = times_in(recordings / f"pulses/modem_received_{number}.wav", pulse, method=method)
            assert found == pytest.approx([0.213], abs=0.004)
        assert not times_in(recordings / "pulses/modem_noise_0.wav", pulse, method=method).size


def test_room(recordings):
    replica = read_recording(recordings / "pulses/air_transmitted.wav").samples[0]
    found = times_in(recordings / "pulses/air_52_pulses.wav", replica)
    assert found == pytest.approx(0.057 + 0.2 * np.arange(52), abs=0.001)


def test_low_frequency_sonar_with_given_and_estimated_parameters(recordings):
    (path,) = recordings.glob("pulses/*LFAsonar*")
    assert times_in(path, lfm(900, 1_000, duration_s=3.5, rate_hz=12_000)).size == 3
    estimate = estimate_pulse(
        read_recording(path).samples[0], rate_hz=12_000, span_s=(0.7, 4.5), band_hz=(850, 1_050)
    )
    assert (estimate.start_hz, estimate.end_hz) == pytest.approx((900, 1_000), abs=10)
    assert estimate.duration_s == pytest.approx(3.5, abs=0.3)
    assert times_in(path, estimate.pulse(12_000)).size == 3


def test_sonar_in_reverberation_without_a_replica(recordings):
    (path,) = recordings.glob("pulses/*HI04*")
    estimate = estimate_pulse(
        read_recording(path).samples[0], rate_hz=44_100, span_s=(0.3, 3.5), band_hz=(2_400, 3_600)
    )
    assert 1 <= times_in(path, estimate.pulse(44_100)).size <= 3


def test_real_noise_gives_no_false_alarm_and_hides_few_pulses(recordings, rng):
    false_alarms, hits = 0, []
    for path in sorted([*recordings.glob("ambient/*"), *recordings.glob("ships/*")]):
        recording = read_recording(path)
        noise, rate_hz = recording.samples[0], recording.rate_hz
        options = {"pulse": lfm(2_000, 8_000, duration_s=0.01, rate_hz=rate_hz), "rate_hz": rate_hz}
        false_alarms += len(enhance(noise, **options).arrivals)
        samples, times_s = planted(noise[: 4 * rate_hz], rate_hz, 0, rng)
        hits.append(hit_share(enhance(samples, **options).times_s, times_s, 5e-4))
    assert false_alarms == 0
    assert np.mean(hits) >= 0.95


def test_rumble_at_the_start_of_a_file_is_not_a_sweep_from_zero(recordings):
    (path,) = recordings.glob("ambient/*CI01_01*")
    assert not times_in(path, lfm(0, 6_000, duration_s=0.5, rate_hz=32_000)).size
