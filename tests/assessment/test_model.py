"""Fitting and assessing: what must not matter, what is refused, accuracy and batches."""

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given
from hypothesis import strategies as st

from uwcore import InputError, Recording, assessment
from uwcore.assessment import Accuracy, Example, simulate_pass
from uwcore.assessment.holdout import folds

METHODS = list(assessment.METHODS.labels)
SLOW = simulate_pass(shaft_rpm=120, seed=301)


def resampled(recording, rate_hz):
    return Recording(soxr.resample(recording.samples[0], recording.rate_hz, rate_hz), rate_hz)


@pytest.mark.parametrize("method", METHODS)
@given(exponent=st.integers(-12, 12), offset=st.floats(-100, 100))
def test_gain_and_dc_offset_change_only_the_level(two_state_models, method, exponent, offset):
    model, clip = two_state_models[method], SLOW.samples[0, :32_000].astype(float)
    plain = model.assess(Recording(clip, 16_000))
    scaled = model.assess(Recording((clip + offset) * 10.0**exponent, 16_000))
    assert scaled.novelty == pytest.approx(plain.novelty, abs=0.01)
    assert scaled.level_change_db == pytest.approx(plain.level_change_db + 20 * exponent, abs=0.01)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rate_hz", [8_000, 22_050.5, 96_000])
def test_other_rates_are_compared_over_the_shared_band(two_state_models, method, rate_hz):
    model = two_state_models[method]
    verdict = model.assess(resampled(SLOW, rate_hz))
    assert verdict.label == "slow"
    assert verdict.top_hz == pytest.approx(3548 if rate_hz == 8_000 else 7079, abs=1)
    assert verdict.level_change_db == pytest.approx(model.assess(SLOW).level_change_db, abs=0.3)


def test_the_empty_band_of_an_upsampled_file_is_left_out(two_state_models):
    verdict = two_state_models["spectral"].assess(resampled(resampled(SLOW, 8_000), 48_000))
    assert verdict.label == "slow"
    assert 2_500 < verdict.top_hz < 4_000


def test_a_coders_faint_tones_do_not_hide_an_empty_band(two_state_models):
    samples = resampled(resampled(SLOW, 8_000), 16_000).samples[0]
    samples = samples + 0.01 * samples.std() * np.sin(2 * np.pi * 7_500 / 16_000 * np.arange(len(samples)))
    assert two_state_models["spectral"].assess(Recording(samples, 16_000)).top_hz < 4_000


def test_silence_and_dead_channels_are_passed_over(two_state_models):
    padded = np.pad(SLOW.samples[0], (48_000, 20_000))
    padded[112_000:140_000] = 0
    verdict = two_state_models["spectral"].assess(Recording([0 * padded, padded], 16_000))
    assert verdict.label == "slow"
    np.testing.assert_allclose(verdict.clip_times_s, [4, 6, 10, 12], atol=0.05)
    assert "Channel 2 of 2" in verdict.notes[0]


@pytest.mark.parametrize("method", METHODS)
def test_a_sound_like_no_condition_is_unfamiliar(two_state_models, method, rng):
    verdict = two_state_models[method].assess(Recording(rng.standard_normal(80_000), 16_000))
    assert verdict.label == "unfamiliar"


def test_any_number_of_conditions_and_findings_against_normal():
    faults = {"as built": None, "bearing": "knocks", "propeller": "blade", "pump": "line"}
    passes = {k: [simulate_pass(fault=v, severity=0.7, seed=s) for s in range(4)] for k, v in faults.items()}
    model = assessment.fit(passes, normal="as built")
    verdicts = {
        name: model.assess(simulate_pass(fault=f, severity=0.7, seed=201)) for name, f in faults.items()
    }
    assert [verdict.label for verdict in verdicts.values()] == list(faults)
    assert len(verdicts["pump"].new_lines_hz) == 1


@given(
    method=st.sampled_from(METHODS),
    rates_hz=st.lists(st.sampled_from([1_000, 1_234.5, 4_000, 11_025]), min_size=2, max_size=2),
    duration_s=st.floats(1.001, 7),
    kind=st.sampled_from(["noise", "tone", "clicks", "square"]),
)
def test_odd_signals_give_finite_verdicts(method, rates_hz, duration_s, kind):
    def make(rate_hz):
        index = np.arange(int(duration_s * rate_hz))
        noise = np.random.default_rng(0).standard_normal(len(index))
        tone = np.sin(2 * np.pi * 100 * index / rate_hz)
        kinds = {"noise": noise, "tone": tone, "clicks": index % 25 == 0, "square": np.sign(tone)}
        return Recording(kinds[kind], rate_hz)

    first, second = map(make, rates_hz)
    model = assessment.load(assessment.to_file(assessment.fit({"a": first, "b": second}, method=method)))
    verdict = model.assess(second)
    assert np.isfinite([verdict.novelty, verdict.level_change_db, assessment.survey(second).level_db]).all()
    assert "nan" not in verdict.sentence


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({}, "conditions by name"),
        ([SLOW], "conditions by name"),
        ({"normal": []}, "no recordings"),
        ({" ": [SLOW]}, "needs a name"),
        ({"normal": [np.ones(9)]}, "Pass a Recording"),
        ({"normal": Recording(np.ones(32_000), 16_000, name="flat.wav")}, "flat.wav” is silent"),
        ({"normal": Recording(SLOW.samples[:, :8_000], 16_000)}, "lasts 0.50 s"),
        ({"normal": Recording(np.pad(SLOW.samples[0, :4_000], 16_000), 16_000)}, "s of sound"),
        ({"normal": Recording(SLOW.samples, 500)}, "500 Hz"),
    ],
)
def test_unusable_training_is_refused(conditions, message):
    with pytest.raises(InputError, match=message):
        assessment.fit(conditions)


def test_bad_settings_are_refused(normal_model):
    with pytest.raises(InputError, match="share from"):
        normal_model.assess(SLOW, false_alarm=5)
    with pytest.raises(InputError, match="two or more"):
        normal_model.accuracy()
    with pytest.raises(InputError, match="no condition"):
        assessment.fit({"a": SLOW}, normal="b")
    with pytest.raises(InputError, match="no fault"):
        simulate_pass(fault="rust")


def test_long_training_is_thinned_evenly(rng):
    model = assessment.fit({"normal": Recording(rng.standard_normal(2_000_000), 1_000)})
    (clips,) = model.clips["normal"]
    assert (len(clips), clips.span_s) == (300, (0, 2_000))


def test_no_clip_is_on_both_sides_of_a_split_and_each_is_held_back_once():
    model = assessment.fit({"many": [simulate_pass(seed=seed) for seed in range(5)], "one": SLOW})
    splits = folds(list(model.clips.values()))
    assert sorted(id(c) for fold in splits for c in fold.held[0]) == sorted(map(id, model.clips["many"]))
    assert np.concatenate([fold.held[1][0].start_s for fold in splits]).tolist() == [0, 2, 4, 6, 8]
    for fold in splits:
        assert not set(fold.kept[0]) & set(fold.held[0])
        assert not set(fold.kept[1][0].start_s) & set(fold.held[1][0].start_s)
    accuracy = model.accuracy()
    assert (accuracy.split, accuracy.share, accuracy.confusion.sum()) == ("time", 1, 30)


def test_a_leaky_split_tells_apart_what_an_honest_one_cannot():
    models = [assessment.fit(Example(seed=seed).conditions(second="twin", passes=4)) for seed in range(4)]
    assert np.mean([model.accuracy().share for model in models]) < 0.6
    assert np.mean([model.accuracy(shuffled=True).share for model in models]) > 0.75


def test_the_interval_is_wilsons_over_recordings():
    accuracy = Accuracy(("a", "b"), np.array([[40, 10], [10, 40]]), 10, "recording")
    assert accuracy.interval == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_a_bad_file_does_not_stop_a_batch(normal_model, tmp_path):
    soundfile.write(tmp_path / "faulty.wav", simulate_pass(fault="line", seed=201).samples[0], 16_000)
    (tmp_path / "broken.wav").write_bytes(b"RIFF")
    sources = [tmp_path / "broken.wav", Recording(np.zeros(32_000), 16_000), tmp_path / "faulty.wav"]
    columns = assessment.assess_many(normal_model, sources).columns
    assert columns["File"] == ["broken.wav", "2", "faulty.wav"]
    assert columns["Verdict"] == ["not assessed", "not assessed", "unfamiliar"]
    assert "silent" in columns["Details"][1]


def test_few_recordings_make_no_claim_of_a_fault():
    heard = simulate_pass(fault="knocks", severity=1, seed=9)
    passes = [simulate_pass(seed=seed) for seed in range(4)]
    few, enough = (assessment.fit({"normal": passes[:count]}).assess(heard) for count in (2, 4))
    assert few.sentence.startswith(
        "Unfamiliar: unlike the 2 recordings of “normal”. It takes 4 to tell a fault"
    )
    assert enough.sentence.startswith("Unfamiliar: outside the range of “normal”.")
    assert (len(few.notes), len(enough.notes)) == (1, 0)
