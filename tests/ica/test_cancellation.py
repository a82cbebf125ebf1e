import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from uwcore import InputError, ica
from uwcore.ica import joint, path
from uwcore.ica.metrics import snr_db

NAMES = [method.name for method in ica.CANCELLERS]


def delayed(u, taps):
    """Rows u[t], u[t - 1], ... for each reference."""
    return np.hstack(
        [sliding_window_view(np.pad(each, (taps - 1, 0)), taps)[:, ::-1] for each in np.atleast_2d(u)]
    )


def weighted_least_squares_error(d, u, taps, forgetting, t):
    start = max(0, t - 30_000)
    rows, weights = delayed(u[..., : t + 1], taps)[start:], forgetting ** (np.arange(t + 1 - start)[::-1] / 2)
    h = np.linalg.lstsq(rows * weights[:, None], d[start : t + 1] * weights, rcond=1e-7)[0]
    return d[t] - rows[-1] @ h


@given(st.integers(1, 12), st.sampled_from([0.9, 0.99, 1.0]), st.integers(1, 2), st.integers(0, 99))
def test_qrrls_is_weighted_least_squares(taps, forgetting, references, seed):
    rng = np.random.default_rng(seed)
    u = rng.standard_normal((references, 200))
    x = rng.standard_normal((2, 200)) + 3 * u[0]
    cleaned = ica.cancel_noise(x, u, method="qrrls", taps=taps, forgetting=forgetting)
    for channel, t in (0, 60), (1, 199):
        expected = weighted_least_squares_error(x[channel], u, taps, forgetting, t)
        assert cleaned[channel, t] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("kind", ["leading silence", "pure tone"])
def test_qrrls_stays_exact_over_a_long_degenerate_reference(kind, rng):
    t = np.arange(1_000_000)
    u = np.sin(0.3 * t) if kind == "pure tone" else rng.standard_normal(len(t)) * (t > 900_000)
    d = 5 * np.roll(u, 2) + rng.standard_normal(len(t))
    cleaned = ica.cancel_noise(d, u, method="qrrls", forgetting=0.995)
    assert np.isfinite(cleaned).all()
    assert cleaned[-1] == pytest.approx(weighted_least_squares_error(d, u, 8, 0.995, t[-1]), abs=1e-5)


@pytest.mark.parametrize("method", ["lms", "nlms"])
def test_lms_follows_the_textbook_recursion(method, rng):
    u = rng.standard_normal(300)
    d = np.convolve(u, [1, -0.5])[:300] + 0.1 * rng.standard_normal(300)
    h, errors, power = np.zeros(4), [], 4 * u.var()
    for row, wanted in zip(delayed(u, 4), d, strict=True):
        errors.append(wanted - h @ row)
        h += 0.2 * errors[-1] * row / (power if method == "lms" else 0.99 * row @ row + 0.01 * power)
    np.testing.assert_allclose(ica.cancel_noise(d, u, method=method, taps=4, step=0.2), errors, atol=1e-10)


def test_a_diverged_lms_is_reported_where_nlms_survives():
    scene = ica.simulate()
    with pytest.raises(ica.DivergedError, match="smaller step"):
        ica.cancel_noise(scene.mixtures, scene.reference, method="lms", step=1.5)
    assert np.isfinite(ica.cancel_noise(scene.mixtures, scene.reference, method="nlms", step=1.5)).all()


@pytest.mark.parametrize("references", [1, 2])
def test_the_fast_normal_equations_equal_the_literal_ones(references, rng):
    samples, lags = 10 * path.BLOCK, range(-2, 5)
    u = rng.standard_normal((references, samples + 2 * path.MARGIN))
    y, weights = rng.standard_normal(samples), rng.random(10)
    grams, targets = path.Problem(y, u, weights).equations(lags, 4)
    rows = np.array([u[r, path.MARGIN - lag :][:samples] for lag in lags[::-1] for r in range(references)])
    for segment in range(3):
        weight = np.repeat(weights * (np.arange(10) // 4 == segment), path.BLOCK)
        np.testing.assert_allclose(grams[segment], rows * weight @ rows.T, atol=1e-6)
        np.testing.assert_allclose(targets[segment], rows * weight @ y, atol=1e-9)


@pytest.mark.parametrize("echoes", [{0: 1}, {700: 1, 703: -0.5}, {-40: 1}, {0: 1, 30: 0.4, 200: 0.1}])
def test_the_default_finds_the_paths_delay_and_length(echoes):
    scene = ica.simulate(seed=1)
    noise = sum(gain * np.roll(scene.reference, lag) for lag, gain in echoes.items())
    cleaned = ica.cancel_noise(scene.clean + 5 * noise, scene.reference)
    assert snr_db(cleaned[:, 800:-100], scene.clean[:, 800:-100]).min() > 35


def test_the_default_follows_a_drift_better_than_any_forgetting_factor():
    scene = ica.simulate("underwater", path_taps=8, drift_s=2, reference_snr_db=30)

    def quality(**options):
        return snr_db(ica.cancel_noise(scene.mixtures, scene.reference, **options), scene.clean).mean()

    assert quality() > max(quality(method="qrrls", forgetting=each) for each in (0.99, 0.997, 0.999, 1))


def test_the_default_cancels_two_noises_and_a_pure_tone(rng):
    clean = rng.laplace(size=(2, 20_000))
    u = np.stack([rng.standard_normal(20_000), np.sin(0.4 * np.arange(20_000)).round(4)])
    cleaned = ica.cancel_noise(clean + [[5, 9], [-4, 7]] @ u, u)
    assert snr_db(cleaned, clean).min() > 25


@pytest.mark.parametrize("seed", range(3))
def test_more_channels_than_sources(seed):
    scene = ica.simulate(seed=seed)
    clean = np.random.default_rng(seed).standard_normal((5, 3)) @ scene.sources
    assert snr_db(ica.cancel_noise(clean + 9 * scene.reference, scene.reference), clean).min() > 40


def test_a_loud_hum_that_was_already_running_leaves_no_click(rng):
    clean, t = rng.laplace(size=8_000), np.arange(8_000)
    cleaned = ica.cancel_noise(
        clean + 100 * np.sin(0.05 * t + 1), np.sin(0.05 * t) + 0.001 * rng.standard_normal(8_000)
    )
    assert np.abs(cleaned).max() < 1.5 * np.abs(clean).max()


@pytest.mark.parametrize("hz", [50, 997])
def test_a_hum_is_cancelled_up_to_the_ends_with_a_hissing_reference(rng, hz):
    clean, phase = ica.simulate().clean, 2 * np.pi * hz / 8_000 * np.arange(20_000)
    mixtures = clean + 5 * clean.std() * np.sin(phase + np.c_[[1, 2, 4]])
    cleaned = ica.cancel_noise(mixtures, np.sin(phase) + 0.007 * rng.standard_normal(20_000))
    assert snr_db(cleaned, clean).min() > 35


def test_a_ping_at_the_very_start_is_not_taken_for_noise(rng):
    clean, t = 0.1 * rng.standard_normal(16_000), np.arange(16_000)
    clean[10:60] += 3 * np.sin(2.0 * t[:50])
    cleaned = ica.cancel_noise(
        clean + 5 * np.sin(0.05 * t + 1), np.sin(0.05 * t) + rng.normal(0, 0.05, 16_000)
    )
    np.testing.assert_allclose(cleaned[10:60], clean[10:60], atol=0.3)


def test_noise_whose_reference_was_never_recorded_is_turned_down(rng):
    clean, noise = rng.laplace(size=8_000), rng.standard_normal(8_040)
    cleaned = ica.cancel_noise(clean + 100 * noise[:-40], noise[40:])
    assert np.abs(cleaned).max() < 1.5 * np.abs(clean).max()


def test_a_useless_reference_does_no_harm(rng):
    clean = ica.simulate().clean
    assert snr_db(ica.cancel_noise(clean, rng.standard_normal(20_000)), clean).min() > 40


def test_pieces_of_a_long_recording_join_up(monkeypatch):
    monkeypatch.setattr(joint, "PIECE", 7_000)
    scene, reports = ica.simulate(path_taps=6), []
    cleaned = ica.cancel_noise(scene.mixtures, scene.reference, progress=reports.append)
    assert np.abs(cleaned - scene.clean)[:, 10:].max() < 0.2 * scene.clean.std()
    assert reports == pytest.approx([1 / 3, 2 / 3, 1])


@pytest.mark.parametrize("method", NAMES)
def test_gain_and_offset_change_nothing(method):
    scene = ica.simulate(duration_s=1, noise="correlated")
    plain = ica.cancel_noise(scene.mixtures[0], scene.reference, method=method)
    moved = ica.cancel_noise(1e-5 * scene.mixtures[0] + 1e-3, 300 * scene.reference - 900, method=method)
    assert plain.shape == (8_000,)
    np.testing.assert_allclose(moved * 1e5, plain, atol=1e-4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"reference": np.ones(1_000)}, "silent"),
        ({"reference": np.arange(999)}, "same length"),
        ({"mixtures": np.ones((1_000, 2))}, "one per row"),
        ({"mixtures": np.full(1_000, np.nan)}, "missing"),
        ({"taps": 0}, "whole number"),
        ({"taps": 900}, "at most 500 taps"),
        ({"forgetting": 1.1}, "at most 1"),
        ({"method": "rls"}, "qrrls"),
    ],
)
def test_bad_input_names_its_cause(change, message, rng):
    with pytest.raises(InputError, match=message):
        ica.cancel_noise(**{"mixtures": rng.random((2, 1_000)), "reference": rng.random(1_000)} | change)
