"""One pulse before and after, as in the paper: waveform, spectrogram, matched filter and chirp search."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from uwcore.enhancement import METHODS, exhibits, metrics
from uwcore.enhancement.comparison import Comparison
from uwcore.enhancement.pipeline import windows_at
from uwcore.enhancement.replica import correlate
from uwcore.errors import InputError
from uwcore.figures import charts, style
from uwcore.figures.enhancement.request import Request
from uwcore.figures.view import Block, Chart, Note, Row


def waveforms(comparison: Comparison, request: Request, colour: str) -> Chart:
    number, windows, start_ms = _windows(comparison, request)
    colours = {"Before": style.INPUT, "After": colour, "Sent": style.TRUTH}
    per_ms = comparison.replica.rate_hz / 1e3
    panels = {
        name: [charts.waveform(window, per_ms, name=name, colour=colours[name], start_s=start_ms)]
        for name, window in windows.items()
    }
    figure = charts.stack(panels, x=_TIME, y="Amplitude", panel_height=298 // len(panels), same_scale=False)
    reading = "Each panel has its own scale." + " After should look like Sent." * ("Sent" in windows)
    return Chart(f"Pulse {number}, before and after {METHODS[request.method].label}", figure, reading)


_TIME = "Time from the arrival (ms)"


def blocks(comparison: Comparison, request: Request) -> list[Block]:
    number, windows, start_ms = _windows(comparison, request)
    windows.pop("Sent", None)
    return [
        Row([_spectrograms(comparison, windows, start_ms, number), _fractional(comparison, windows)]),
        _envelopes(comparison, windows, start_ms),
    ]


def _windows(comparison: Comparison, request: Request) -> tuple[int, dict[str, np.ndarray], float]:
    """The shown pulse's number, its windows, and where they start relative to it."""
    result, replica = comparison.result, comparison.replica
    index = min(request.shown, len(result.arrivals) - 1)
    start = np.array([result.arrivals[index].time_s * replica.rate_hz])
    signals = {"Before": comparison.samples, "After": result.signal}
    if comparison.truth:
        signals["Sent"] = comparison.truth.clean
    cut = {name: windows_at(signal, replica, start) for name, signal in signals.items()}
    start_ms = 1e3 * float(cut["Before"][1][0] - start[0]) / replica.rate_hz
    return index + 1, {name: windows[0] for name, (windows, _) in cut.items()}, start_ms


def _maps(maps: Mapping[str, exhibits.Map], *, x: str, y: str, range_db: float) -> go.Figure:
    """Panels on one colour scale, which ends at the brightest point after enhancement."""
    top = maps["After"].values_db.max()
    panels = {
        name: [
            charts.heatmap(
                one.values_db - top,
                x=one.x,
                y=one.y,
                unit="dB",
                zmin=-range_db,
                zmax=3,
                showscale=name == "After",
            )
        ]
        for name, one in maps.items()
    }
    return charts.stack(panels, x=x, y=y, panel_height=170)


def _spectrograms(
    comparison: Comparison, windows: Mapping[str, np.ndarray], start_ms: float, number: int
) -> Chart:
    replica = comparison.replica
    low, high = replica.band
    spare = max(0.5 * (high - low), 12 / replica.size)
    band_hz = (max(low - spare, 0) * replica.rate_hz, (high + spare) * replica.rate_hz)
    frame = int(min(1.6 * np.sqrt(replica.size * replica.cell), replica.size / 3)) + 4
    maps = {}
    for name, window in windows.items():
        picture = exhibits.spectrogram(window, rate_hz=replica.rate_hz, frame=frame, band_hz=band_hz)
        maps[name] = exhibits.Map(1e3 * picture.x + start_ms, picture.y, picture.values_db)
    figure = _maps(maps, x=_TIME, y="Frequency (Hz)", range_db=30)
    return Chart(
        f"Spectrogram of pulse {number}",
        figure,
        "Brighter is louder. A sweep is a slanted line; noise is speckle.",
    )


def _fractional(comparison: Comparison, windows: Mapping[str, np.ndarray]) -> Block:
    try:
        maps = {
            name: exhibits.fractional_fourier(window, comparison.replica) for name, window in windows.items()
        }
    except InputError as error:
        return Note(str(error))
    figure = _maps(maps, x="Fractional frequency u", y="Order", range_db=20)
    reading = "At the right order a linear sweep gathers into one point. Each echo adds another beside it."
    return Chart("Fractional Fourier search", figure, reading)


def _envelopes(comparison: Comparison, windows: Mapping[str, np.ndarray], start_ms: float) -> Chart:
    replica = comparison.replica
    colours = {"Before": style.INPUT, "After": style.look(METHODS, comparison.result.method).colour}
    traces = []
    for name, window in windows.items():
        envelope = np.abs(correlate(window, replica.samples)) + 1e-300
        lags = np.arange(window.size) + start_ms * replica.rate_hz / 1e3
        near = (lags > -30 * replica.cell) & (lags < 90 * replica.cell)
        label = f"{name}: highest sidelobe {metrics.sidelobe_db(window[None], replica):.1f} dB"
        level_db = 20 * np.log10(envelope[near] / envelope.max())
        traces.append(
            charts.line(1e3 * lags[near] / replica.rate_hz, level_db, name=label, colour=colours[name])
        )
    figure = charts.figure(traces, x=_TIME, y="Level (dB re peak)", yaxis={"range": [-40, 2]})
    reading = (
        "One narrow peak is best. Echoes add peaks after it; a clean linear sweep has sidelobes at −13 dB."
    )
    return Chart("Matched-filter envelope", figure, reading)
