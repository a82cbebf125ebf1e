"""Levels against signals of known level, and rhythms against planted ones."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from uwcore import InputError, Recording
from uwcore.assessment import Calibration, simulate_pass, survey
from uwcore.assessment.simulator import ship_blades
from uwcore.assessment.spectra import band_sums, decidecade_edges

RATE_HZ = 16_000
TIME_S = np.arange(10 * RATE_HZ) / RATE_HZ


def test_a_sine_reads_its_level_in_its_own_band(rng):
    samples = 0.1 * np.sin(2 * np.pi * 1000.3 * TIME_S) + 1e-4 * rng.standard_normal(len(TIME_S)) + 0.5
    found = survey(Recording(samples, RATE_HZ))
    assert (found.unit, found.level_db) == ("dBFS", pytest.approx(-23.01, abs=0.02))
    assert found.band_centres_hz[found.band_levels_db.argmax()] == pytest.approx(1000)
    assert found.band_levels_db.max() == pytest.approx(-23.01, abs=0.02)
    assert found.lines_hz[0] == pytest.approx(1000.3, abs=0.05)


def test_calibration_gives_micropascals():
    # 1 Pa RMS is 120 dB re 1 µPa. At -170 dB re 1 V/µPa and 20 dB of gain it makes 31.6 mV.
    volts = 0.0316228 * np.sqrt(2) * np.sin(2 * np.pi * 250 * TIME_S)
    found = survey(Recording(volts / 2.5, RATE_HZ), calibration=Calibration(-170, 20, 2.5))
    assert (found.unit, found.level_db) == ("dB re 1 µPa", pytest.approx(120, abs=0.02))
    with pytest.raises(InputError):
        Calibration(-170, full_scale_v=0)


def test_white_noise_reads_its_density_and_bandwidths(rng):
    samples = 0.01 * rng.standard_normal(len(TIME_S))
    found, density_db = survey(Recording(samples, RATE_HZ)), -40 - 10 * np.log10(RATE_HZ / 2)
    welch_db = 10 * np.log10(signal.welch(samples, RATE_HZ, nperseg=RATE_HZ, noverlap=3 * RATE_HZ // 4)[1])
    np.testing.assert_allclose(found.spectrum_db[2:-1], welch_db[2:-1], atol=0.01)
    wide = found.band_centres_hz > 700
    widths_hz = found.band_centres_hz[wide] * (10**0.05 - 10**-0.05)
    np.testing.assert_allclose(found.band_levels_db[wide], density_db + 10 * np.log10(widths_hz), atol=0.5)
    assert (found.lines_hz, found.demon.blade_hz) == ((), None)


def test_decidecade_centres_are_the_standard_ones():
    edges = decidecade_edges(880, 1800)
    np.testing.assert_allclose(np.sqrt(edges[1:] * edges[:-1]), [1000, 1258.93, 1584.89], rtol=1e-5)


@given(st.lists(st.floats(0, 48), min_size=2, max_size=8))
def test_band_sums_of_a_flat_spectrum_are_the_widths(edges):
    edges = np.sort(edges)
    np.testing.assert_allclose(band_sums(np.ones(50), edges), np.diff(edges), atol=1e-9)


def test_lofar_flattens_the_background_and_times_a_line(rng):
    noise = signal.lfilter([1], [1, -0.98], rng.standard_normal(len(TIME_S)))
    found = survey(Recording(noise + 2 * np.sin(2 * np.pi * 440 * TIME_S) * (TIME_S > 6), RATE_HZ))
    assert abs(np.median(found.lofar_db[:, 50:200]) - np.median(found.lofar_db[:, 1500:])) < 0.5
    assert found.lofar_db[found.lofar_times_s > 7.5, 440].min() > 15
    assert found.lofar_db[found.lofar_times_s < 4, 440].max() < 8


def test_demon_reads_planted_rates_and_depth(rng):
    beat = 1 + 0.2 * np.sin(2 * np.pi * 11.5 * TIME_S) + 0.06 * np.sin(2 * np.pi * 2.3 * TIME_S)
    demon = survey(Recording(beat * rng.standard_normal(len(TIME_S)), RATE_HZ)).demon
    assert (demon.shaft_hz, demon.blade_hz, demon.blades) == pytest.approx((2.3, 11.5, 5), abs=0.02)
    assert demon.depth.max() == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("ship", [0, 1])
@pytest.mark.parametrize("fault", [None, "blade", "knocks"])
def test_demon_reads_the_simulated_propeller(ship, fault):
    demon = survey(simulate_pass(ship=ship, shaft_rpm=200, fault=fault, severity=0.8, variation=0)).demon
    assert (60 * demon.shaft_hz, demon.blades) == pytest.approx((200, ship_blades(ship)), abs=0.5)
