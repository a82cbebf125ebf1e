"""The Scores and Errors tabs."""

import io
from functools import partial

import numpy as np
from PIL import Image

from uwcore.figures import charts
from uwcore.figures.sparse.case import LABELS, PAPER, Case
from uwcore.figures.sparse.gallery import gallery
from uwcore.figures.view import Block, Chart, Download, Row, Table
from uwcore.sparse import METHODS
from uwcore.sparse.comparison import OWN
from uwcore.sparse.methods import BEST, PURSUITS


def _file(case: Case, method: str) -> bytes:
    values, file = case.comparison.restored(method), io.BytesIO()
    if case.is_table:
        np.savetxt(file, values, fmt="%.9g", delimiter=",")
    else:
        Image.fromarray(np.rint(255 * values.clip(0, 1)).astype(np.uint8)).save(file, "PNG")
    return file.getvalue()


def scores_tab(case: Case) -> list[Block]:
    estimates = case.comparison.estimates
    psnr = {name: estimate.psnr_db for name, estimate in estimates.items()}
    table = Table(
        "Scores",
        {
            "Method": [LABELS[name] for name in estimates],
            "Measurement matrix": ["random" if name in PURSUITS else "learned" for name in estimates],
            "PSNR (dB)": list(psnr.values()),
            "SSIM": [estimate.ssim for estimate in estimates.values()],
            "Time (ms)": [1000 * estimate.seconds for estimate in estimates.values()],
        },
        "SSIM is 1 when the structure matches exactly. A learned matrix needs a sensor that can be built to "
        "apply it; a random one suits any data.",
        {"PSNR (dB)": 1, "SSIM": 3, "Time (ms)": 1},
    )
    bars = Chart(
        "PSNR by method",
        charts.method_bars(METHODS, psnr, x="PSNR (dB)"),
        "Longer is better: 3 dB more is half the squared error. The first three methods measure with a "
        "random matrix; the rest learn what to measure, which is much of their lead.",
    )
    suffix = "csv" if case.is_table else "png"
    downloads = [
        Download(
            f"Reconstruction by {LABELS[name]} ({suffix.upper()})",
            f"reconstruction-{name}.{suffix}",
            partial(_file, case, name),
        )
        for name in estimates
        if name in (case.comparison.best, BEST, PAPER, OWN)
    ]
    return [bars, table, Row(downloads)]


def errors_tab(case: Case) -> list[Block]:
    truth = case.comparison.image[case.window]
    maps = {
        LABELS[name]: abs(estimate.image[case.window] - truth)
        for name, estimate in case.comparison.estimates.items()
    }
    reading = "The size of each pixel's error, on one scale where the input spans 1: brighter is worse."
    return [Chart("Error maps", gallery(case, maps, errors=True), reading), _measurements(case)]


def _measurements(case: Case) -> Row:
    readings = {
        "bp": "Each row is one random mixture of a column. All rows carry about as much.",
        PAPER: "Each row is one learned pattern, the strongest first.",
    }
    shown = []
    for name, reading in readings.items():
        values = case.comparison.estimates[name].measurements[:64, :256]
        limit = float(np.quantile(abs(values), 0.98)) or 1
        rows, columns = map(np.arange, values.shape)
        trace = charts.heatmap(np.asarray(values), x=columns, y=rows, unit="Value", zmin=-limit, zmax=limit)
        figure = charts.figure(
            [trace], x="Time step", y="Measurement", height=240, yaxis={"autorange": "reversed"}
        )
        cut = values.size < case.comparison.measurement_count
        shown.append(
            Chart(f"What {LABELS[name]} is given", figure, reading + cut * " Only the first are shown.")
        )
    return Row(shown)
