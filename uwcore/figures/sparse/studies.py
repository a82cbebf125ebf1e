"""The tabs on rate and on where the gain comes from."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from uwcore.figures import charts, style
from uwcore.figures.sparse.case import DATA_LABELS, PAPER, Case
from uwcore.figures.view import Block, Chart, Compute, Row, Table, Text
from uwcore.models.studies import load_study
from uwcore.sparse import METHODS, RATES
from uwcore.sparse.comparison import psnr_by_rate

_STORED = "From the stored benchmark, on test data without noise."
_PERCENT = [100 * rate for rate in RATES]


def _against_rate(curves: Mapping[str, Sequence[float]]) -> go.Figure:
    traces = [charts.method_line(METHODS, name, _PERCENT, curve) for name, curve in curves.items()]
    return charts.figure(
        traces, x="Measurements (% of pixels)", y="PSNR (dB)", height=440, xaxis={"tickvals": _PERCENT}
    )


def rate_tab(case: Case, compute: Compute) -> list[Block]:
    comparison = case.comparison
    image = comparison.sample
    live = compute(
        psnr_by_rate, image, dataset=comparison.dataset, snr_db=comparison.snr_db, seed=comparison.seed
    )
    stored, data = load_study("sparse-rates")[comparison.dataset], DATA_LABELS[comparison.dataset]
    part = "" if image.shape == comparison.image.shape else " on its most varied 128 x 128 part"
    columns = {
        f"{rate:g}%": [curve[index] for curve in stored.values()] for index, rate in enumerate(_PERCENT)
    }
    return [
        Row(
            [
                Chart(
                    "PSNR against rate, on this input",
                    _against_rate(live),
                    f"Higher is better. Computed now{part}.",
                ),
                Chart(f"The mean over test {data}", _against_rate(stored), f"Higher is better. {_STORED}"),
            ]
        ),
        Table(
            f"The paper's experiment, run on {data}",
            {"Method": [METHODS[name].label for name in stored], **columns},
            f"Mean PSNR in dB. {_STORED}",
            dict.fromkeys(columns, 1),
        ),
    ]


def gain_tab(case: Case) -> list[Block]:
    data = DATA_LABELS[case.comparison.dataset]
    found = load_study("sparse-gain")[case.comparison.dataset]
    shipped = found["RNN, as shipped"]
    text = (
        f"On {data}, at 25%: learning the measurement matrix changes the RNN's PSNR by "
        f"{shipped - found['RNN, fixed random matrix']:+.1f} dB, and using the previous column by "
        f"{shipped - found['RNN, no temporal term']:+.1f} dB. Against the best linear estimator, which knows "
        f"nothing of sparsity, the RNN scores {shipped - found['Best linear, learned matrix']:+.1f} dB."
    )
    families = {"Basis": "bp", "Best": "linear", "RNN,": PAPER}
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(found.values()),
        "y": [name.replace(", ", ",<br>") for name in found],
        "text": [f"{value:.1f}" for value in found.values()],
        "marker": {"color": [style.look(METHODS, families[name.split()[0]]).colour for name in found]},
        "hoverinfo": "skip",
    }
    ablations = charts.figure([bars], x="PSNR (dB)", y="Variant", height=400, yaxis={"autorange": "reversed"})

    study = load_study("sparse-training-size")
    sizes = np.array(study["sizes"])
    curves = [charts.method_line(METHODS, name, sizes, curve) for name, curve in study["psnr_db"].items()]
    ticks = {"type": "log", "tickvals": sizes, "tickformat": ","}
    size = charts.figure(curves, x="Training digits", y="PSNR (dB)", height=400, xaxis=ticks)
    return [
        Text(text),
        Row(
            [
                Chart("Taking the RNN apart", ablations, f"Each bar changes one thing. {_STORED}"),
                Chart(
                    "How much data training needs",
                    size,
                    "On digits at 25%. The RNN starts as a working solver, so it needs few examples. "
                    f"{_STORED}",
                ),
            ]
        ),
    ]
