"""The Studies tab: results that take too long to compute on a page, read from the benchmarks' output."""

from typing import Any

from uwcore.enhancement import METHODS
from uwcore.figures import charts
from uwcore.figures.view import Block, Chart, Note, Row, Text
from uwcore.models.studies import load_study

_PROTOCOLS = {
    "paper": (
        "The paper's protocol",
        "Whole-sample delays and a fixed amplitude, which the networks can memorise.",
    ),
    "field": (
        "The field protocol",
        "A continuous recording with fractional delays. At the left pulses go undetected, and silence "
        "scores 0 dB.",
    ),
}
_SETTINGS = {"depth": "Depth (dense layers)", "waist": "Waist (numbers)", "epochs": "Epochs"}


def blocks() -> list[Block]:
    sweep, design = load_study("enhancement-snr"), load_study("enhancement-design")
    return [
        Note(
            "These studies were computed beforehand by the benchmarks, on simulated data. The controls do "
            "not change them."
        ),
        Row([_sweep(sweep["input_snr_db"], sweep[name], *words) for name, words in _PROTOCOLS.items()]),
        Text(f"The paper's study of the DAE's design, at a smaller budget. {design['budget']}"),
        Row([_design(design[name], axis) for name, axis in _SETTINGS.items()]),
    ]


def _sweep(input_snr_db: list[float], curves: dict[str, list[float]], title: str, reading: str) -> Chart:
    traces = [charts.method_line(METHODS, name, input_snr_db, curve) for name, curve in curves.items()]
    return Chart(
        title, charts.figure(traces, x="Input SNR (dB)", y="Pooled output SNR (dB)", height=440), reading
    )


def _design(study: dict[str, Any], axis: str) -> Chart:
    traces = [charts.method_line(METHODS, name, study["values"], study[name]) for name in ("dae", "dae+cdae")]
    figure = charts.figure(
        traces, x=axis, y="Median output SNR (dB)", height=280, xaxis={"tickvals": study["values"]}
    )
    return Chart(axis, figure, "At −7.06 dB, with the other two settings as in the paper.")
