"""Separating real recordings, where there is no truth to score against."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import soxr

from uwcore.decibels import ratio_db
from uwcore.errors import InputError
from uwcore.ica.comparison import options_for
from uwcore.ica.methods import METHODS
from uwcore.ica.metrics import dependence
from uwcore.ica.separation import separate
from uwcore.ica.settings import Settings
from uwcore.ica.signals import covariance
from uwcore.progress import Progress, no_progress
from uwcore.recording import Recording

SURVEY_SAMPLES = 2**18


@dataclass(frozen=True)
class Measures:
    """What can be measured without the truth.

    `noise_removed_db` is the mean fall in the channels' power on cancelling, or None without a canceller.
    The dependences are those of `metrics.dependence`, between the mixtures and between the sources.
    """

    converged: bool
    noise_removed_db: float | None
    dependence_before: float
    dependence_after: float


@dataclass(frozen=True)
class Analysis(Measures):
    """Every stage, in the recordings' own units. The rest is as in `Separation`."""

    rate_hz: float
    mixtures: np.ndarray
    reference: np.ndarray | None
    cleaned: np.ndarray | None
    sources: np.ndarray
    method: str
    reason: str
    notes: tuple[str, ...]


def analyse(
    recordings: Sequence[Recording],
    *,
    references: Sequence[int] = (),
    progress: Progress = no_progress,
    **options: Any,
) -> Analysis:
    """Separate one multichannel recording, or several that start at the same moment.

    Channels count from 0 through all the recordings, and those in `references` hear only the noise.
    Recordings are brought to the lowest rate and the shortest length. `options` are those of `separate`.
    """
    channels, rate_hz, notes = _join(recordings)
    if not all(isinstance(index, int | np.integer) and 0 <= index < len(channels) for index in references):
        raise InputError(f"The references must be channel numbers from 0 to {len(channels) - 1}.")
    others = [channel for index, channel in enumerate(channels) if index not in references]
    if not others:
        raise InputError("Every channel is marked as a reference. Leave at least one to be cleaned.")
    whole = len(recordings) == 1 and not len(references)
    mixtures = recordings[0].samples if whole else np.stack(others)
    reference = np.stack([channels[index] for index in references]) if len(references) else None
    result = separate(mixtures, rate_hz=rate_hz, reference=reference, progress=progress, **options)
    removed_db = None
    if result.cleaned is not None:
        before, after = (np.diag(covariance(each)) for each in (mixtures, result.cleaned))
        removed_db = float(ratio_db(before, after)[before > 0].mean())
    sources = result.sources
    sources *= result.levels[:, None]  # in place: a long recording has no room for a copy
    return Analysis(
        converged=result.converged,
        noise_removed_db=removed_db,
        dependence_before=dependence(mixtures),
        dependence_after=dependence(sources),
        rate_hz=rate_hz,
        mixtures=mixtures,
        reference=reference,
        cleaned=result.cleaned,
        sources=sources,
        method=result.method,
        reason=result.reason,
        notes=(*notes, *result.notes),
    )


def survey(
    analysis: Analysis, settings: Settings, progress: Progress = no_progress
) -> dict[str, Measures | str]:
    """Every method that can run, on the first SURVEY_SAMPLES. One that fails gives its reason instead."""
    parts = [analysis.mixtures] if analysis.reference is None else [analysis.mixtures, analysis.reference]
    start = Recording(np.vstack([each[:, :SURVEY_SAMPLES] for each in parts]), analysis.rate_hz)
    references = range(len(analysis.mixtures), start.channels)
    names = [each.name for each in METHODS if references or not each.function.needs_reference]
    results: dict[str, Measures | str] = {}
    for index, name in enumerate(names):
        progress(index / len(names))
        try:
            one = analyse(
                [start],
                references=references,
                method=name,
                sources=len(analysis.sources),
                **options_for(name, settings),
            )
            results[name] = Measures(
                one.converged, one.noise_removed_db, one.dependence_before, one.dependence_after
            )
        except InputError as error:
            results[name] = str(error)
    return results


def _join(recordings: Sequence[Recording]) -> tuple[list[np.ndarray], float, list[str]]:
    if (
        isinstance(recordings, Recording)
        or not recordings
        or not all(isinstance(r, Recording) for r in recordings)
    ):
        raise InputError("Give a list of recordings, such as [read_recording('dive.wav')].")
    rate_hz, notes = min(each.rate_hz for each in recordings), []
    channels = [
        channel if each.rate_hz == rate_hz else soxr.resample(channel - channel.mean(), each.rate_hz, rate_hz)
        for each in recordings
        for channel in each.samples
    ]
    if any(each.rate_hz != rate_hz for each in recordings):
        notes.append(
            f"The files differ in sample rate, so all were brought to {rate_hz:,g} Hz. Separating works "
            "only if they were recorded on one clock."
        )
    lengths = [len(channel) for channel in channels]
    if max(lengths) > min(lengths) + 1:
        notes.append(
            f"The files differ in length, so all were cut to {min(lengths) / rate_hz:,.4g} s. They must "
            "start at the same moment."
        )
    return [channel[: min(lengths)] for channel in channels], rate_hz, notes
