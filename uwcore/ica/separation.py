"""Separating the sources in a recording: cancel the noise if there is a reference, then unmix."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from uwcore.checks import positive, real_array
from uwcore.errors import InputError
from uwcore.ica.cancellation import cancel_noise
from uwcore.ica.channels import usable_channels
from uwcore.ica.choice import best_matrix, choose_method
from uwcore.ica.fastica import Fit
from uwcore.ica.filters import MAX_SOURCES
from uwcore.ica.methods import METHODS
from uwcore.ica.settings import FORGETTING, STEP
from uwcore.ica.signals import as_channels, chunks, covariance, transform
from uwcore.ica.time_frequency import PatchFit
from uwcore.progress import Progress, no_progress, part


@dataclass(frozen=True)
class Separation:
    """`sources` have unit variance and come strongest first. `levels` are their RMS values as heard.

    `sources = unmixing @ cleaned`, DC offsets aside; `unmixing` is None for the methods with a matrix per
    frequency. `cleaned` is the mixtures after noise cancelling, or None if there was none. `reason` says why
    the method was chosen, unless it was named. `notes` say what was left out or went wrong.
    """

    sources: np.ndarray
    levels: np.ndarray
    unmixing: np.ndarray | None
    cleaned: np.ndarray | None
    method: str
    reason: str
    converged: bool
    notes: tuple[str, ...]


def separate(
    mixtures: ArrayLike,
    *,
    rate_hz: float,
    reference: ArrayLike | None = None,
    method: str | None = None,
    sources: int | None = None,
    taps: int | None = None,
    forgetting: float = FORGETTING,
    step: float = STEP,
    noise_covariance: ArrayLike | None = None,
    progress: Progress = no_progress,
) -> Separation:
    """Recover `sources` independent signals from `mixtures` (channels, samples); by default, one per channel.

    With no `method`, the data decide. A `reference` is cancelled by the joint method. Steady sources with
    delays between the channels go to the delay fit, and others with delays or echoes to AuxIVA; the rest to
    the time-frequency method, or to FastICA if the sources differ in little but their distributions.
    `METHODS` lists the names.

    `taps`, `forgetting` and `step` are as in `cancel_noise`. `noise_covariance` is for "gaussian-moments".
    """
    x, rate_hz = as_channels(mixtures, "mixtures"), positive(rate_hz, "sample rate")
    if sources is not None and not (isinstance(sources, int | np.integer) and sources > 0):
        raise InputError(f"The number of sources must be a whole number above zero, not {sources!r}.")
    noise = _checked_covariance(noise_covariance, len(x))
    steps = METHODS["joint" if method is None else method].function
    if method is not None and steps.needs_reference and reference is None:
        raise InputError(f"{METHODS[method].label} needs a noise reference. Give one, or use another method.")

    cleaned, notes = None, []
    if reference is not None and steps.canceller:
        cancel = partial(cancel_noise, method=steps.canceller, taps=taps, forgetting=forgetting, step=step)
        cleaned, progress = cancel(x, reference, progress=part(progress, 0, 2)), part(progress, 1, 2)
    elif reference is not None and method is not None:
        notes.append(f"{METHODS[method].label} does not use the reference.")
    channels = usable_channels(x, cleaned, reference, sources)
    notes += channels.notes

    reason, filters = "", None
    if method is None:
        choice = choose_method(channels, rate_hz, part(progress, 0, 3), cancelled=cleaned is not None)
        method, reason, filters = choice.method, choice.reason, choice.filters
    fit: Fit
    if find := METHODS[method].function.filters:
        if channels.count > MAX_SOURCES:
            notes.append(f"{METHODS[method].label} separates at most {MAX_SOURCES} sources.")
        kept = channels.kept_signal()
        fit = filters = filters or find(kept, min(channels.count, MAX_SOURCES), rate_hz, part(progress, 1, 3))
        outputs = filters.apply(kept, part(progress, 2, 3))
        unmixing, levels = None, _standardise(outputs)
    else:
        (q, z), fit = channels.white, Fit(np.eye(1), True, 0.0)
        if len(z) > 1 and reason and cleaned is None:
            fit = best_matrix(z)
        elif len(z) > 1 and steps.unmix:
            fit = steps.unmix(z, None if noise is None else q @ noise @ q.T)
        if len(z) > 1 and reason and not isinstance(fit, PatchFit):
            method = "fastica" if cleaned is None else method
            reason += " The sources differ more in distribution than in spectrum, so FastICA unmixes them."
        unmixing, levels = _arrange(fit.unmixing @ q, channels.moments)
        outputs = transform(unmixing, channels.signal)
    if not fit.converged:
        notes.append(f"{METHODS[method].label} {fit.problem}")
    progress(1.0)
    return Separation(outputs, levels, unmixing, cleaned, method, reason, fit.converged, tuple(notes))


def _checked_covariance(values: ArrayLike | None, channels: int) -> np.ndarray | None:
    if values is None:
        return None
    noise = real_array(values, "noise covariance", dimensions=(2,))
    if noise.shape != (channels, channels):
        raise InputError(f"The noise covariance must be {channels} by {channels}, one row per channel.")
    return noise


def _arrange(w: np.ndarray, moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give each output unit variance. Its sign and level are those on the channel that hears it best."""
    w = w / np.sqrt(np.vecdot(w @ moments, w))[:, None]
    heard = w @ moments
    shares = heard**2 / (np.diag(moments) + np.finfo(float).tiny)
    gains = heard[np.arange(len(w)), shares.argmax(axis=1)]
    order = np.argsort(-shares.sum(axis=1))
    return (w * np.sign(gains)[:, None])[order], np.abs(gains)[order]


def _standardise(outputs: np.ndarray) -> np.ndarray:
    """Sort the outputs and give them unit variance, in place. Returns the RMS values that they had."""
    levels = np.sqrt(np.diag(covariance(outputs)))
    order = np.argsort(-levels)
    for piece in chunks(outputs.shape[1]):
        outputs[:, piece] = outputs[order, piece] / (levels[order, None] + np.finfo(float).tiny)
    return levels[order]
