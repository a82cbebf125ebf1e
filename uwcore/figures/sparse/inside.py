"""The tab that opens up the unfolded networks."""

from dataclasses import replace
from typing import Any

import numpy as np

from uwcore.figures import charts, style
from uwcore.figures.sparse.case import PAPER, Case
from uwcore.figures.sparse.gallery import gallery
from uwcore.figures.view import Block, Chart, Compute
from uwcore.sparse import prox, psnr_db
from uwcore.sparse.comparison import busiest_window, layer_by_layer
from uwcore.sparse.methods import BEST

PREDICTION = 1.0


def prox_chart(a: float, b: float) -> Chart:
    u = np.linspace(-2, 3, 501)
    traces = [
        charts.line(u, u, name="No thresholds", colour=style.INPUT, line={"dash": "dot"}),
        charts.line(u, prox(u, PREDICTION, a, b), name="prox(u)", colour=style.ALERT, line={"width": 3}),
    ]
    shapes = [charts.level(PREDICTION, "prediction C")]
    return Chart(
        "The proximal operator",
        charts.figure(traces, x="Coefficient going in, u", y="Coefficient coming out", shapes=shapes),
        "The RNN's only nonlinearity. The flat step at 0, of width 2a, makes the code sparse; the one at C, "
        "of width 2b, holds a coefficient at what the previous column predicted.",
    )


def inside_tab(case: Case, thresholds: tuple[float, float], compute: Compute) -> list[Block]:
    comparison = case.comparison
    image, shown = comparison.sample, replace(case, window=busiest_window(comparison.image))
    options: dict[str, Any] = {
        "rate": comparison.rate,
        "dataset": comparison.dataset,
        "snr_db": comparison.snr_db,
    }
    blocks: list[Block] = [prox_chart(*thresholds)]
    for method, title, first, step, reading in (
        (
            PAPER,
            "The RNN, layer by layer",
            "Prediction",
            "Layer",
            "It starts each column from the one before.",
        ),
        (BEST, "The block net, stage by stage", "Start", "Stage", "It starts from the measured part alone."),
    ):
        stages = compute(layer_by_layer, image, method, seed=comparison.seed, **options)
        panels = {
            f"{f'{step} {index}' if index else first}<br>{psnr_db(stage, image):.1f} dB": stage
            for index, stage in enumerate(stages)
        }
        blocks.append(Chart(title, gallery(shown, panels), f"{reading} The last picture is the answer."))
    return blocks
