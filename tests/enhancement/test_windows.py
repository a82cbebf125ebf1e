import numpy as np
import pytest
from scipy.linalg import hankel

from uwcore import InputError
from uwcore.enhancement import METHODS, denoise_windows, median_snr_db, paper, paper_test, pooled_snr_db
from uwcore.enhancement.metrics import estimated_snr_db, hit_share, sidelobe_db


@pytest.fixture(scope="module")
def test():
    return paper_test(200, seed=5)


@pytest.mark.parametrize(
    ("method", "score", "least_db"),
    [
        ("dae", median_snr_db, 12.99),
        ("dae+cdae", median_snr_db, 18.77),
        ("cdae", median_snr_db, 9),
        ("path-fit", pooled_snr_db, 12),
        ("matched-filter", median_snr_db, 15),
        ("band-pass", pooled_snr_db, -5.5),
        ("wavelet", pooled_snr_db, -1),
        ("svd", pooled_snr_db, -2.5),
    ],
)
def test_methods_reach_their_figures(test, method, score, least_db):
    assert score(test.outputs[method], test.targets) > least_db


def test_the_arrival_net_reaches_its_figure():
    """Rare misses make most of the pooled error, so it takes thousands of windows to measure."""
    noisy, targets, _ = paper.paper_windows(4_000, rng=np.random.default_rng([5, 4_000, 1]), spacing=1_200)
    assert pooled_snr_db(denoise_windows(noisy), targets) > 24.8


def test_the_cdae_improves_on_the_dae(test):
    assert (
        median_snr_db(test.outputs["dae+cdae"], test.targets)
        > median_snr_db(test.outputs["dae"], test.targets) + 1
    )


@pytest.mark.parametrize("method", list(METHODS))
def test_a_window_depends_on_neither_its_gain_nor_its_batch(test, method):
    alone = denoise_windows(1e-4 * test.noisy[3], method=method.name)
    np.testing.assert_allclose(
        alone * (1 if method.function.network else 1e4), test.outputs[method.name][3], atol=5e-3
    )
    assert np.isfinite(denoise_windows(np.zeros((1, 1_200)), method=method.name)).all()


def test_svd_is_the_truncated_hankel_matrix(rng):
    window = (
        np.cos(0.3 * np.arange(1_200))
        + 0.5 * np.sin(0.9 * np.arange(1_200))
        + 0.3 * rng.standard_normal(1_200)
    )
    padded = np.pad(window, 63)
    left, values, right = np.linalg.svd(hankel(padded[:64], padded[63:]), full_matrices=False)
    truncated = (left * (values * (values**2 > 1.8 * np.median(values**2))) @ right)[::-1]
    literal = np.array([truncated.diagonal(offset).mean() for offset in range(1_200)])
    np.testing.assert_allclose(denoise_windows(window, method="svd"), literal, atol=1e-9)


def test_band_pass_keeps_the_band_without_delay():
    inside, outside = np.cos(np.outer([5_000, 15_000], 2 * np.pi * np.arange(1_200) / 48_000))
    np.testing.assert_allclose(
        denoise_windows(inside + outside, method="band-pass")[200:-200], inside[200:-200], atol=0.01
    )


def test_scores_match_worked_examples():
    targets = np.ones((3, 4))
    outputs = targets + np.array([[0.0], [0.1], [1.0]])
    assert median_snr_db(outputs, targets) == pytest.approx(20)
    assert pooled_snr_db(outputs, targets) == pytest.approx(10 * np.log10(3 / 1.01))
    assert hit_share(np.array([1.0, 2.3]), np.array([1.05, 2.0, 3.0, 4.0]), 0.1) == 0.25
    assert estimated_snr_db(
        np.pad(np.full((1, 480), 10.0), ((0, 0), (310, 410)), constant_values=1), paper.REPLICA
    ) == pytest.approx(20)
    assert sidelobe_db(paper.SHIFTED[[300]], paper.REPLICA) == pytest.approx(-13.3, abs=0.4)
    assert sidelobe_db(paper.SHIFTED[[300]] + 0.5 * paper.SHIFTED[[390]], paper.REPLICA) == pytest.approx(
        -6, abs=0.5
    )


def test_other_lengths_and_names_are_refused():
    with pytest.raises(InputError, match="1,200 samples"):
        denoise_windows(np.ones((2, 1_000)))
    with pytest.raises(InputError, match="no method"):
        denoise_windows(np.ones((2, 1_200)), method="magic")
