"""The spectrogram on which a visitor draws a box around a pulse."""

import numpy as np
import plotly.graph_objects as go

from uwcore.enhancement import PulseEstimate
from uwcore.enhancement.exhibits import spectrogram
from uwcore.figures import charts, style
from uwcore.recording import Recording

Box = tuple[tuple[float, float], tuple[float, float]]
"""A span of time (s, within the recording) and a band (Hz)."""

LONGEST_S = 60


def picker_figure(
    recording: Recording, box: Box | None, estimate: PulseEstimate | None, *, start_s: float
) -> go.Figure:
    """The recording's first minute or, with a `box`, that box with some room around it."""
    rate_hz = recording.rate_hz
    limits = np.array([[0, recording.duration_s], [0, rate_hz / 2]])
    shown = np.array([[0, LONGEST_S], limits[1]]) if box is None else box + np.diff(box) * [-0.25, 0.25]
    (first_s, last_s), (low_hz, high_hz) = shown.clip(limits[:, :1], limits[:, 1:])
    first = min(int(first_s * rate_hz), max(recording.samples.shape[1] - 256, 0))
    samples = recording.samples[0, first : max(int(last_s * rate_hz), first + 256)]
    frame = int(
        np.clip(np.sqrt(2 * samples.size * rate_hz / max(high_hz - low_hz, 1)), 32, max(samples.size / 4, 32))
    )
    picture = spectrogram(samples, rate_hz=rate_hz, frame=frame, band_hz=(low_hz, high_hz))
    top = float(np.percentile(picture.values_db, 99.9))
    floor = max(float(np.median(picture.values_db)) - 3, top - 70)
    times_s = start_s + first / rate_hz + picture.x
    traces = [charts.heatmap(picture.values_db, x=times_s, y=picture.y, unit="dB", zmin=floor, zmax=top)]
    # Plotly draws a box only on a chart that has points to select, so this trace is always there.
    ends = [(0, estimate.start_hz), (estimate.duration_s, estimate.end_hz)] if estimate else []
    x = [start_s + estimate.time_s + time_s for time_s, _ in ends] if estimate else [times_s[0]]
    y = [frequency_hz for _, frequency_hz in ends] or [picture.y[0]]
    marker = {"size": 12, "symbol": "x", "color": style.ALERT, "opacity": float(bool(estimate))}
    traces.append(charts.line(x, y, name="Estimated ends", colour=style.ALERT, mode="markers", marker=marker))
    return charts.figure(
        traces,
        x="Time (s)",
        y="Frequency (Hz)",
        dragmode="select",
        selectdirection="d",
        showlegend=False,
        xaxis={"range": times_s[[0, -1]].tolist()},
        yaxis={"range": picture.y[[0, -1]].tolist()},
    )
