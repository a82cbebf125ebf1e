import json

import numpy as np
import pytest

from uwcore import InputError, Recording, ica
from uwcore.ica import studies
from uwcore.ica.analysis import survey
from uwcore.ica.comparison import compare
from uwcore.ica.metrics import snr_db
from uwcore.ica.settings import Settings
from uwcore.models.studies import load_study


@pytest.mark.parametrize(
    ("p", "expected"),
    [
        ([[0, -3, 0], [2, 0, 0], [0, 0, 1]], 0),
        (np.ones((3, 3)), 12),
        ([[1, 0.5], [0.2, -2]], 0.5 + 0.1 + 0.2 + 0.25),
    ],
)
def test_performance_index(p, expected):
    assert ica.performance_index(p) == pytest.approx(expected)


def test_output_snr_ignores_order_sign_and_scale():
    a, b, noise = np.sin(2 * np.pi * np.outer([3, 5, 7], np.arange(1_000) / 1_000))
    np.testing.assert_allclose(
        ica.output_snr_db([-5 * (b + 0.01 * a), a + 0.1 * noise + 4], [a, b]), [20, 40]
    )


def test_dependence_sees_mixing_that_correlation_misses(rng):
    a, b = rng.laplace(size=(2, 50_000))
    assert ica.dependence(np.array([a, b])) < 0.02
    assert ica.dependence(np.array([a + b, a - b])) > 0.2
    assert ica.dependence(np.array([a, -a])) == pytest.approx(1)


@pytest.mark.parametrize("noise", ["identical", "correlated", "independent"])
def test_scenes_follow_the_protocol(noise):
    scene = ica.simulate(noise=noise, snr_db=-7, seed=3)
    np.testing.assert_allclose(snr_db(scene.mixtures, scene.mixing @ scene.sources), -7)
    assert np.linalg.cond(scene.mixing) <= 10
    expected = {"identical": 1, "correlated": 1 / 1.01, "independent": 0}[noise]
    assert np.corrcoef(scene.mixtures - scene.clean)[0, 1] == pytest.approx(
        expected, abs=0.003 if expected else 0.02
    )
    np.testing.assert_array_equal(scene.mixtures, ica.simulate(noise=noise, snr_db=-7, seed=3).mixtures)


def test_a_comparison_survives_a_diverged_baseline():
    scores = compare(ica.simulate(duration_s=1), None, Settings(step=1.5)).scores
    assert scores["lms-ica"] is None
    assert scores["joint"].pi < 0.1


def test_the_pi_study_rises_with_noise_and_matches_the_saved_ones_shape():
    study = json.loads(json.dumps(studies.identifiability(trials=4)))
    assert study.keys() == load_study("ica-identifiability").keys()
    independent = study["curves"]["independent"]["mean"]
    assert study["curves"]["none"]["mean"][0] < independent[0] < ica.FAILURE_PI < independent[-1]


def test_the_canceller_study_ranks_the_methods(monkeypatch):
    monkeypatch.setattr(studies, "TABLE_SNRS_DB", (-10,))
    rows = studies.cancellers(trials=2)["rows"]
    assert rows[0].keys() == load_study("ica-cancellers")["rows"][0].keys()
    means = {row["method"]: np.mean(row["snr_db"]) for row in rows if row["noise"] == "identical"}
    assert means["fastica"] < means["lms-ica"] < means["qrrls-ica"] < means["joint"]


def test_analysis_measures_the_noise_removed_and_keeps_the_recordings_units():
    scene = ica.simulate()
    analysis = ica.analyse(
        [Recording(scene.reference, 8_000), Recording(scene.mixtures, 8_000)], references=[0]
    )
    assert analysis.noise_removed_db == pytest.approx(10 * np.log10(11), abs=0.3)
    assert analysis.dependence_after < analysis.dependence_before / 4
    for level in analysis.sources.std(axis=1):
        assert np.isclose(np.abs(scene.mixing), level, rtol=0.1).any()
    others = survey(analysis, Settings(step=1.5))
    assert "diverged" in others["lms-ica"]
    assert others["fastica"].noise_removed_db is None


def test_files_of_unequal_rate_and_length_are_aligned_with_a_note():
    def tones(rate_hz, duration_s):
        return np.sin(2 * np.pi * np.outer([300, 710], np.arange(round(rate_hz * duration_s)) / rate_hz))

    files = [Recording([1, 0.6] @ tones(8_000, 1), 8_000), Recording([0.5, -1] @ tones(12_000, 1.5), 12_000)]
    analysis = ica.analyse(files)
    assert ica.output_snr_db(analysis.sources, tones(8_000, 1)).min() > 30
    assert "8,000 Hz" in analysis.notes[0]
    assert "cut to 1 s" in analysis.notes[1]


@pytest.mark.parametrize(("references", "message"), [([0, 1], "Every channel"), ([2], "from 0 to 1")])
def test_bad_references(references, message, rng):
    with pytest.raises(InputError, match=message):
        ica.analyse([Recording(rng.random((2, 999)), 8_000)], references=references)
