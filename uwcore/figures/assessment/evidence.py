"""The evidence for a verdict, drawn against the normal range."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from uwcore.assessment import METHODS, Evidence, Verdict
from uwcore.assessment.verdict import Profile
from uwcore.figures import charts, style
from uwcore.figures.view import Audio, Block, Chart, Note, Row, Table
from uwcore.recording import Recording

_RANGE_FILL = "rgba(138, 143, 152, 0.4)"
_MARKED_LINES = 5
LOG_HZ = {"type": "log", "dtick": 1, "tickformat": "~s"}
MIMICS = (
    "A change of speed, range or surface interference can mimic a fault. Compare passes made in the same "
    "way, and confirm a finding on a second recording before acting on it."
)


def alarm_limit(*, vertical: bool = False) -> dict[str, Any]:
    line = charts.level(1, "alarm limit", vertical=vertical)
    upright = {"textangle": 0, "yanchor": "bottom"} if vertical else {}
    return line | {"label": line["label"] | upright}


def novelty_chart(verdicts: Mapping[str, Verdict]) -> Chart:
    values = {METHODS[name].label: verdict.novelty for name, verdict in verdicts.items()}
    colours = [style.look(METHODS, name).colour for name in verdicts]
    reading = "A bar past the limit means “unfamiliar”. Each method's limit is set on held-back recordings."
    return Chart("How unusual each method finds it", _novelty_bars(values, colours, "Method"), reading)


def _novelty_bars(values: Mapping[str, float], colours: list[str], what: str) -> go.Figure:
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": np.maximum(list(values.values()), 0),
        "y": list(values),
        "text": [f"{value:.2f}" for value in values.values()],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": colours},
    }
    high = max(1, *values.values()) * 1.25
    return charts.figure(
        [bars],
        x="Novelty (0 typical, 1 at the limit)",
        y=what,
        height=300,
        shapes=[alarm_limit(vertical=True)],
        xaxis={"range": [0, high], "fixedrange": True},
        yaxis={"autorange": "reversed", "fixedrange": True},
    )


def _against_range(profile: Profile, mode: str = "lines") -> list[charts.Trace]:
    edge: dict[str, Any] = {"colour": _RANGE_FILL, "line": {"width": 1}, "hoverinfo": "skip"}
    width = {"width": 1} if mode == "lines" else {"width": 2}
    return [
        charts.line(profile.x, profile.low, name="", showlegend=False, **edge),
        charts.line(
            profile.x, profile.high, name="Normal range", fill="tonexty", fillcolor=_RANGE_FILL, **edge
        ),
        charts.line(
            profile.x, profile.heard, name="This recording", colour=style.RESULT, mode=mode, line=width
        ),
    ]


def lines_chart(evidence: Evidence) -> Chart:
    lines = list(evidence.new_lines_hz[:_MARKED_LINES])
    # Lines crowd the low end, so the chart stops a little past the highest new one.
    shown = evidence.lines.x <= max([1000, *(1.3 * hz for hz in lines)])
    whole = evidence.lines
    profile = Profile(whole.x[shown], whole.heard[shown].clip(0), whole.low[shown], whole.high[shown].clip(0))
    marks = {
        "type": "scatter",
        "mode": "markers+text",
        "name": "New or louder",
        "x": lines,
        "y": [whole.heard[np.abs(whole.x - hz) <= 1].max() for hz in lines],
        "text": [f"{hz:.0f} Hz" for hz in lines],
        "textposition": "top center",
        "cliponaxis": False,
        "marker": {"color": style.ALERT, "size": 10, "symbol": "triangle-down"},
    }
    traces = _against_range(profile) + [marks] * bool(lines)
    figure = charts.figure(traces, x="Frequency (Hz)", y="Above the background (dB)", height=300)
    reading = (
        "Each spike is a machine's tone. A marked one stands where normal recordings have none as strong."
    )
    return Chart("Lines", figure, reading)


def bands_chart(evidence: Evidence) -> Chart:
    traces = _against_range(evidence.bands, "lines+markers")
    figure = charts.figure(
        traces, x="Band centre (Hz)", y="Change from normal (dB)", height=300, xaxis=LOG_HZ
    )
    reading = (
        "Decidecade bands, with the overall level taken out. A point outside the grey has risen or fallen."
    )
    return Chart("Shape of the spectrum", figure, reading)


def modulation_chart(evidence: Evidence) -> Chart:
    traces = _against_range(evidence.modulation)
    figure = charts.figure(traces, x="Beats per second (Hz)", y="Depth of the beat (%)", height=300)
    reading = (
        "Peaks that have moved mean another speed. New ones below the blade rate point to a damaged blade."
    )
    return Chart("Propeller rhythm", figure, reading)


def knocks_chart(evidence: Evidence) -> Chart:
    traces = _against_range(evidence.knocks, "lines+markers")
    figure = charts.figure(traces, x="Time (s)", y="Peaks above the median (dB)", height=300)
    return Chart(
        "Knocks", figure, "Each point is a clip of about 2 s. One above the grey holds sharp sounds."
    )


_CHARTS = {
    "line": lines_chart,
    "band": bands_chart,
    "knocks": knocks_chart,
    "modulation": modulation_chart,
}


def leading_chart(evidence: Evidence) -> Chart:
    """The chart behind the first finding."""
    kind = evidence.findings[0].kind if evidence.findings else "band"
    if kind == "speed":
        kind = "modulation" if "blade rate" in evidence.findings[0].text else "line"
    return _CHARTS.get("line" if kind == "louder" else kind, bands_chart)(evidence)


def evidence_blocks(verdict: Verdict, recording: Recording) -> list[Block]:
    blocks: list[Block] = [Note(MIMICS)]
    if findings := verdict.findings:
        columns = {"Finding": [f.text for f in findings], "What to check": [f.advice for f in findings]}
        blocks.append(Table("Findings", columns, f"Differences from “{verdict.normal}”, the clearest first."))
    colours = [style.ALERT if value > 1 else style.RESULT for value in verdict.checks.values()]
    reading = f"Each is measured against “{verdict.closest}”, or whichever condition a stretch is closest to."
    drawn = [Chart("The checks", _novelty_bars(verdict.checks, colours, "Check"), reading)]
    if verdict.evidence:
        lead = leading_chart(verdict.evidence).title
        drawn += [chart for draw in _CHARTS.values() if (chart := draw(verdict.evidence)).title != lead]
    if len(verdict.stretch_novelty) > 1:
        drawn.append(_timeline(verdict))
    blocks += [Row(drawn[first : first + 2]) for first in range(0, len(drawn), 2)]
    return [
        *blocks,
        Audio("Listen", {recording.name or "Recording": recording.samples[0]}, recording.rate_hz),
    ]


def _timeline(verdict: Verdict) -> Chart:
    steps = np.repeat(verdict.stretch_novelty, 2)
    trace = charts.line(verdict.stretch_spans_s.ravel(), steps, name="Novelty", colour=style.RESULT)
    figure = charts.figure([trace], x="Time (s)", y="Novelty", height=300, shapes=[alarm_limit()])
    return Chart("When", figure, "Each step is a stretch of about 10 s. The highest gives the verdict.")
