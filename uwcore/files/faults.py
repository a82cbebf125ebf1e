"""Clipping and silence, found without regard to a recording's gain or offset."""

from collections.abc import Sequence

import numpy as np

_PATCH = 256  # samples
_MAX_PATCHES = 2000  # examined for clipping
_MIN_SILENCE_S = 0.1


def faults(samples: np.ndarray, rate_hz: float, names: Sequence[str], start_s: float) -> list[str]:
    """A sentence for each kind of fault in (channels, samples), naming the channels and the first time."""
    found: dict[str, list[tuple[str, float]]] = {}
    for name, channel in zip(names, samples, strict=True):
        patches = channel[: len(channel) // _PATCH * _PATCH].reshape(-1, _PATCH)
        if len(patches):
            for fault, sample in _faults(patches, rate_hz):
                found.setdefault(fault, []).append((name, start_s + sample / rate_hz))
    return [
        fault.format(channels=", ".join(name for name, _ in places), time_s=min(at for _, at in places))
        for fault, places in found.items()
    ]


def _faults(patches: np.ndarray, rate_hz: float) -> list[tuple[str, int]]:
    starts = np.arange(0, patches.size, _PATCH)  # five times as fast as a minimum along so short an axis
    lows, highs = (pick.reduceat(patches.ravel(), starts) for pick in (np.fmin, np.fmax))
    low, high = lows.min(), highs.max()
    if low == high:
        return [("Silent: {channels}. Every sample has the same value.", 0)]
    found = []
    moving = lows < highs
    if np.count_nonzero(~moving) * _PATCH >= _MIN_SILENCE_S * rate_hz:
        sentence = "Stretches of digital silence: {channels}, first at {time_s:.2f} s."
        found.append((sentence, int(np.argmin(moving)) * _PATCH))
    near = high / 100 - low / 100
    rails = [(high, moving & (highs > high - near)), (low, moving & (lows < low + near))]
    if clipped := [
        at for rail, close in rails if (at := _first_clipped(patches, close, rail, near)) is not None
    ]:
        sentence = "Clipping: {channels}, first at {time_s:.2f} s. Flattened peaks add false harmonics."
        found.append((sentence, min(clipped)))
    return found


def _first_clipped(patches: np.ndarray, close: np.ndarray, rail: float, near: float) -> int | None:
    """Clipping piles samples up on the extreme value: more lie on it than in the 1% just inside it.

    A clean tone repeats its peak too, but never three times running, nor with other samples just inside.
    """
    numbers = np.flatnonzero(close)[:_MAX_PATCHES]
    part = patches[numbers]
    on = part == rail
    piled = np.count_nonzero(on)
    inside = np.count_nonzero((part > rail - near) & (part < rail + near)) - piled
    flat_topped = (on[:, 2:] & on[:, 1:-1] & on[:, :-2]).any()
    if piled < 10 or piled <= 2 * inside or not (flat_topped or inside):
        return None
    patch, sample = divmod(int(np.argmax(on)), _PATCH)
    return int(numbers[patch]) * _PATCH + sample
