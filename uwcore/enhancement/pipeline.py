"""From a whole recording to its arrivals and its enhanced signal: detect, fit paths, redraw or filter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from uwcore.checks import positive, real_array
from uwcore.enhancement import arrival_net, paper
from uwcore.enhancement.detection import Detections, detect
from uwcore.enhancement.doppler import moving, speeds_to_search
from uwcore.enhancement.methods import DEFAULT, METHODS, Clean, Locate
from uwcore.enhancement.path_fit import Paths, fit_paths
from uwcore.enhancement.replica import Replica, add_at, excerpt
from uwcore.enhancement.result import Arrival, Echo, Enhancement
from uwcore.errors import InputError
from uwcore.models.store import ModelFile, shipped
from uwcore.progress import Progress, no_progress, part

_RESPONSE_POINTS = 400
_WINDOW_SAMPLES_AT_ONCE = 2**18


@dataclass(frozen=True)
class Search:
    """The settings of a search, with their defaults. `enhance` explains them."""

    false_alarms_per_hour: float = 1.0
    max_speed_m_s: float = 0.0
    sound_speed_m_s: float = 1_500.0
    reverberation_s: float = 0.05


def enhance(
    samples: ArrayLike,
    *,
    pulse: ArrayLike,
    rate_hz: float,
    method: str = DEFAULT,
    false_alarms_per_hour: float = Search.false_alarms_per_hour,
    max_speed_m_s: float = Search.max_speed_m_s,
    sound_speed_m_s: float = Search.sound_speed_m_s,
    reverberation_s: float = Search.reverberation_s,
    model: ModelFile | None = None,
    progress: Progress = no_progress,
) -> Enhancement:
    """Find every copy of `pulse` in a recording, and return the direct pulses without echoes or noise.

    `pulse` is the sent waveform at `rate_hz`: from `lfm`, `hfm` or `tone_burst`, or read from a file; silence
    around it is ignored. Where there is no pulse, every method returns silence and no arrivals.

    `max_speed_m_s` searches for a source that moves up to that fast. `reverberation_s` is the time in which
    echoes fade to about a third: raise it if late echoes are listed as pulses. `model` is an arrival net from
    `train_network`. A network is refused for any pulse but the one that it was trained for.
    """
    search = Search(false_alarms_per_hour, max_speed_m_s, sound_speed_m_s, reverberation_s)
    return enhance_each(samples, [method], Replica.of(pulse, rate_hz), search, model, progress)[method]


def enhance_each(
    samples: ArrayLike,
    methods: Sequence[str],
    replica: Replica,
    search: Search,
    model: ModelFile | None,
    progress: Progress,
) -> dict[str, Enhancement]:
    """`enhance` with several methods, for the cost of one search."""
    recording = real_array(samples, "recording")
    channels = np.atleast_2d(recording)
    if channels.shape[1] < 0.9 * replica.size:
        raise InputError(
            f"The recording has {channels.shape[1]:,} samples in each channel, fewer than the pulse's "
            f"{replica.size:,}. Check the pulse's duration, and that the samples are (channels, samples)."
        )
    locators = {name: _locator(name, replica, model) for name in methods}
    speeds = speeds_to_search(replica, search.max_speed_m_s, positive(search.sound_speed_m_s, "sound speed"))
    reverberation = positive(search.reverberation_s, "reverberation time") * replica.rate_hz
    groups_in = partial(
        detect,
        pulse=replica,
        stretches=1 / (1 + speeds / search.sound_speed_m_s),
        false_alarms_per_hour=positive(search.false_alarms_per_hour, "false-alarm rate"),
        reverberation=max(reverberation, 0.6 * replica.size),
    )
    reach = min(250 * replica.cell, 1.5 * replica.size)
    lags = np.linspace(-0.1 * reach, reach, _RESPONSE_POINTS)
    signals = {name: np.zeros(channels.shape, recording.dtype) for name in methods}
    found: dict[str, list[list[tuple[Arrival, np.ndarray]]]] = {
        name: [[] for _ in channels] for name in methods
    }
    for index, channel in enumerate(channels):
        for group in groups_in(channel, progress=part(progress, index, len(channels))):
            speed = float(speeds[group.replica])
            received = moving(replica, speed, search.sound_speed_m_s)
            paths = fit_paths(group.correlations, group.own)
            located = {locate: locate(group.correlations, paths) for locate in set(locators.values())}
            for name, locate in locators.items():
                delays, amplitudes = located[locate]
                clean = METHODS[name].function.clean
                _draw(
                    signals[name][index],
                    channel,
                    received,
                    group.origins + delays,
                    amplitudes * group.scale,
                    clean,
                )
                arrivals = _arrivals(group, paths, delays, amplitudes, received, speed)
                found[name][index] += zip(arrivals, _response_db(group, delays[:, None] + lags), strict=True)

    results = {}
    for name, by_channel in found.items():
        clearest = int(np.argmax([sum(arrival.snr_db for arrival, _ in pairs) for pairs in by_channel]))
        pairs = sorted(by_channel[clearest], key=lambda pair: pair[0].time_s)
        response_db = np.array([row for _, row in pairs], np.float32).reshape(-1, lags.size)
        signal = signals[name].reshape(recording.shape)
        results[name] = Enhancement(
            signal, tuple(pair[0] for pair in pairs), name, clearest, response_db, lags / replica.rate_hz
        )
    return results


def usable_methods(pulse: ArrayLike, *, rate_hz: float, model: ModelFile | None = None) -> tuple[str, ...]:
    """The methods that `enhance` accepts for this pulse."""
    replica = Replica.of(pulse, rate_hz)
    papers = paper.REPLICA.is_like(replica)
    trained = papers or _knows(model, replica)
    kinds = ((method.name, method.function) for method in METHODS)
    return tuple(name for name, kind in kinds if not kind.network or (trained if kind.trainable else papers))


def windows_at(samples: np.ndarray, replica: Replica, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A window around each pulse, in the proportions of the paper's, and the sample at which each begins."""
    firsts = np.rint(starts).astype(int) - round(paper.LEAD_PULSES * replica.size)
    return np.array(
        [excerpt(samples, first, round(paper.WINDOW_PULSES * replica.size)) for first in firsts]
    ), firsts


def cleaned_windows(
    windows: np.ndarray, replica: Replica, amplitudes: np.ndarray, clean: Clean
) -> np.ndarray:
    """Filter each window with its pulse upright and at an amplitude of 1, as the networks expect it."""
    sizes = np.copysign(np.abs(amplitudes), amplitudes.real)[:, None]
    return clean(windows / sizes, replica) * sizes


def _knows(model: ModelFile | None, replica: Replica) -> bool:
    return model is not None and arrival_net.trained_pulse(model).is_like(replica)


def _locator(name: str, replica: Replica, model: ModelFile | None) -> Locate:
    method = METHODS[name]
    if method.function.trainable and model and _knows(model, replica):
        return partial(method.function.locate, replica=replica, model=model)
    if method.function.network and not paper.REPLICA.is_like(replica):
        known = "the paper's pulse, a sweep from 2 to 8 kHz in 10 ms"
        raise InputError(
            f"The {method.label} was not trained for this pulse: it knows "
            f"{'another' if model and method.function.trainable else known}. "
            "Use the path fit, which needs no training, or train an arrival net for this pulse."
        )
    if method.function.trainable:
        return partial(method.function.locate, replica=replica, model=shipped(arrival_net.KIND))
    return method.function.locate


def _draw(
    signal: np.ndarray,
    samples: np.ndarray,
    replica: Replica,
    starts: np.ndarray,
    amplitudes: np.ndarray,
    clean: Clean | None,
) -> None:
    """Add the direct pulses to `signal`: copies of the replica, or else cleaned stretches of the samples."""
    if clean is None:
        for start, amplitude in zip(starts[:, None], amplitudes[:, None], strict=True):
            add_at(signal, *replica.delayed(start, amplitude))
        return
    lead, batch = round(paper.LEAD_PULSES * replica.size), _WINDOW_SAMPLES_AT_ONCE // replica.size + 1
    for row in range(0, starts.size, batch):
        windows, firsts = windows_at(samples, replica, starts[row : row + batch])
        cleaned = cleaned_windows(windows, replica, amplitudes[row : row + batch], clean)
        for first, window in zip(firsts, cleaned, strict=True):
            add_at(signal, first + lead, window[lead : lead + replica.size])


def _arrivals(
    group: Detections,
    paths: Paths,
    delays: np.ndarray,
    amplitudes: np.ndarray,
    replica: Replica,
    speed_m_s: float,
) -> Iterator[Arrival]:
    sizes = np.maximum(np.abs(amplitudes), 1e-30).astype(float)
    levels_db = 20 * np.log10(sizes * group.scale * np.sqrt(np.mean(replica.samples**2)))
    snrs_db = 10 * np.log10(sizes**2 / group.correlations.noise)
    gaps, strengths = paths.delays - delays[:, None], np.abs(paths.amplitudes) / sizes[:, None]
    for row, start in enumerate(group.origins + delays):
        later = sorted(zip(gaps[row].tolist(), strengths[row].tolist(), strict=True))
        echoes = tuple(
            Echo(gap / replica.rate_hz, strength)
            for gap, strength in later
            if strength and gap > 0.6 * group.correlations.cell
        )
        amplitude = complex(amplitudes[row]) * group.scale
        yield Arrival(
            float(start / replica.rate_hz),
            amplitude,
            float(levels_db[row]),
            float(snrs_db[row]),
            speed_m_s,
            echoes,
        )


def _response_db(group: Detections, at: np.ndarray) -> np.ndarray:
    envelope = np.abs(group.correlations.at(at)) + 1e-30
    return 20 * np.log10(envelope / envelope.max(axis=1, keepdims=True))
