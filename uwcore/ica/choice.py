"""Letting the data choose the method."""

from dataclasses import dataclass, replace

import numpy as np

from uwcore.ica.channels import Channels
from uwcore.ica.delays import FITS, Array
from uwcore.ica.fastica import Fit, contrasts, expected_leakage, fastica
from uwcore.ica.filters import MAX_SOURCES, Filters
from uwcore.ica.signals import sounding
from uwcore.ica.stft import stft
from uwcore.ica.time_frequency import PatchFit, output_noise, time_frequency
from uwcore.progress import Progress

PARTS = 8
DELAYED = 0.012
"""Above this share of out-of-phase sound, the mixing is taken to have delays."""


@dataclass(frozen=True)
class Choice:
    """`reason` is in plain words. `filters` are the method's, if finding them was part of choosing it."""

    method: str
    reason: str
    filters: Filters | None = None


def choose_method(channels: Channels, rate_hz: float, progress: Progress, *, cancelled: bool) -> Choice:
    z, matrix = channels.white[1], "joint" if cancelled else "time-frequency"
    start = "There is a reference, so its noise is cancelled." if cancelled else "There is no reference."
    if len(z) == 1:
        return Choice(matrix, f"{start} One source needs no unmixing.")
    if rate_hz < 2_000:
        return Choice(
            matrix, f"{start} At so low a sample rate, delays between sensors are taken to be negligible."
        )
    if channels.signal.shape[1] < 2_500 * min(len(z), MAX_SOURCES):
        return Choice(matrix, f"{start} The recording is too short to learn delays and echoes from.")
    if filters := _fitting_delays(channels, rate_hz, progress, cancelled=cancelled):
        return Choice(
            "delays",
            f"{start} The sources are steady, and each has its own delays between the channels.",
            filters,
        )
    overall, changing = out_of_phase(z)
    if changing is not None and min(overall, changing) > DELAYED:
        return Choice(
            "auxiva", f"{start} The channels differ by delays or echoes, so each frequency is unmixed."
        )
    if changing is None and overall > 4 * DELAYED and not cancelled:
        return Choice(
            matrix,
            f"{start} Some steady sound differs between the channels by echoes, which no method here can "
            "undo. One matrix unmixes the rest.",
        )
    return Choice(
        matrix, f"{start} The sources show no delays between the channels, so one matrix unmixes them."
    )


def _fitting_delays(
    channels: Channels, rate_hz: float, progress: Progress, *, cancelled: bool
) -> Filters | None:
    """The delay fit, if it explains far more than a matrix can and the sound is too steady for AuxIVA.

    A room's direct paths fit it fairly well too, and so can what cancelling has left behind. So it must fit
    more closely if the loudness varies, or if there was a reference.
    """
    treble = np.diff(channels.white[1])
    blocks = treble[:, : treble.shape[1] // 256 * 256].reshape(len(treble), -1, 256)
    powers = np.mean(blocks**2, axis=(0, 2))
    low, high = np.quantile(powers[sounding(powers)], [0.25, 0.75])
    if high > 4 * low:
        return None
    limit = FITS if high < 1.8 * low and not cancelled else 0.2
    array = Array(channels.kept_signal(), min(channels.count, MAX_SOURCES), rate_hz)
    if limit * array.matrix_misfit < array.chance:
        return None
    filters = array.filters(progress)
    return filters if filters.change < limit else None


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
