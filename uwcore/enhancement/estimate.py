"""Estimating a pulse's parameters from a box drawn around it on the spectrogram.

A curve through the spectrogram's ridge gives a first guess. It is refined by removing the guessed sweep from
the signal and summing ever longer stretches of what remains: the sums are largest when the guess is right.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy import fft, ndimage

from uwcore.checks import positive, real_array
from uwcore.enhancement.pulses import SHAPES
from uwcore.enhancement.replica import turns
from uwcore.errors import InputError

_OVERSAMPLING = 2
_FEWEST_CELLS, _MOST_CELLS = 12, 2**15
_CLEAR_SCORE = 22.0  # the best sweep through a box of pure noise scores 10 to 18


@dataclass(frozen=True)
class PulseEstimate:
    """`shape` is "lfm", "hfm" or "tone"; `time_s` is where the pulse starts in the recording."""

    shape: str
    start_hz: float
    end_hz: float
    duration_s: float
    time_s: float

    def pulse(self, rate_hz: float) -> np.ndarray:
        return SHAPES[self.shape](self.start_hz, self.end_hz, duration_s=self.duration_s, rate_hz=rate_hz)


def estimate_pulse(
    samples: ArrayLike, *, rate_hz: float, span_s: tuple[float, float], band_hz: tuple[float, float]
) -> PulseEstimate:
    """Describe the one pulse within `span_s` and `band_hz`. The box should leave a little room around it.

    Only what was received can be estimated: where the loudspeaker or the channel is weak, the sweep is cut
    short.
    """
    samples, rate_hz = real_array(samples, "recording", dimensions=(1,)), positive(rate_hz, "sample rate")
    first, last = np.clip(np.sort(real_array(span_s, "time span")) * rate_hz, 0, samples.size).astype(int)
    duration_s = (last - first) / rate_hz
    low, high = (np.clip(np.sort(real_array(band_hz, "band")), 0, rate_hz / 2) * duration_s).astype(int)
    if high - low < _FEWEST_CELLS:
        raise InputError("The box is too small to measure. Draw it a little taller or wider than the pulse.")
    if high - low > _MOST_CELLS:
        raise InputError("The box is too large for one pulse. Draw it closely around a single pulse.")
    stretch = samples[first:last].astype(np.float64)
    spectrum = fft.rfft(stretch - stretch.mean())[low:high]
    box = _Box(_flattened(spectrum / (np.abs(spectrum).max() + 1e-300)), low)

    fits = {shape: box.fit(power) for shape, power in (("lfm", 1), ("hfm", -1))}
    sums = {shape: abs(box.unswept(track).sum()) for shape, track in fits.items()}
    shape = "hfm" if sums["hfm"] > 1.03 * sums["lfm"] else "lfm"
    unswept = box.unswept(fits[shape])
    start, end = _extent(unswept)
    if end - start < 4 or _score(unswept[start:end]) < _CLEAR_SCORE:
        raise InputError("No clear sweep or tone lies in this box. Draw it closely around a single pulse.")
    share = (end - start) / unswept.size
    start_bin, end_bin = np.clip(fits[shape][[start, end - 1]], max(low, 0.5), high)
    if abs(end_bin - start_bin) * share < 1.5:
        shape, start_bin, end_bin = "tone", *[(start_bin + end_bin) / 2] * 2
    time_s = first / rate_hz + duration_s * start / unswept.size
    return PulseEstimate(
        shape, *map(float, (start_bin / duration_s, end_bin / duration_s, share * duration_s, time_s))
    )


def _flattened(spectrum: np.ndarray) -> np.ndarray:
    """The analytic signal, turned down wherever broad, steady noise such as rumble is louder than usual."""
    plain = _Box(fft.ifft(spectrum, _OVERSAMPLING * spectrum.size), 0)
    noise = ndimage.median_filter(np.median(plain.picture, axis=0), 17, mode="nearest")
    noise = np.interp(np.arange(spectrum.size) / plain.bin, np.arange(noise.size), noise)
    return fft.ifft(
        spectrum / np.maximum(noise, np.median(noise) + 1e-3 * plain.picture.max() + 1e-300),
        plain.signal.size,
    )


class _Box:
    """The box's analytic signal. Time runs from 0 to 1, and frequencies are in cycles per box, from `low`."""

    def __init__(self, signal: np.ndarray, low: int) -> None:
        self.signal, self.low = signal, low
        self.times = (np.arange(signal.size) + 0.5) / signal.size
        self.frame = int(2 * np.sqrt(signal.size))
        hop = max(self.frame // 4, 1)
        frames = sliding_window_view(signal, self.frame)[::hop] * np.hanning(self.frame)
        self.picture = np.abs(fft.fft(frames, 2 * self.frame))[:, : 2 * self.frame // _OVERSAMPLING]
        self.frame_times = (hop * np.arange(len(frames)) + self.frame / 2) / signal.size
        self.bin = signal.size / (2 * self.frame)

    def fit(self, power: int) -> np.ndarray:
        """The best frequency track along which frequency**power is linear in time."""
        times, frequencies = self._ridge(power)
        offsets = np.stack(np.meshgrid(*[np.linspace(-1, 1, 5)] * 2), axis=-1).reshape(-1, 2)
        length = self.frame // 2
        while length < 8 * self.signal.size:
            trials = frequencies + offsets * self.signal.size / length
            scores = [
                self._coherence(self._track(times, trial, power, self.times), length) for trial in trials
            ]
            frequencies, length = trials[np.argmax(scores)], int(1.6 * length) + 1
        return self._track(times, frequencies, power, self.times)

    def unswept(self, track: np.ndarray) -> np.ndarray:
        cycles = track - self.low
        return self.signal * turns(-(np.cumsum(cycles) - cycles / 2) / track.size)

    def _coherence(self, track: np.ndarray, length: int) -> float:
        return float(
            np.sum(np.abs(np.add.reduceat(self.unswept(track), np.arange(0, track.size, length))) ** 2)
        )

    def _track(self, times: np.ndarray, frequencies: np.ndarray, power: int, at: np.ndarray) -> np.ndarray:
        """The curve through two points."""
        first, second = np.maximum(frequencies, 0.1) ** power
        line = first + (second - first) * (at - times[0]) / (times[1] - times[0])
        return line if power == 1 else 1 / np.maximum(line, 1e-9)

    def _ridge(self, power: int) -> tuple[np.ndarray, np.ndarray]:
        """Two points, one near either end of the pulse, on the curve that collects most of the picture."""
        picture = np.maximum(self.picture - np.median(self.picture, axis=1, keepdims=True), 0) ** 0.7
        rows = np.arange(len(picture))
        chosen = [
            part[np.argmax(picture[part].max(axis=1))] for part in np.array_split(rows, min(rows.size, 32))
        ]
        peaks = self.low + self.bin * np.argmax(picture, axis=1)

        def along(pair: list[int]) -> np.ndarray:
            track = self._track(self.frame_times[pair], peaks[pair], power, self.frame_times)
            columns = np.rint((track - self.low) / self.bin)
            inside = (columns >= 0) & (columns < picture.shape[1])
            return inside * picture[rows, np.where(inside, columns, 0).astype(int)]

        pair = max(map(list, combinations(chosen, 2)), key=lambda pair: along(pair).sum())
        weights = np.cumsum(along(pair) ** 2 + 1e-30)
        times = np.interp([0.15, 0.85], weights / weights[-1], self.frame_times) + np.array([-0.01, 0.01])
        return times, self._track(self.frame_times[pair], peaks[pair], power, times)


def _extent(unswept: np.ndarray) -> tuple[int, int]:
    """The stretch in which the signal, taken in phase with its surroundings, stays well above zero."""
    width = max(unswept.size // 12, 8)
    smooth = ndimage.uniform_filter1d(unswept, width, mode="constant")
    others = smooth - _OVERSAMPLING * unswept / width  # or noise would be in phase with itself
    size = np.abs(smooth)
    noise = np.sqrt(np.mean(np.abs(unswept - smooth) ** 2) * _OVERSAMPLING / width)
    typical = np.median(size[size >= 0.4 * size.max()])
    floor = max(0.25 * typical, min(noise, 0.5 * typical))
    total = np.append(0, np.cumsum((unswept * np.sign(others).conj()).real - floor))
    end = int(np.argmax(total - np.minimum.accumulate(total)))
    return int(np.argmin(total[: end + 1])), end


def _score(unswept: np.ndarray) -> float:
    """Minus the log of the chance that noise would be as steady."""
    steady = abs(unswept.mean()) ** 2 / (np.mean(np.abs(unswept) ** 2) + 1e-300)
    return float(-unswept.size / _OVERSAMPLING * np.log1p(-min(steady, 0.999)))
