"""Finding the pulses in a recording, block by block, at a stated false-alarm rate.

A peak of the whitened matched filter is a pulse if it stands out both from the block's noise and from the
energy in its own stretch of the recording. The first test sets the false-alarm rate in steady noise; the
second rejects snaps, knocks and bursts, which are loud but do not have the pulse's shape.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import fft, ndimage

from uwcore.enhancement.baseband import Baseband, Whitened, whiten
from uwcore.enhancement.correlation import POINTS_PER_CELL, Correlations
from uwcore.enhancement.replica import Replica, excerpt, turns
from uwcore.progress import Progress

_BLOCK = 2**16  # baseband samples
_LONGEST_BLOCK = 2**21  # samples, unless the pulse needs more
_OVERSAMPLING = 2
_CLOSEST_PULSES = 0.8  # pulse lengths
_STRONGEST_LATE_ECHO = 0.92
_STRONGEST_ECHO_IN_TRAIN = 0.7  # where a third peak keeps the same beat
_CELLS_BEFORE, _CELLS_AFTER = 60, 300
_MOST_ROWS = 128
_EITHER_SIDE = np.outer([-1, 1], np.arange(1, 8, 0.3))  # pulse lengths
# Whitening the replica fully is ideal for a flat channel, but stakes everything on the quietest frequencies,
# which a real loudspeaker or path may not pass.
_FILTER_WHITENING = 0.3
_OVERHANG = 0.1  # of a pulse may lie outside the recording


@dataclass(frozen=True, eq=False)
class Detections:
    """Pulses that matched the same replica, by its index. Row r of `correlations` starts at `origins[r]`.

    The values are in units of `scale`, and `own` marks those that do not belong to a neighbouring pulse.
    """

    replica: int
    origins: np.ndarray
    correlations: Correlations
    own: np.ndarray
    scale: float


def threshold(replica: Replica, false_alarms_per_hour: float) -> float:
    """The power, over that of the noise, which the envelope of Gaussian noise crosses this often.

    Rice's formula gives √(πη/3) · exp(−η) crossings of the level η in each resolution cell.
    """
    cells = 3600 * replica.rate_hz / replica.cell / false_alarms_per_hour
    level = 10.0
    for _ in range(5):
        level = max(math.log(cells * math.sqrt(math.pi * level / 3)), 2.0)
    return level


def detect(
    samples: np.ndarray,
    *,
    pulse: Replica,
    stretches: np.ndarray,
    false_alarms_per_hour: float,
    reverberation: float,
    progress: Progress,
) -> Iterator[Detections]:
    """Search for the pulse at each of the `stretches` that motion may give it; the first is 1.

    A peak is an echo, not a new pulse, if it lies under the decay exp(−delay / reverberation) of an earlier
    one.
    """
    band = Baseband.around(pulse, np.abs(stretches - 1).max())
    level = threshold(pulse, false_alarms_per_hour / len(stretches))
    margin = 2 * pulse.size + 128 * band.step
    blocks = math.ceil(samples.size / max(min(_BLOCK * band.step, _LONGEST_BLOCK), 2 * pulse.size))
    core = math.ceil(samples.size / blocks)
    length = band.length(core + 2 * margin)
    short = band.length(1.5 * pulse.size)
    bank = [
        fft.ifft(band.spectrum(np.pad(pulse.stretched(one).samples, (short * band.step // 8, 0)), short))
        for one in stretches
    ]
    last = (-math.inf, 0.0)
    for index in range(blocks):
        start = index * core - margin
        block = excerpt(samples, start, length * band.step)
        scale = max(block.max(), -block.min())
        if scale == 0:
            continue
        block = np.divide(block, scale, out=np.empty(block.size, np.float32), casting="same_kind")
        search = _Block(whiten(block, band, pulse), band, pulse, bank)
        # Each block looks a little into the next, so that no pulse is lost at the seam.
        first = -int(_OVERHANG * pulse.size) if index == 0 else index * core
        end = min((index + 1) * core + pulse.size // 2, samples.size - int((1 - _OVERHANG) * pulse.size))
        found = []
        peaks = list(search.peaks(level, first - start, end - start))
        places = np.array([peak[0] for peak in peaks])
        for place, size, replica in peaks:
            gap = start + place - last[0]
            in_train = np.abs(places[:, None] - place - gap * np.array([-2, 1])).min() < 0.1 * gap
            strongest = _STRONGEST_ECHO_IN_TRAIN if in_train else _STRONGEST_LATE_ECHO
            echo_size = last[1] * min(math.exp(-max(gap, 0) / reverberation), strongest)
            if gap > _CLOSEST_PULSES * pulse.size and size * scale > echo_size:
                last = (start + place, size * scale)
                found.append((place, replica))
        if found:
            yield from search.describe(*map(np.array, zip(*found, strict=True)), start=start, scale=scale)
        progress((index + 1) / blocks)


class _Block:
    """The matched filters of one whitened block. Places are in samples from the block's start."""

    def __init__(self, whitened: Whitened, band: Baseband, pulse: Replica, bank: list[np.ndarray]) -> None:
        self.whitened, self.band, self.pulse, self.bank = whitened, band, pulse, bank
        self.spectrum = fft.fft(whitened.samples)
        self.noise = whitened.noise / band.fill  # at the output of a filter of unit energy

    def filter(self, replica: int) -> tuple[np.ndarray, np.ndarray, float]:
        """The spectra of a unit-energy filter and of its output for the replica, and that output's peak."""
        waveform, band, gains = self.bank[replica], self.band, self.whitened.gains
        lead = waveform.size // 8
        padded = np.roll(np.pad(waveform, (0, self.spectrum.size - waveform.size)), -lead)
        pulse = fft.fft(padded) * turns(np.array(band.carrier * band.step * lead))
        matched = pulse.conj() * gains**_FILTER_WHITENING
        matched /= np.sqrt(np.mean(np.abs(matched) ** 2))
        response = matched * pulse * gains
        return matched, response, float(response.real.mean())

    def peaks(self, level: float, first: int, end: int) -> Iterator[tuple[float, float, int]]:
        """The place, amplitude and best replica of each peak that passes both tests."""
        band, pulse, spacing = self.band, self.pulse, self.band.step / _OVERSAMPLING
        span = max(pulse.size // band.step, 48)
        power = np.zeros(self.spectrum.size * _OVERSAMPLING, np.float32)
        best = np.zeros(power.size, np.intp)
        sizes = []
        for replica in range(len(self.bank)):
            matched, _, size = self.filter(replica)
            sizes.append(size)
            trial = np.abs(_interpolated(self.spectrum * matched, _OVERSAMPLING)) ** 2
            if replica:  # motion must earn its place, or noise would lend every sweep a speed
                trial -= 2 * self.noise
                best[trial > power] = replica
            else:  # whitening narrows the filter, which leaves fewer independent samples of noise
                whitened_cell = band.step * float(np.mean(np.abs(matched) ** 4))
                cells = span * band.fill * min(pulse.cell / whitened_cell, 1)
            np.maximum(power, trial, out=power)

        energy = ndimage.uniform_filter1d(np.abs(self.whitened.samples) ** 2, span, origin=-(span // 2))
        energy = span * energy.repeat(_OVERSAMPLING)
        hopeful = np.where((power > level * self.noise) & (power * cells > energy * level / 3), power, 0)
        if not hopeful.any():
            return
        reach = int(_CLOSEST_PULSES * pulse.size / spacing)
        for index in np.flatnonzero(
            (hopeful > 0) & (hopeful == ndimage.maximum_filter1d(hopeful, 2 * reach + 1))
        ):
            if not first <= index * spacing < end:
                continue
            # If the noise is as loud as this stretch, it explains such a share with probability exp(−score).
            score = -cells * math.log1p(-power[index] / max(energy[index], 1.001 * power[index]))
            if pulse.is_sharp:
                # Echoes add to the stretch's energy but leave most of the matched filter's output low.
                around = power[max(index - span, 0) : index + span + 1]
                floor = np.partition(around, int(0.7 * around.size))[int(0.7 * around.size)] / -math.log(0.3)
                score = math.sqrt(score * power[index] / max(floor, 1e-9 * power[index]))
            else:
                nearby = power.take(index + (_OVERSAMPLING * span * _EITHER_SIDE).astype(int), mode="clip")
                if _is_hum(power[index] / self.noise, np.quantile(nearby / self.noise, 0.3, axis=1), level):
                    continue
            if score > level:
                yield index * spacing, math.sqrt(power[index]) / sizes[best[index]], best[index]

    def describe(
        self, places: np.ndarray, replicas: np.ndarray, *, start: int, scale: float
    ) -> Iterator[Detections]:
        """Cut the finely sampled correlation around each peak."""
        band, pulse = self.band, self.pulse
        factor = math.ceil(POINTS_PER_CELL * band.step / pulse.cell)
        step = band.step / factor
        before = min(_CELLS_BEFORE * pulse.cell, pulse.size / 2)
        after = min(_CELLS_AFTER * pulse.cell, 2 * pulse.size)
        spare = 4 * pulse.cell  # a path at either end is fitted from the values around it
        points = np.arange(int((before + after + 2 * spare) / step))
        origins = np.rint((places - before - spare) / step).astype(np.intp)
        # A neighbour's own peak reaches this far; a tone's is as wide as the tone is long.
        closest = np.diff(places).min(initial=np.inf)
        clear = min(pulse.size / 2 if pulse.is_sharp else pulse.size, closest - pulse.cell / 2)
        earliest = np.maximum(places - before, np.append(-np.inf, places[:-1]) + clear)[:, None]
        latest = np.minimum(places + after, np.append(places[1:], np.inf) - clear)[:, None]
        lags = np.arange(-points.size, points.size + 1)
        offset = (band.carrier - pulse.centre) * step  # the pulse need not lie in the middle of the band
        for replica in np.unique(replicas):
            matched, response, size = self.filter(replica)
            values = _interpolated(self.spectrum * matched / size, factor)
            shape = _interpolated(response / size, factor).take(lags, mode="wrap") * turns(offset * lags)
            matching = np.flatnonzero(replicas == replica)
            for rows in np.array_split(matching, math.ceil(matching.size / _MOST_ROWS)):
                indices = origins[rows, None] + points
                phases = turns(band.carrier * step * origins[rows, None]) * turns(offset * points)
                noise = np.full(rows.size, self.noise / size**2)
                cut = Correlations(
                    values.take(indices, mode="wrap") * phases, shape, noise, step, pulse.centre, pulse.cell
                )
                own = (indices * step > earliest[rows]) & (indices * step < latest[rows])
                yield Detections(int(replica), start + origins[rows] * step, cut, own, scale)


def _is_hum(peak: float, sides: np.ndarray, level: float) -> bool:
    """Whether a tone that goes on explains a peak. `sides` are the steady powers before and after it.

    All are relative to the noise.
    """
    hum = max(sides.max() - 2, 0)
    return hum > peak / 4 or (peak**0.5 - hum**0.5) ** 2 < level


def _interpolated(spectrum: np.ndarray, factor: int) -> np.ndarray:
    """The inverse transform at `factor` times the rate."""
    padded = np.zeros(spectrum.size * factor, np.complex64)
    half = spectrum.size // 2
    padded[:half], padded[-half:] = factor * spectrum[:half], factor * spectrum[half:]
    return fft.ifft(padded, overwrite_x=True)
