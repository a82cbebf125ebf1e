"""The ends of a recording, where a filter reads reference samples that were never recorded."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from uwcore.ica.signals import predictor

_MAX_ORDER = 512
_LEARNT_FROM = 2**14


def guesses(reference: np.ndarray, recorded: slice, lags: range) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each end that a filter on `lags` reads beyond: the reference as predicted there, and a typical
    error of that prediction, from a trial on the samples just inside. Both are zero elsewhere."""
    for step, end, reach in (-1, reference.shape[1] - recorded.start, lags[-1]), (1, recorded.stop, -lags[0]):
        known = reference[:, ::step][:, max(end - (recorded.stop - recorded.start), 0) : end]
        if (count := min(reach, reference.shape[1] - end, known.shape[1] // 2)) > 0:
            guess, error = np.zeros((2, *reference.shape))
            guess[:, ::step][:, end : end + count] = [continuation(each, count) for each in known]
            error[:, ::step][:, end : end + count] = [
                each[-count:] - continuation(each[:-count], count) for each in known
            ]
            yield guess, error


def continuation(samples: np.ndarray, count: int) -> np.ndarray:
    """The next `count` samples, by linear prediction: a hum goes on, and hiss dies away at once."""
    recent = samples[-_LEARNT_FROM:]
    order = min(_MAX_ORDER, len(recent) // 8, 4 * count + 32)
    weights = predictor(recent * np.hanning(len(recent)), order, hiss=1e-9, floor=1e-30)[::-1].copy()
    series = np.append(recent[-order:], np.empty(count))
    for t in range(count):
        series[order + t] = weights @ series[t : t + order]
    return series[order:]


def mute_bursts(cleaned: np.ndarray, leftover: np.ndarray) -> None:
    """Turn down what is louder than the rest of its channel, where noise like `leftover` explains it."""
    for channel, noise in zip(cleaned, leftover, strict=True):
        doubt = ndimage.maximum_filter1d(noise**2, 33)
        if doubt.any() and not doubt.all():
            power = np.convolve(channel**2, np.full(5, 0.2), "same")
            bursts = (power > power[doubt == 0].max()) & (power < 30 * doubt)
            channel[bursts] *= power[doubt == 0].mean() / power[bursts]
