"""The Paper's test tab: the bare methods on the paper's own windows, with no check that a pulse is there."""

from typing import Any

import numpy as np

from uwcore.enhancement import METHODS, median_snr_db, paper, paper_test, pooled_snr_db
from uwcore.enhancement.comparison import PaperTest
from uwcore.enhancement.metrics import sidelobe_db
from uwcore.figures import charts, style
from uwcore.figures.enhancement.request import Request
from uwcore.figures.view import Block, Chart, Compute, Row, Table, Text

WINDOWS = 64
_DRAWN = ("band-pass", "dae", "dae+cdae", "arrival-net")


def blocks(request: Request, compute: Compute) -> list[Block]:
    snr_db, silent, seed = (request.example[name] for name in ("snr_db", "silent", "seed"))
    test = compute(paper_test, WINDOWS, snr_db=snr_db, silent=silent, seed=seed)
    if silent:
        return _in_pure_noise(test)
    medians = {name: median_snr_db(output, test.targets) for name, output in test.outputs.items()}
    columns: dict[str, list[Any]] = {
        "Method": ["None (the input)", *METHODS.labels.values()],
        **{
            title: [score(output) for output in (test.noisy, *test.outputs.values())]
            for title, score in {
                "Median SNR (dB)": lambda output: median_snr_db(output, test.targets),
                "Pooled SNR (dB)": lambda output: pooled_snr_db(output, test.targets),
                "Highest sidelobe (dB)": lambda output: sidelobe_db(output, paper.REPLICA),
            }.items()
        },
    }
    return [
        Text(
            f"{WINDOWS} simulated windows of the paper's protocol, at {snr_db:g} dB. Its one pulse can "
            "start at only 621 places, so this test rewards memorising: the scores at the top of the page "
            "are the fairer ones."
        ),
        Row(
            [
                _window(
                    test, request.shown % WINDOWS, "The networks remove the echoes too; a filter cannot."
                ),
                Chart(
                    "The typical window",
                    charts.method_bars(METHODS, medians, x="Median output SNR (dB)"),
                    "At −7.06 dB the paper reports 12.99 dB for the DAE and 18.77 dB for DAE+CDAE.",
                ),
            ]
        ),
        Table(
            "Scores on the paper's test",
            columns,
            "Pooled SNR adds up the error of all windows, so one miss pulls it down. Scores are capped at "
            "100 dB.",
            dict.fromkeys(list(columns)[1:], 1),
        ),
    ]


def _in_pure_noise(test: PaperTest) -> list[Block]:
    energies = {
        name: np.sum(output**2, axis=1) / np.sum(paper.PULSE**2) for name, output in test.outputs.items()
    }
    drawn = {
        name: 100 * float(np.sqrt(energy.max()))
        for name, energy in energies.items()
        if METHODS[name].function.network
    }
    reading = (
        "The worst of the windows. The networks draw a pulse, as they have never seen noise without one."
    )
    bars = Chart(
        f"The strongest phantom in {WINDOWS} windows of pure noise",
        charts.method_bars(METHODS, drawn, x="Amplitude (% of a real pulse)", decimals=0),
        "The right answer is 0. That is why a recording is tested for a pulse before any method runs.",
    )
    return [Row([_window(test, int(np.argmax(energies["dae+cdae"])), reading), bars])]


def _window(test: PaperTest, index: int, reading: str) -> Chart:
    signals = {"Input": (test.noisy, style.INPUT), "Sent": (test.targets, style.TRUTH)}
    signals |= {
        METHODS[name].label: (test.outputs[name], style.look(METHODS, name).colour) for name in _DRAWN
    }
    panels = {
        name: [charts.waveform(windows[index], paper.RATE_HZ / 1e3, name=name, colour=colour)]
        for name, (windows, colour) in signals.items()
    }
    figure = charts.stack(panels, x="Time (ms)", y="Ampl.", panel_height=80, same_scale=False)
    return Chart(f"Window {index + 1}", figure, reading)
