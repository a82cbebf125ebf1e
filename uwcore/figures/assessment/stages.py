"""The paper's chain, one chart for each stage."""

import numpy as np

from uwcore.assessment import Stages
from uwcore.figures import charts, style
from uwcore.figures.view import Block, Chart, Row

_SHOWN_CONDITIONS = 4


def stage_blocks(stages: Stages) -> list[Block]:
    chains = dict(list(stages.chains.items())[:_SHOWN_CONDITIONS])
    frame = charts.waveform(stages.frame, stages.rate_hz / 1000, name="Frame", colour=style.INPUT)
    dots = {"mode": "markers", "marker": {"size": 4}}
    symbols = charts.line(stages.times_s, stages.symbols + 1, name="Symbol", colour=style.RESULT, **dots)
    states = {
        name: [
            charts.line(
                stages.times_s,
                stages.states[name] + 1,
                name=name,
                colour=style.series(i),
                line={"shape": "hv"},
            )
        ]
        for i, name in enumerate(chains)
    }
    centre = stages.codebook.mean(axis=0)
    drawn = [
        Chart(
            "1. A frame",
            charts.figure([frame], x="Time (ms)", y="Amplitude (normalised)", height=280),
            f"The first of {len(stages.symbols)} frames, each 60 ms long and 30 ms after the last.",
        ),
        Chart(
            "2. MFCCs",
            charts.figure(
                [_map((stages.mfcc - centre).T, "dB", stages.times_s)],
                x="Time (s)",
                y="Coefficient",
                height=280,
            ),
            "Each frame becomes a column that outlines its spectrum, shown less the codebook's mean.",
        ),
        Chart(
            "3. The codebook",
            charts.figure(
                [_map((stages.codebook - centre).T, "dB")], x="Symbol", y="Coefficient", height=280
            ),
            "Typical columns, found by k-means in the training frames of all conditions.",
        ),
        Chart(
            "4. The symbol sequence",
            charts.figure([symbols], x="Time (s)", y="Symbol", height=280),
            "Each frame is replaced by its nearest codeword's number. This is all that the HMM sees.",
        ),
    ]
    for name, chain in chains.items():
        drawn += [
            Chart(
                f"5. Transitions of “{name}”",
                charts.figure(
                    [_map(chain.transitions, "probability")], x="Next state", y="State", height=260
                ),
                "The matrix A. A bright diagonal means states that last.",
            ),
            Chart(
                f"6. Emissions of “{name}”",
                charts.figure([_map(chain.emissions, "probability")], x="Symbol", y="State", height=260),
                "The matrix B. Conditions are told apart mostly by which symbols they use.",
            ),
        ]
    decoded = Chart(
        "7. Decoded states",
        charts.stack(states, x="Time (s)", y="State", panel_height=120),
        "The likeliest path through each model. As the paper admits, a state has no physical meaning.",
    )
    return [*(Row(drawn[first : first + 2]) for first in range(0, len(drawn), 2)), decoded]


def _map(values: np.ndarray, unit: str, x: np.ndarray | None = None) -> charts.Trace:
    rows, columns = (np.arange(1, count + 1) for count in values.shape)
    return charts.heatmap(values, x=columns if x is None else x, y=rows, unit=unit)
