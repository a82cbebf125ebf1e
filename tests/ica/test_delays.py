import numpy as np
import pytest
from scipy import signal

from uwcore import ica
from uwcore.ica.delays import by_delays
from uwcore.ica.simulation import delayed
from uwcore.progress import no_progress

DELAYS = np.array([[0, 0], [3.3, -1.7], [6.1, -4.2]])


@pytest.fixture
def sources(rng):
    """Steady Gaussian noises, which no other method can separate once they are delayed."""
    return np.array([signal.lfilter([1], [1, -pole], rng.standard_normal(40_000)) for pole in (0.7, 0.3)])


@pytest.mark.parametrize("scale", [0.1, 1, 10])
def test_planted_delays_and_gains_are_found(sources, rng, scale):
    heard = delayed(sources, scale * DELAYS) * np.array([[1, 1], [1.3, 0.8], [1, 1]])[..., None]
    found = by_delays(heard.sum(axis=1) + 0.1 * rng.standard_normal((3, 40_000)), 2, 8_000, no_progress)
    order = np.argsort(-found.wavefronts.delays[1])
    np.testing.assert_allclose(found.wavefronts.delays[:, order], scale * DELAYS, atol=0.03)
    assert np.diff(found.wavefronts.gains[1, order]) == pytest.approx(np.log(0.8 / 1.3), abs=0.05)


@pytest.mark.parametrize(("channels", "count"), [(2, None), (3, 2), (3, None)])
def test_the_default_separates_steady_sources_with_delays(sources, rng, channels, count):
    heard = delayed(sources, DELAYS[:channels])
    mixtures = heard.sum(axis=1) + 0.01 * rng.standard_normal((channels, 40_000))
    result = ica.separate(mixtures, rate_hz=8_000, sources=count)
    assert (result.method, result.converged, result.unmixing) == ("delays", True, None)
    assert ica.output_snr_db(result.sources[:2], heard[0]).min() > 14


def test_a_long_array_and_a_silent_start(sources, rng):
    heard = delayed(sources, np.outer(np.arange(16), [2, -3])) * (np.arange(40_000) > 15_000)
    noise = 0.05 * rng.standard_normal((16, 40_000)) * (heard[0, 0] != 0)
    result = ica.separate(heard.sum(axis=1) + noise, rate_hz=8_000)
    assert ica.output_snr_db(result.sources[:2], heard[0]).min() > 14


def test_an_empty_band_does_not_mislead_it(sources):
    heard = signal.resample_poly(delayed(sources, DELAYS[:2]), 6, 1, axis=2)
    result = ica.separate(heard.sum(axis=1), rate_hz=48_000)
    assert ica.output_snr_db(result.sources, heard[0]).min() > 14


@pytest.mark.parametrize("echo_s", [0, 0.05])
def test_it_says_when_delays_do_not_explain_the_channels(echo_s):
    scene = ica.simulate("underwater", noise="none", echo_s=echo_s)
    result = ica.separate(scene.mixtures, rate_hz=8_000, method="delays")
    assert not result.converged
    assert "found no delays" in result.notes[0]
