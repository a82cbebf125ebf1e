"""How well each method tells the conditions apart, and how it scored each clip."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from uwcore.assessment import METHODS, Accuracy, Model, Verdict
from uwcore.errors import InputError
from uwcore.figures import charts, style
from uwcore.figures.view import Block, Chart, Compute, Note, Row, Table


def accuracies(
    models: Mapping[str, Model], compute: Compute, *, same_setup: bool, shuffled: bool = False
) -> dict[str, Accuracy]:
    return {
        name: compute(Model.accuracy, model, same_setup=same_setup, shuffled=shuffled)
        for name, model in models.items()
    }


def accuracy_chart(honest: Mapping[str, Accuracy], leaky: Mapping[str, Accuracy]) -> Chart:
    labels, first = [METHODS[name].label for name in honest], next(iter(honest.values()))
    shares = 100 * np.array([each.share for each in honest.values()])
    low, high = 100 * np.array([each.interval for each in honest.values()]).T
    colours = [style.look(METHODS, name).colour for name in honest]
    bars = {
        "type": "bar",
        "name": f"Split by {first.split}",
        "x": labels,
        "y": shares,
        "marker": {"color": colours},
        "error_y": {"array": high - shares, "arrayminus": shares - low, "color": style.INPUT},
    }
    flattering = {
        "type": "bar",
        "name": "Leaky split",
        "x": labels,
        "y": [100 * each.share for each in leaky.values()],
        "marker": {"color": colours, "pattern": {"shape": "/"}, "opacity": 0.7},
    }
    chance = charts.level(100 / len(first.conditions), "chance")
    figure = charts.figure(
        [bars, flattering],
        x="Method",
        y="Clips labelled right (%)",
        shapes=[chance],
        yaxis={"range": [0, 105]},
    )
    reading = (
        f"Solid bars are honest, with a 95% interval. {first.caveat} Hatched bars put clips of each "
        "recording on both sides of the split, and so reward remembering it."
    )
    return Chart("Accuracy on held-back clips", figure, reading)


def _confusion(name: str, accuracy: Accuracy) -> Chart:
    names = [style.plain(condition) for condition in accuracy.conditions]
    cells = {
        "type": "heatmap",
        "z": accuracy.confusion,
        "x": names,
        "y": names,
        "zmin": 0,
        "texttemplate": "%{z}",
        "colorscale": style.HEAT,
        "showscale": False,
        "hovertemplate": "%{y}, labelled %{x}: %{z} clips<extra></extra>",
    }
    category = {"type": "category", "showgrid": False}
    figure = charts.figure(
        [cells],
        x="Labelled as",
        y="Truly",
        height=260,
        xaxis=category,
        yaxis=category | {"autorange": "reversed"},
    )
    return Chart(
        f"Confusion matrix: {METHODS[name].label}", figure, "Clips on the diagonal were labelled right."
    )


def _scores(name: str, verdict: Verdict) -> Chart:
    traces = [
        charts.line(
            verdict.clip_times_s,
            scores,
            name=condition,
            colour=style.series(index),
            mode="lines+markers" if len(scores) < 60 else "lines",
            marker={"symbol": index, "size": 8},
        )
        for index, (condition, scores) in enumerate(verdict.clip_scores.items())
    ]
    label = METHODS[name].function.score_label
    figure = charts.figure(traces, x="Time (s)", y=label, height=260, showlegend=True)
    reading = "One score per clip of the assessed recording. The highest wins, however low it is."
    return Chart(f"Scores per clip: {METHODS[name].label}", figure, reading)


def accuracy_blocks(
    models: Mapping[str, Model], verdicts: Mapping[str, Verdict], compute: Compute, *, same_setup: bool
) -> list[Block]:
    """The tab. Without `verdicts` the accuracy chart leads the page, and is not repeated here."""
    featured = [name for name in models if METHODS[name].origin != "baseline"] or list(models)
    scores = [Row([_scores(name, verdicts[name]) for name in featured])] if verdicts else []
    try:
        honest = accuracies(models, compute, same_setup=same_setup)
    except InputError as reason:
        return [Note(str(reason)), *scores]
    leaky = accuracies(models, compute, same_setup=same_setup, shuffled=True)
    columns: dict[str, list[Any]] = {
        "Method": [METHODS[name].label for name in honest],
        "Right (%)": [100 * each.share for each in honest.values()],
        "Interval from (%)": [100 * each.interval[0] for each in honest.values()],
        "Interval to (%)": [100 * each.interval[1] for each in honest.values()],
        "Leaky split (%)": [100 * each.share for each in leaky.values()],
    }
    first = next(iter(honest.values()))
    reading = (
        f"{first.confusion.sum()} clips. The interval counts the {first.units} parts that were held back, "
        "since the clips of one part stand or fall together."
    )
    return [
        *([accuracy_chart(honest, leaky)] if verdicts else []),
        Table("Accuracy", columns, reading, dict.fromkeys(list(columns)[1:], 1)),
        Row([_confusion(name, honest[name]) for name in featured]),
        *scores,
    ]
