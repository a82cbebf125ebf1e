"""Letting the data choose the method."""

from dataclasses import replace

import numpy as np

from uwcore.ica.fastica import Fit, expected_leakage, fastica
from uwcore.ica.stft import stft
from uwcore.ica.time_frequency import PatchFit, output_noise, time_frequency

PARTS = 8
DELAYED = 0.012
"""Above this share of out-of-phase sound, the mixing is taken to have delays."""


def has_delays(z: np.ndarray, rate_hz: float, cancelled: bool) -> tuple[bool, str]:
    """Whether white channels `z` need unmixing frequency by frequency, and a sentence that says why."""
    if rate_hz < 2_000:
        return False, "At so low a sample rate, delays between the sensors are taken to be negligible."
    if z.shape[1] < 2_500 * len(z):
        return False, "The recording is too short to learn delays and echoes from."
    overall, changing = out_of_phase(z)
    if changing is None:  # steady sources cannot be told from what cancelling has left behind
        changing = 0.0 if cancelled else overall / 4
    if min(overall, changing) > DELAYED:
        return True, "The channels differ by delays or echoes, so each frequency is unmixed on its own."
    return False, "The sources show no delays between the channels, so one matrix unmixes them."


def best_matrix(z: np.ndarray) -> Fit:
    """The time-frequency fit, unless FastICA is expected to leak far less.

    FastICA must be well ahead, since its own estimate leaves out the bias from noise. Correlation between
    the time-frequency outputs that noise does not explain counts as leakage.
    """
    fit = time_frequency(z)
    unexplained = np.abs(fit.unmixing @ fit.unmixing.T - output_noise(z, fit.unmixing))
    leakage = fit.leakage + np.sum(np.maximum(unexplained - 0.1, 0) ** 2) / 2
    if leakage < 10 / z.shape[1]:
        return fit
    rival = fastica(z)
    return rival if rival.converged and 5 * expected_leakage(rival.unmixing @ z) < leakage else fit


def least_noise(z: np.ndarray) -> Fit:
    """`best_matrix`, adjusted to give the best output SNR rather than the least cross-talk.

    Undoing A exactly amplifies the noise, which is then correlated between the outputs. Each output can
    cancel some of its noise with the others, at the price of a little cross-talk.
    """
    fit = best_matrix(z)
    if not isinstance(fit, PatchFit):
        return fit
    w, moments = fit.unmixing, output_noise(z, fit.unmixing)
    # Where the outputs are almost the same noise, only the measured covariance is exact enough.
    if np.linalg.eigvalsh(moments)[0] < 0.3:
        moments = w @ w.T
    return replace(fit, unmixing=np.linalg.pinv(moments) @ w)


def out_of_phase(z: np.ndarray) -> tuple[float, float | None]:
    """The share of the channels' cross-spectra that is out of phase: of all sound, and of what comes and goes.

    A matrix cannot shift phases, so under instantaneous mixing the cross-spectra are real, but for chance.
    Chance does not repeat, so only products between different parts of the recording are counted. The second
    share is blind to steady noise, which may well have taken another path. It is None if all is steady.
    """
    spectra = np.ascontiguousarray(stft(z, 256).transpose(2, 0, 1)[1:-1])
    power = np.vecdot(spectra, spectra, axis=1).real
    level = power.mean(axis=1, keepdims=True) + 1e-6 * power.mean()
    # Loud bands count for more, but not so much that one coincidence of tones decides.
    spectra /= level[:, None] ** 0.375
    # A point's loudness is read from points too far away to share its luck.
    around = sum(np.roll(power / level, shift, axis=0) for shift in (-6, -5, -4, -3, 3, 4, 5, 6))
    loudness = np.log(around + 0.1)[:, None]
    parts = [np.array_split(each, PARTS, axis=2) for each in (spectra, loudness)]
    total = np.stack([x @ x.conj().mT for x in parts[0]])
    changing = np.stack(
        [x * (w - w.mean(axis=2, keepdims=True)) @ x.conj().mT for x, w in zip(*parts, strict=True)]
    )
    overall, change = _repeated(total), _repeated(changing)
    share = _repeated(total.imag) / overall if overall > 0 else 0.0
    return share, abs(_repeated(changing.imag)) / change if change > 0.05 * abs(overall) else None


def _repeated(parts: np.ndarray) -> float:
    """The sum of the products between different parts."""
    return float(np.sum(np.abs(parts.sum(axis=0)) ** 2) - np.sum(np.abs(parts) ** 2))
