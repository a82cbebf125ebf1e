"""The paper's two studies, as saved by the benchmarks or rerun on the page."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from uwcore.figures import charts, style
from uwcore.figures.view import Block, Chart, Row, Table, Text
from uwcore.ica import FAILURE_PI, METHODS

_NOISES = {
    "identical": ("Identical noise", style.series(0), "solid"),
    "independent": ("Independent noise", style.series(1), "dash"),
    "none": ("No noise", style.INPUT, "dashdot"),
}


def identifiability(study: Mapping[str, Any], live: bool) -> list[Block]:
    def chart(moment: str, reading: str, **layout: Any) -> Chart:
        traces = [
            charts.line(
                study["snr_db"],
                study["curves"][noise][moment],
                name=name,
                colour=colour,
                line={"dash": dash, "width": 2},
            )
            for noise, (name, colour, dash) in _NOISES.items()
        ]
        figure = charts.figure(traces, x="Input SNR (dB)", y=f"{moment.capitalize()} of PI", **layout)
        return Chart(f"The {moment} of PI", figure, reading)

    failure = charts.level(FAILURE_PI, f"Failure: {FAILURE_PI}", colour=style.ALERT)
    mean = chart(
        "mean",
        "Lower is better. In the paper, independent noise crosses the line near −5 dB and identical noise "
        "near −20 dB. Here identical noise levels off below it: it lies along one direction, and spoils "
        "only that one.",
        shapes=[failure],
    )
    columns = {
        f"{name}, {moment}": study["curves"][noise][moment]
        for noise, (name, _, _) in _NOISES.items()
        for moment in ("mean", "variance")
    }
    return [
        Text(f"Plain FastICA on three voices in Gaussian noise, with no cancelling. {_origin(study, live)}"),
        Row([mean, chart("variance", "Higher means that the result depends more on luck.")]),
        Table(
            "PI against SNR",
            {"Input SNR (dB)": study["snr_db"], **columns},
            "The numbers in the charts.",
            dict.fromkeys(columns, 2),
        ),
    ]


def cancellers(study: Mapping[str, Any], live: bool) -> list[Block]:
    rows = study["rows"]
    introduction = (
        f"Three voices in simulated fan noise, with {study['taps']} taps and a forgetting factor of "
        f"{study['forgetting']:g}. LMS and NLMS get their best step for each row. {_origin(study, live)}"
    )
    decibels = {
        **{f"Voice {k + 1} (dB)": [row["snr_db"][k] for row in rows] for k in range(3)},
        "Cleaned mixtures (dB)": [row["cleaned_snr_db"] for row in rows],
    }
    columns = {
        "Noise": [row["noise"] for row in rows],
        "Input SNR (dB)": [row["input_db"] for row in rows],
        "Method": [METHODS[row["method"]].label for row in rows],
        **decibels,
        "Step": [row["step"] for row in rows],
        "Diverged": [row["diverged"] for row in rows],
        "Unconverged": [row["unconverged"] for row in rows],
    }
    identical = (
        "Higher is better. At −10 dB the paper's QRRLS-ICA gave 11.9, 7.3 and 13.0 dB for its three voices."
    )
    correlated = (
        "Each sensor has a disturbance of its own, which no reference hears. It sets a ceiling for every "
        "method."
    )
    return [
        Text(introduction),
        Row([_against_input(rows, "identical", identical), _against_input(rows, "correlated", correlated)]),
        Table(
            "Output SNR by method",
            columns,
            "Means over the trials, and counts of the failed ones.",
            dict.fromkeys(decibels, 1),
        ),
    ]


def _against_input(rows: list[dict[str, Any]], noise: str, reading: str) -> Chart:
    traces = []
    for method in METHODS:
        if own := [row for row in rows if (row["noise"], row["method"]) == (noise, method.name)]:
            means = [np.mean(row["snr_db"]) for row in own]
            traces.append(charts.method_line(METHODS, method.name, [row["input_db"] for row in own], means))
    figure = charts.figure(traces, x="Input SNR (dB)", y="Output SNR (dB)", height=420)
    return Chart(f"{noise.capitalize()} noise", figure, reading)


def _origin(study: Mapping[str, Any], live: bool) -> str:
    return f"{study['trials']} trials, " + (
        "run just now." if live else "saved from the benchmark, not computed live."
    )
