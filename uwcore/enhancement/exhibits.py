"""Pictures of a signal and of the detector, as arrays: the paper's exhibits and the detection curve."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft
from scipy.special import chndtr

from uwcore.enhancement import paper
from uwcore.enhancement.detection import threshold
from uwcore.enhancement.metrics import hit_share
from uwcore.enhancement.pipeline import enhance
from uwcore.enhancement.replica import Replica, turns
from uwcore.enhancement.simulation import simulate
from uwcore.errors import InputError
from uwcore.progress import Progress, no_progress

_COLUMNS = 300
_ORDERS = 81
_LONGEST_FRACTIONAL = 2**16
_LONGEST_MEASURED_PULSE = 5_000


@dataclass(frozen=True, eq=False)
class Map:
    """`values_db[row, column]` at `y[row]` and `x[column]`."""

    x: np.ndarray
    y: np.ndarray
    values_db: np.ndarray


def spectrogram(samples: np.ndarray, *, rate_hz: float, frame: int, band_hz: tuple[float, float]) -> Map:
    """Level against time (s) and frequency (Hz). Where frames outnumber columns, each shows their peak."""
    frame = min(frame, samples.size)
    hop = min(max((samples.size - frame) // _COLUMNS, 1), max(frame // 2, 1))
    frames = sliding_window_view(samples, frame)[::hop]
    length = fft.next_fast_len(2 * frame, real=True)
    frequencies_hz = fft.rfftfreq(length, 1 / rate_hz)
    rows = slice(*np.searchsorted(frequencies_hz, band_hz) + np.array([0, 1]))
    taper, group = np.hanning(frame).astype(np.float32) * 4 / frame, max(len(frames) // _COLUMNS, 1)
    mean, batch = samples.mean(), group * max(2**19 // (frame * group), 1)
    columns = []
    for start in range(0, len(frames), batch):
        sizes = np.abs(fft.rfft((frames[start : start + batch] - mean) * taper, length)[:, rows])
        columns.append(np.maximum.reduceat(sizes, np.arange(0, len(sizes), group)))
    sizes = np.concatenate(columns).T
    times_s = ((np.arange(sizes.shape[1]) * group + (group - 1) / 2) * hop + frame / 2) / rate_hz
    return Map(times_s, frequencies_hz[rows], 20 * np.log10(sizes + 1e-30))


def fractional_fourier(window: np.ndarray, replica: Replica) -> Map:
    """The fractional Fourier transform's size against position u and order, around the pulse's own order.

    At the order a = 2α/π its size is √|csc α| · |F{x(t) · exp(iπ t² cot α)}(u csc α)|. A linear sweep gathers
    into one spike at the order that undoes its slope, and each echo makes another spike beside it.
    """
    low, high = replica.band
    count = min(fft.next_fast_len(max(int(4 * (high - low) * window.size), 256)), window.size)
    if count > _LONGEST_FRACTIONAL:
        raise InputError("This pulse is too long and too wide in band for the fractional Fourier search.")
    bins = round((low + high) / 2 * window.size) + np.rint(fft.fftfreq(count) * count).astype(int)
    inside = (bins > 0) & (bins < window.size // 2)
    padded = np.pad(replica.samples, (round(paper.LEAD_PULSES * replica.size), window.size))[: window.size]
    signal, pulse = fft.ifft(fft.rfft([window, padded])[:, bins * inside] * inside) * 2 * count / window.size

    times = (np.arange(count) - count / 2) / np.sqrt(count)
    turned = pulse[1:] * pulse[:-1].conj()
    slope = np.polyfit(times[1:], np.angle(turned) * np.sqrt(count) / (2 * np.pi), 1, w=np.abs(turned))[0]
    cotangents = -slope + np.linspace(1, -1, _ORDERS) * min(240 / count, 0.8)
    sizes = np.abs(
        fft.fftshift(fft.fft(signal * turns(cotangents[:, None] * times**2 / 2), 2 * count), axes=1)
    )
    frequencies = np.arange(-count, count) / (2 * np.sqrt(count))
    positions = np.linspace(-1, 1, 241) * min(60 / np.sqrt(count), np.sqrt(count) / 2)
    cosecants = np.hypot(1, cotangents)
    rows = [
        np.sqrt(csc / count) * np.interp(positions * csc, frequencies, row)
        for csc, row in zip(cosecants, sizes, strict=True)
    ]
    return Map(positions, np.arctan2(1, cotangents) * 2 / np.pi, 20 * np.log10(np.array(rows) + 1e-30))


@dataclass(frozen=True, eq=False)
class DetectionCurve:
    """The chance of finding one echo-free pulse in white noise, against its power over the noise in its band.

    `theory` is for an ideal matched filter; `measured` is from `enhance`, and None for a long pulse.
    """

    snr_db: np.ndarray
    theory: np.ndarray
    measured: np.ndarray | None


def detection_curve(
    pulse: np.ndarray,
    *,
    rate_hz: float,
    false_alarms_per_hour: float,
    trials: int = 40,
    progress: Progress = no_progress,
) -> DetectionCurve:
    """The theory is Marcum's Q function; the measurement simulates `trials` pulses at each SNR."""
    replica = Replica.of(pulse, rate_hz)
    filtered_db = np.arange(6.0, 20.1, 1.5)
    theory = 1 - chndtr(2 * threshold(replica, false_alarms_per_hour), 2, 2 * 10 ** (filtered_db / 10))
    in_band_db = filtered_db - 10 * np.log10(replica.size / replica.cell)
    if replica.size > _LONGEST_MEASURED_PULSE:
        return DetectionCurve(in_band_db, theory, None)
    measured = []
    for index, snr_db in enumerate(filtered_db - 10 * np.log10(paper.WINDOW_PULSES * replica.size / 2)):
        progress(index / filtered_db.size)
        trial = simulate(
            pulse,
            rate_hz=rate_hz,
            count=trials,
            snr_db=snr_db,
            period_s=8 * replica.size / rate_hz,
            echoes=0,
            seed=index,
        )
        found = enhance(
            trial.samples,
            pulse=pulse,
            rate_hz=rate_hz,
            method="matched-filter",
            false_alarms_per_hour=false_alarms_per_hour,
            reverberation_s=replica.size / rate_hz,
        )
        measured.append(hit_share(found.times_s, trial.times_s, 2 * replica.cell / rate_hz))
    return DetectionCurve(in_band_db, theory, np.array(measured))
