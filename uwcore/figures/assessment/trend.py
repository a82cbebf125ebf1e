"""Many recordings at once: a trend and a table."""

from collections.abc import Mapping

import numpy as np

from uwcore.assessment import METHODS, Batch
from uwcore.figures import charts, style
from uwcore.figures.assessment.evidence import alarm_limit
from uwcore.figures.view import Chart, Table


def trend_chart(batches: Mapping[str, Batch]) -> Chart:
    names = next(iter(batches.values())).names
    numbers, hover = np.arange(1, len(names) + 1), [style.plain(name) for name in names]
    traces = [
        charts.method_line(METHODS, name, numbers, batch.columns["Novelty"], hovertext=hover)
        for name, batch in batches.items()
    ]
    figure = charts.figure(
        traces,
        x="Recording, in the table's order",
        y="Novelty",
        height=300,
        shapes=[alarm_limit()],
        xaxis={"dtick": 1 + len(names) // 15},
    )
    return Chart("Trend", figure, "One point above the limit may be a false alarm; a run or a climb is not.")


def batch_table(batches: Mapping[str, Batch]) -> Table:
    (_, first), *others = batches.items()
    columns = {"No.": list(range(1, len(first.names) + 1)), **first.columns}
    wide = {name: columns.pop(name) for name in ("New lines (Hz)", "Details")}
    columns |= {METHODS[name].label: batch.columns["Verdict"] for name, batch in others}
    reading = "Click a heading to sort. Novelty above 1 is unfamiliar."
    return Table("All recordings", columns | wide, reading, {"Novelty": 2, "Level change (dB)": 1})
