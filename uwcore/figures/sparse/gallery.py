"""Images side by side, which zoom together."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from uwcore.figures import charts, style
from uwcore.figures.sparse.case import Case

MAX_SIDE = 256
_ACROSS = 4
_GREY = [[0, "#000000"], [1, "#FFFFFF"]]


def _reduced(image: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """The means of patches, and the patch's size, such that no side exceeds MAX_SIDE."""
    steps = [-(-size // MAX_SIDE) for size in image.shape]
    for dimension, step in enumerate(steps):
        starts = np.arange(0, image.shape[dimension], step)
        counts = np.diff(starts, append=image.shape[dimension])
        image = np.add.reduceat(image, starts, axis=dimension) / np.expand_dims(counts, 1 - dimension)
    return image, steps


def gallery(case: Case, images: Mapping[str, np.ndarray], *, errors: bool = False) -> go.Figure:
    """One panel per title, each already cut to the case's window. `errors` get a colour bar."""
    low = 0.0 if errors or case.comparison.image.min() > -0.05 else -1.0
    reduced = {title: _reduced(image) for title, image in images.items()}
    high = max(float(np.median([np.quantile(z, 0.99) for z, _ in reduced.values()])), 1e-4) if errors else 1.0
    across = 2 if case.narrow else _ACROSS if len(images) <= 2 * _ACROSS else _ACROSS + 1
    rows = -(-len(images) // across)
    x_title, y_title = ("Column", "Row") if case.is_picture else ("Time step", "Row (delay tap)")
    common = {"showgrid": False, "zeroline": False, "constrain": "domain"}
    traces, layout, titles = [], {}, []
    for index, (title, (z, steps)) in enumerate(reduced.items()):
        row, column = divmod(index, across)
        place = (rows - 1 - row) * across + column  # the first pair of axes, which has the titles, is lowest
        number = str(place + 1) if place else ""
        x, y = f"x{number}", f"y{number}"
        trace: dict[str, Any] = {
            "type": "heatmap",
            "z": np.rint(255 * np.clip((z - low) / (high - low), 0, 1)).astype(np.uint8),
            "xaxis": x,
            "yaxis": y,
            "coloraxis": "coloraxis",
            "hoverinfo": "x+y",
        }
        for name, part, step in zip("yx", case.window, steps, strict=True):
            trace |= {f"{name}0": (part.start or 0) + (step - 1) / 2, f"d{name}": step}
        traces.append(trace)
        layout[f"xaxis{number}"] = common | {
            "anchor": y,
            "domain": [column / across, (column + 0.96) / across],
        }
        domain = [(rows - 1 - row) / rows, (rows - row - 0.2) / rows]
        layout[f"yaxis{number}"] = common | {"anchor": x, "domain": domain, "autorange": "reversed"}
        if place:
            layout[f"xaxis{number}"] |= {"matches": "x", "visible": False}
            layout[f"yaxis{number}"] |= {"matches": "y", "visible": False}
        where = {"xref": f"{x} domain", "yref": f"{y} domain", "x": 0.5, "y": 1, "yanchor": "bottom"}
        titles.append({"text": title, "showarrow": False, "font": {"size": 12}, **where})
    if case.is_picture:
        layout["yaxis"] |= {"scaleanchor": "x"}
    colour_bar = {"title": {"text": "Error", "side": "right"}, "thickness": 10, "tickvals": [0, 255]}
    colours = {
        "cmin": 0,
        "cmax": 255,
        "colorscale": _GREY if case.is_picture and not errors else style.HEAT,
        "showscale": errors,
        "colorbar": colour_bar | {"ticktext": ["0", f"{high:.2g}"]},
    }
    options: dict[str, Any] = {"annotations": titles, "coloraxis": colours, **layout}
    margin = {"l": 50, "r": 0, "t": 24, "b": 54}
    return charts.figure(
        traces,
        x=x_title,
        y=y_title,
        height=70 + (180 if case.narrow else 220) * rows,
        margin=margin,
        **options,
    )
