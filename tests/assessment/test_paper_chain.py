"""The paper's stages, each against an independent truth."""

import itertools

import librosa
import numpy as np
import pytest

from benchmarks.assessment.speed import obvious_loop
from uwcore import InputError, assessment
from uwcore.assessment import simulate_pass
from uwcore.assessment.cepstrum import mel_density, mel_points_hz, mfcc
from uwcore.assessment.hmm import train_codebook
from uwcore.assessment.markov import EMISSION_FLOOR, Chain, log_likelihoods, train_chain


def random_chain(rng, states, symbols):
    rows = rng.dirichlet(np.ones(states), states + 1)
    return Chain(rows[0], rows[1:], rng.dirichlet(np.ones(symbols), states))


@pytest.mark.parametrize("rate_hz", [8_000, 44_100])
def test_mfccs_are_librosas(rng, rate_hz):
    samples = np.cumsum(rng.standard_normal(rate_hz)).astype(np.float32) / 50 + rng.standard_normal(rate_hz)
    length, points = round(0.06 * rate_hz), mel_points_hz(0.45 * rate_hz)
    mel = librosa.feature.melspectrogram(
        y=samples,
        sr=rate_hz,
        n_fft=length,
        hop_length=length // 2,
        center=False,
        n_mels=len(points) - 2,
        fmax=points[-1],
    )
    expected = librosa.feature.mfcc(S=librosa.power_to_db(mel, top_db=None), n_mfcc=25)[1:].T
    np.testing.assert_allclose(mfcc(mel_density(samples, rate_hz, 0.45 * rate_hz)), expected, atol=2e-3)


@pytest.mark.parametrize("length", [1, 2, 5, 6])
def test_likelihood_is_the_sum_over_every_path(rng, length):
    chain, symbols = random_chain(rng, 3, 4), rng.integers(4, size=length)
    total = sum(
        chain.start[path[0]]
        * np.prod([chain.transitions[step] for step in itertools.pairwise(path)])
        * np.prod(chain.emissions[list(path), symbols])
        for path in itertools.product(range(3), repeat=length)
    )
    assert log_likelihoods([chain], symbols[None])[0, 0] == pytest.approx(np.log(total))


def test_long_sequences_score_as_in_hmmlearn(rng):
    chains, sequences = [random_chain(rng, 6, 32) for _ in range(2)], rng.integers(32, size=(3, 999))
    expected = [[chain.to_hmmlearn().score(row[:, None]) for chain in chains] for row in sequences]
    np.testing.assert_allclose(log_likelihoods(chains, sequences), expected)


def test_training_learns_order_and_floors_unseen_symbols():
    runs = np.repeat(np.tile([0, 1], 10), 20)
    chain = train_chain([runs], 3)
    lasting, alternating, unseen = log_likelihoods([chain], np.array([runs[:40], [0, 1] * 20, [2] * 40]))[
        :, 0
    ]
    assert lasting > alternating + 20
    assert unseen / 40 >= np.log(EMISSION_FLOOR) - 0.01
    np.testing.assert_allclose(chain.emissions.sum(axis=1), 1)


def test_codebook_finds_planted_clusters(rng):
    centres = 10 * rng.standard_normal((32, 24))
    vectors = np.repeat(centres, 20, axis=0) + rng.standard_normal((640, 24))
    symbols, distances = train_codebook(vectors).quantise(centres)
    assert len(set(symbols)) == 32
    assert distances.max() < 2


def test_the_papers_experiment_on_other_passes():
    speeds = {"cruising": 180, "slow": 120}
    model = assessment.fit({k: simulate_pass(shaft_rpm=v, seed=v) for k, v in speeds.items()}, method="hmm")
    for name, rpm in speeds.items():
        clips = [simulate_pass(shaft_rpm=rpm, duration_s=2, seed=1000 + seed) for seed in range(100)]
        assert np.mean([model.assess(clip).closest == name for clip in clips]) > 0.95


def test_decisions_are_those_of_the_obvious_loop(two_state_models):
    clips = [simulate_pass(duration_s=2, shaft_rpm=rpm, seed=rpm) for rpm in range(120, 181, 3)]
    decided = [two_state_models["hmm"].assess(clip).closest for clip in clips]
    assert decided == obvious_loop(two_state_models["hmm"], clips)
    assert set(decided) == {"normal", "slow"}


def test_ten_seconds_give_the_papers_332_frames(two_state_models):
    stages = assessment.stages(two_state_models["hmm"], simulate_pass(seed=50))
    assert stages.mfcc.shape == (332, 24)
    assert stages.codebook.shape == (32, 24)
    assert stages.chains["slow"].emissions.shape == (6, 32)
    assert stages.states["normal"].shape == stages.symbols.shape == (332,)
    with pytest.raises(InputError, match="hmm"):
        assessment.stages(two_state_models["spectral"], simulate_pass())
