"""Letting the data choose the method."""

from dataclasses import replace

import numpy as np

from uwcore.ica.fastica import Fit, contrasts, expected_leakage, fastica
from uwcore.ica.stft import stft
from uwcore.ica.time_frequency import PatchFit, output_noise, time_frequency

PARTS = 8
DELAYED = 0.012
"""Above this share of out-of-phase sound, the mixing is taken to have delays."""


def choose_method(z: np.ndarray, rate_hz: float, *, cancelled: bool) -> tuple[str, str]:
    """The method for white channels `z`, and why, in plain words."""
    matrix = "joint" if cancelled else "time-frequency"
    start = "There is a reference, so its noise is cancelled." if cancelled else "There is no reference."
    if len(z) == 1:
        return matrix, f"{start} One source needs no unmixing."
    if rate_hz < 2_000:
        return matrix, f"{start} At so low a sample rate, delays between sensors are taken to be negligible."
    if z.shape[1] < 2_500 * len(z):
        return matrix, f"{start} The recording is too short to learn delays and echoes from."
    overall, changing = out_of_phase(z)
    if changing is None:  # steady sources cannot be told from what cancelling has left behind
        changing = 0.0 if cancelled else overall / 4
    if min(overall, changing) > DELAYED:
        return "auxiva", f"{start} The channels differ by delays or echoes, so each frequency is unmixed."
    return matrix, f"{start} The sources show no delays between the channels, so one matrix unmixes them."


def best_matrix(z: np.ndarray) -> Fit:
    """The time-frequency fit, unless there is good evidence that FastICA's is better.

    FastICA may be expected to leak far less; it must be well ahead, as its estimate leaves out the bias from
    noise. Or it may find outputs much further from Gaussian, as when two tones fall in one patch.
    """
    fit, rival = time_frequency(z), fastica(z)
    if not rival.converged:
        return fit
    y = rival.unmixing @ z
    leakage = expected_leakage(y)
    quietest = np.linalg.pinv(fit.unmixing).T @ z  # the same sources, with the least noise
    sharper = leakage < 0.005 and contrasts(y).sum() > 1.15 * contrasts(quietest).sum()
    return rival if sharper or 5 * leakage < fit.leakage else fit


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
    """The out-of-phase share of the cross-spectra: of all sound, and of what comes and goes.

    A matrix cannot shift phases, so under instantaneous mixing the cross-spectra are real, but for chance.
    Chance does not repeat, so only products between different parts of the recording are counted. The second
    share is blind to steady noise, which may well have taken another path. It is None if all is steady.
    """
    spectra = np.ascontiguousarray(stft(z, 256).transpose(2, 0, 1)[1:-1])
    power = np.sum(np.abs(spectra) ** 2, axis=1)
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
