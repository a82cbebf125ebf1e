import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter
from sklearn.decomposition import FastICA

from benchmarks.ica.real import beats, room_recording, sir_db
from uwcore import InputError, ica, read_recording
from uwcore.ica.simulation import add_noise, random_mixing, through_path
from uwcore.ica.sources import fan, standardise
from uwcore.ica.stft import istft, stft

NAMES = [method.name for method in ica.METHODS]


def run(scene, method=None, **options):
    return ica.separate(
        scene.mixtures, rate_hz=scene.rate_hz, reference=scene.reference, method=method, **options
    )


def mean_db(scene, method=None):
    return ica.output_snr_db(run(scene, method).sources, scene.images).mean()


def test_fastica_agrees_with_scikit_learn(rng):
    x = random_mixing(rng) @ rng.laplace(size=(3, 10_000))
    theirs = FastICA(tol=1e-8, random_state=0).fit_transform(x.T).T
    assert ica.output_snr_db(ica.separate(x, rate_hz=8_000, method="fastica").sources, theirs).min() > 50


def test_gaussian_moments_removes_the_bias_that_fastica_has(rng):
    mixing = np.array([[1, 0.8], [0.3, 1]])
    x = mixing @ standardise(rng.laplace(size=(2, 200_000))) + 0.5 * rng.standard_normal((2, 200_000))
    plain = ica.separate(x, rate_hz=8_000, method="fastica")
    corrected = ica.separate(x, rate_hz=8_000, method="gaussian-moments", noise_covariance=np.eye(2) / 4)
    assert ica.performance_index(corrected.unmixing @ mixing) < 0.1
    assert ica.performance_index(plain.unmixing @ mixing) > 0.4


def test_gaussian_moments_estimates_noise_but_does_not_mistake_white_sources_for_it(rng):
    scene = ica.simulate(noise="independent", snr_db=5)
    plain, corrected = (ica.performance_index(run(scene, m).unmixing @ scene.mixing) for m in NAMES[:2])
    assert corrected < plain / 2
    result = ica.separate(
        scene.mixing @ rng.laplace(size=(3, 20_000)), rate_hz=8_000, method="gaussian-moments"
    )
    assert ica.performance_index(result.unmixing @ scene.mixing) < 0.2


def test_identical_noise_gives_the_papers_ranking_and_more():
    scenes = [ica.simulate(seed=seed) for seed in range(3)]
    lms, qrrls, joint = (np.mean([mean_db(s, m) for s in scenes]) for m in ("lms-ica", "qrrls-ica", "joint"))
    assert 0 < lms < 20 < qrrls < 40 < joint


@pytest.mark.parametrize("snr_db", [0, -20])
def test_joint_is_no_worse_than_qrrls_in_correlated_noise(snr_db):
    scenes = [ica.simulate(noise="correlated", snr_db=snr_db, seed=seed) for seed in range(3)]
    assert np.mean([mean_db(scene, "joint") - mean_db(scene, "qrrls-ica") for scene in scenes]) > 0


@pytest.mark.parametrize("snr_db", [0, -10])
def test_time_frequency_halves_fasticas_pi_without_a_reference(snr_db):
    scenes = [ica.simulate(noise="independent", snr_db=snr_db, seed=seed) for seed in range(7)]
    fastica, ours = (
        np.median([ica.performance_index(run(scene, method).unmixing @ scene.mixing) for scene in scenes])
        for method in ("fastica", "time-frequency")
    )
    assert ours < fastica / 2


def planted(kind, rng):
    t = np.arange(20_000)
    return standardise(
        {
            "laplace": rng.laplace(size=(3, len(t))),
            "uniform": rng.random((3, len(t))),
            "coloured gaussian": np.array(
                [lfilter([1], [1, a], rng.standard_normal(len(t))) for a in (-0.9, -0.4, 0.4)]
            ),
            "waves": np.array([np.sin(0.11 * t), np.sign(np.sin(0.031 * t)), t * 0.0137 % 1]),
        }[kind]
    )


@pytest.mark.parametrize("with_reference", [False, True])
@pytest.mark.parametrize("kind", ["laplace", "uniform", "coloured gaussian", "waves"])
def test_the_default_recovers_sources_that_are_not_speech(kind, with_reference, rng):
    sources, noise = planted(kind, rng), fan(20_000, rng)
    x = add_noise(random_mixing(rng) @ sources, noise * with_reference, -10)
    result = ica.separate(x, rate_hz=8_000, reference=noise if with_reference else None)
    assert ica.output_snr_db(result.sources, sources).min() > 22


@pytest.mark.parametrize(
    ("scene", "method", "why"),
    [
        ({"example": "underwater"}, "joint", "There is a reference"),
        ({"path_taps": 8, "drift_s": 2, "reference_snr_db": 30}, "joint", "no delays"),
        ({"noise": "independent", "snr_db": 0}, "time-frequency", "no reference"),
        ({"noise": "none", "echo_s": 0.05, "duration_s": 5}, "auxiva", "delays or echoes"),
        ({"echo_s": 0.05, "duration_s": 5}, "auxiva", "There is a reference"),
        ({"example": "array"}, "delays", "its own delays"),
    ],
)
def test_the_choice_follows_the_data(scene, method, why):
    result = run(ica.simulate(**scene))
    assert result.method == method
    assert why in result.reason


def test_noise_that_took_another_path_is_not_mistaken_for_echoes(rng):
    x = add_noise(ica.simulate().clean, through_path(fan(20_000, rng), 8, None, rng), 10)
    assert ica.separate(x, rate_hz=8_000).method == "time-frequency"


@given(st.integers(1, 600), st.sampled_from([8, 64, 256]))
def test_the_short_time_transform_inverts_without_delay(samples, frame):
    x = np.random.default_rng(samples).standard_normal((2, samples))
    np.testing.assert_allclose(istft(stft(x, frame), samples), x, atol=1e-5)


def test_auxiva_unmixes_echoes_that_defeat_a_matrix():
    scene = ica.simulate(noise="none", echo_s=0.03, duration_s=10)
    result = run(scene, "auxiva")
    assert result.unmixing is None
    assert ica.output_snr_db(result.sources, scene.images).mean() > max(8, mean_db(scene, "fastica") + 8)


def test_auxivas_outputs_add_up_to_the_first_channel_across_pieces(rng):
    x = rng.laplace(size=(2, 300_000))
    result = ica.separate(x, rate_hz=8_000, method="auxiva")
    np.testing.assert_allclose(result.levels @ result.sources, x[0] - x[0].mean(), atol=1e-3)


@pytest.mark.parametrize("method", [None, *NAMES])
def test_results_are_consistent_and_ignore_gain_and_offset(method):
    scene = ica.simulate(
        "array" if method == "delays" else "voices", duration_s=1, noise="correlated", snr_db=10
    )
    result = run(scene, method)
    np.testing.assert_allclose(result.sources.std(axis=1), 1, atol=1e-4)
    if result.unmixing is not None:
        heard = scene.mixtures if result.cleaned is None else result.cleaned
        np.testing.assert_allclose(result.unmixing @ heard, result.sources, atol=0.02)
    moved = (scene.mixtures + 7) * np.array([[1e-4], [1], [50]])
    again = ica.separate(
        moved.astype(np.float32), rate_hz=8_000, reference=scene.reference / 9 + 1, method=method
    )
    assert again.sources.dtype == np.float32
    assert ica.output_snr_db(again.sources, result.sources).min() > 40


def test_fewer_sources_than_channels(rng):
    sources = ica.simulate().sources[:2]
    x = rng.standard_normal((5, 2)) @ sources + 0.01 * rng.standard_normal((5, 20_000))
    result = ica.separate(x, rate_hz=8_000, sources=2)
    assert result.unmixing.shape == (2, 5)
    assert ica.output_snr_db(result.sources, sources).min() > 30


def test_silent_duplicate_and_reference_channels_are_left_out():
    scene = ica.simulate()
    x = np.vstack([scene.mixtures, np.full(20_000, 0.1), -2 * scene.mixtures[0], scene.reference])
    result = ica.separate(x, rate_hz=8_000, reference=scene.reference)
    assert [note.split(",")[0] for note in result.notes] == [
        "Mixture 4 is silent",
        "Mixture 5 only repeats what other channels hold",
        "Mixture 6 holds nothing but the reference",
    ]
    assert not result.unmixing[:, 3:].any()
    assert ica.output_snr_db(result.sources, scene.sources).min() > 40


def test_an_unconverged_fit_says_so():
    results = [
        ica.separate(np.random.default_rng(seed).standard_normal((6, 2_000)), rate_hz=8_000, method="fastica")
        for seed in range(3)
    ]
    assert not all(result.converged for result in results)
    assert all(
        result.converged != any("did not converge" in note for note in result.notes) for result in results
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sources": 3}, "at most 2"),
        ({"sources": 0}, "whole number"),
        ({"method": "qrrls-ica"}, "needs a noise reference"),
        ({"mixtures": np.tile(np.arange(999), (2, 1))}, "repeats.*two different channels"),
        ({"mixtures": np.zeros((2, 999))}, "silent"),
        ({"mixtures": np.eye(2, 100)}, "at least 256"),
        ({"rate_hz": 0}, "sample rate"),
        ({"noise_covariance": np.eye(3)}, "2 by 2"),
    ],
)
def test_bad_input_names_its_cause(change, message, rng):
    with pytest.raises(InputError, match=message):
        ica.separate(**{"mixtures": rng.random((2, 1_000)), "rate_hz": 8_000} | change)


def test_a_real_room(recordings):
    mixtures, sources = room_recording(recordings)
    result = ica.separate(mixtures, rate_hz=16_000)
    assert result.method == "auxiva"
    assert sir_db(result.sources, sources).min() > 13


@pytest.mark.parametrize("method", [None, "fastica", "time-frequency"])
def test_the_foetal_heartbeat(recordings, method):
    ecg = read_recording(recordings / "mixtures" / "foetal_ecg.dat")
    sources = ica.separate(ecg.samples, rate_hz=ecg.rate_hz, method=method).sources
    assert {count for count, scatter in map(beats, sources) if scatter < 0.1} == {14, 22}
