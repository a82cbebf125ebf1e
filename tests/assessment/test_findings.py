"""What the spectral method says has changed, against what was changed."""

import numpy as np
import pytest
from scipy import signal

from benchmarks.assessment.common import divide
from benchmarks.assessment.real import plant
from uwcore import Recording, assessment, read_recording
from uwcore.assessment import FAULTS, simulate_pass
from uwcore.assessment.simulator import fault_line_hz


def test_healthy_passes_are_familiar_at_about_the_stated_rate(normal_model):
    passes = [simulate_pass(seed=seed) for seed in range(100, 140)]
    strict, loose = ([normal_model.assess(each, false_alarm=rate) for each in passes] for rate in (0.01, 0.3))
    assert sum(not v.familiar for v in strict) <= 2 < sum(not v.familiar for v in loose) <= 18
    assert np.median([len(v.new_lines_hz) for v in strict]) == 0


@pytest.mark.parametrize(
    ("fault", "kind"), [*zip(FAULTS, ["line", "louder", "knocks", "modulation", "background"], strict=True)]
)
def test_each_fault_is_unfamiliar_and_named_first(normal_model, fault, kind):
    verdict = normal_model.assess(simulate_pass(fault=fault, severity=0.7, seed=201))
    assert not verdict.familiar
    assert verdict.findings[0].kind == kind
    assert verdict.findings[0].text in verdict.sentence


def test_a_line_is_named_with_its_frequency_and_time(normal_model):
    healthy = simulate_pass(duration_s=40, seed=201)
    time_s = np.arange(healthy.samples.shape[1]) / healthy.rate_hz
    tone = (plant(healthy, 777.4, 15).samples - healthy.samples) * ((time_s > 20) & (time_s < 30))
    verdict = normal_model.assess(Recording(healthy.samples + tone, healthy.rate_hz), start_s=100)
    assert verdict.new_lines_hz[0] == pytest.approx(777.4, abs=0.3)
    assert verdict.findings[0].spans_s == ((120, 130),)
    assert verdict.stretch_novelty.argmax() == 2


def test_the_simulators_line_has_its_stated_level():
    healthy, faulty = (simulate_pass(fault=fault, variation=0, duration_s=30) for fault in (None, "line"))
    planted = plant(healthy, fault_line_hz(0), 12)
    ratio = np.std(faulty.samples - healthy.samples) / np.std(planted.samples - healthy.samples)
    assert 20 * np.log10(ratio) == pytest.approx(0, abs=1)


def test_a_band_that_rose_is_named_with_its_rise(normal_model):
    samples = simulate_pass(seed=201).samples[0]
    spectrum, hz = np.fft.rfft(samples), np.fft.rfftfreq(len(samples), 1 / 16_000)
    spectrum[(hz > 1413) & (hz < 2818)] *= 10 ** (9 / 20)
    verdict = normal_model.assess(Recording(np.fft.irfft(spectrum), 16_000))
    band = next(finding for finding in verdict.findings if finding.kind == "band")
    assert not verdict.familiar
    assert "1.4 kHz to 2.8 kHz up" in band.text
    assert band.size == pytest.approx(9, abs=1.5)


def test_an_octave_that_rose_in_real_ships_is_named_from_one_recording(recordings):
    named = []
    for path in sorted(recordings.glob("ships/[PT]*")):
        first, second = divide(read_recording(path))
        spectrum, hz = (
            np.fft.rfft(second.samples[0]),
            np.fft.rfftfreq(second.samples.size, 1 / second.rate_hz),
        )
        louder = np.fft.irfft(spectrum * np.where((hz > 3_000) & (hz < 6_000), 10**0.5, 1))
        verdict = assessment.fit({"normal": first}).assess(Recording(louder, second.rate_hz))
        named.append(not verdict.familiar and 3_000 < (verdict.findings[0].frequency_hz or 0) < 6_000)
    assert np.mean(named) > 0.8


def test_another_speed_is_named_first(normal_model):
    finding = normal_model.assess(simulate_pass(shaft_rpm=198, variation=0, seed=201)).findings[0]
    assert (finding.kind, finding.size) == ("speed", pytest.approx(10, abs=1.5))
    assert "198 rpm" in finding.text


def test_a_harmonic_that_overtakes_the_blade_rate_is_no_change_of_speed(rng):
    def propeller(blade_depth, harmonic_depth):
        turns = 2 * np.pi * 1.5 * np.arange(160_000) / 16_000
        depths = {1: 0.07, 2: 0.07, 3: 0.05, 4: blade_depth, 8: harmonic_depth}
        swell = 1 + sum(depth * np.cos(order * turns) for order, depth in depths.items())
        return Recording(swell * rng.standard_normal(160_000), 16_000)

    usual, heard = propeller(0.25, 0.2), propeller(0.2, 0.25)
    for normal, later in (usual, heard), (heard, usual):
        assert assessment.fit({"normal": normal}).assess(later).checks["Speed"] < 1


def test_a_machine_without_a_propeller_shows_its_speed_by_its_lines(rng):
    def machine(speed):
        time_s = np.arange(80_000) / 8_000
        tones = sum(np.sin(2 * np.pi * speed * hz * time_s) for hz in (67, 134, 201, 603))
        return Recording(0.3 * tones + signal.lfilter([1], [1, -0.5], rng.standard_normal(80_000)), 8_000)

    verdict = assessment.fit({"normal": [machine(1) for _ in range(5)]}).assess(machine(0.97))
    assert (verdict.findings[0].kind, verdict.findings[0].size) == ("speed", pytest.approx(-3, abs=0.1))
    assert verdict.new_lines_hz == ()


@pytest.mark.parametrize("method", assessment.METHODS.labels)
def test_level_is_reported_and_counts_only_with_the_same_setup(two_state_models, method):
    model = two_state_models[method]
    usual, loud = (simulate_pass(seed=201, variation=0.5, gain_db=gain_db) for gain_db in (0, 15))
    verdict = model.assess(loud)
    assert verdict.familiar
    assert verdict.level_change_db - model.assess(usual).level_change_db == pytest.approx(15, abs=0.01)
    assert model.assess(usual, same_setup=True).familiar
    judged = model.assess(loud, same_setup=True)
    assert not judged.familiar
    assert "level" in [finding.kind for finding in judged.findings]


def test_a_line_planted_in_a_real_ship_is_named(recordings):
    first, second = divide(read_recording(recordings / "ships" / "Tanker_47.wav"))
    model = assessment.fit({"normal": [first]})
    assert model.assess(second).familiar
    assert model.assess(plant(second, 1234.5, 12)).new_lines_hz[0] == pytest.approx(1234.5, abs=2)


def test_a_real_fan_fault_is_found_from_normal_recordings(recordings):
    *normal, held = [read_recording(path) for path in sorted((recordings / "fan").glob("normal*"))]
    model = assessment.fit({"normal": normal})
    assert model.assess(held).familiar
    assert not model.assess(read_recording(recordings / "fan" / "abnormal_00000003.flac")).familiar


def test_a_louder_line_is_noticed_among_tones_that_come_and_go():
    def among_strangers(seed, fault=None):
        heard = simulate_pass(fault=fault, severity=0.7, seed=seed)
        for hz in np.random.default_rng(seed).uniform(400, 3000, seed % 3):
            heard = plant(heard, hz, 30)
        return heard

    model = assessment.fit({"normal": [among_strangers(seed) for seed in range(6)]})
    assert model.assess(among_strangers(200)).familiar
    verdict = model.assess(among_strangers(200, "imbalance"))
    assert not verdict.familiar
    assert (verdict.findings[0].kind, verdict.findings[0].size) == ("louder", pytest.approx(14, abs=5))
    assert sum(abs(hz - verdict.findings[0].frequency_hz) < 2 for hz in verdict.new_lines_hz) == 1
