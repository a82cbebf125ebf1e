"""The chart shapes that the jobs share.

Traces and layouts are plain dicts in Plotly's JSON form (nested, with no `line_color` shorthand), wrapped
without validation: that is many times quicker than building graph objects. The tests validate them.
Whatever the signal's length, a chart sends no more points than a screen can show.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from uwcore.figures import style
from uwcore.methods import MethodTable

Trace = dict[str, Any]

MAX_LINE_POINTS = 2_000
MAX_CELLS = (256, 600)
CONFIG = {"displaylogo": False, "showSendToCloud": False, "modeBarButtonsToRemove": ["lasso2d", "select2d"]}


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 10}, "automargin": True, "zeroline": False, **options}


def figure(traces: Sequence[Trace], *, x: str, y: str, height: int = 340, **layout: Any) -> go.Figure:
    """A chart whose axes are titled `x` and `y`. Options in `xaxis=` and `yaxis=` are added to those axes."""
    layout = {
        "template": {"layout": {"colorway": style.SERIES}},
        "height": height,
        "margin": _margins(traces, legend=layout.get("showlegend", True)),
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        **layout,
        "xaxis": axis(x, **layout.get("xaxis", {})),
        "yaxis": axis(y, **layout.get("yaxis", {})),
    }
    return go.Figure({"data": list(traces), "layout": layout}, _validate=False)


def _margins(traces: Sequence[Trace], *, legend: bool) -> dict[str, float]:
    """Room for the labels, in pixels. Plotly widens a margin that is too narrow, but by drawing all again."""
    labels = [label for trace in traces if trace.get("orientation") == "h" for label in trace["y"]]
    entries = legend * sum(trace.get("showlegend", True) and "name" in trace for trace in traces)
    return {
        "l": max(68, 46 + 5.7 * max(map(len, labels), default=0)),
        "r": 92 if any("colorbar" in trace for trace in traces) else 20,
        "t": 64 if entries > 2 else 46 if entries > 1 else 30,
        "b": 64,
    }


def stack(
    panels: Mapping[str, Sequence[Trace]],
    *,
    x: str,
    y: str,
    panel_height: int = 130,
    same_scale: bool = True,
    **layout: Any,
) -> go.Figure:
    """Titled panels, one above the other, that zoom together. `yaxis=` options apply to each."""
    count, options = len(panels), layout.pop("yaxis", {})
    gap = 26 / (panel_height * count)
    traces: list[Trace] = []
    titles = []
    for row, (title, panel) in enumerate(panels.items()):
        number = str(row + 1) if row else ""
        top = 1 - row / count - gap
        linked = {"matches": "y"} if row and same_scale else {}
        domain = [max(1 - (row + 1) / count, 0), top]
        layout[f"yaxis{number}"] = {"domain": domain, **linked, **options}
        if row:
            layout[f"yaxis{number}"] = axis(y, **layout[f"yaxis{number}"])
        traces += [trace | {"yaxis": f"y{number}"} for trace in panel]
        place = {"xref": "paper", "yref": "paper", "x": 0, "y": top, "xanchor": "left", "yanchor": "bottom"}
        titles.append({"text": style.plain(title), "showarrow": False, **place})
    layout["xaxis"] = {"anchor": f"y{count if count > 1 else ''}", **layout.get("xaxis", {})}
    layout["annotations"] = titles + layout.get("annotations", [])
    return figure(traces, x=x, y=y, height=panel_height * count + 80, **{"showlegend": False, **layout})


def line(x: ArrayLike, y: ArrayLike, *, name: str, colour: str, **options: Any) -> Trace:
    """A line; a long one keeps the lowest and highest point of each short stretch, so no peak is lost."""
    values = np.asarray(y)
    kept = _extremes(values)
    return {
        "type": "scatter",
        "mode": "lines",
        "name": style.plain(name),
        "x": np.asarray(x)[kept],
        "y": values[kept].astype(np.float32),
        **options,
        "line": {"color": colour, "width": 1.5, **options.get("line", {})},
    }


def waveform(samples: np.ndarray, rate_hz: float, *, name: str, colour: str, start_s: float = 0) -> Trace:
    """A signal against time. Pass a rate in samples per millisecond for an axis in milliseconds."""
    kept = _extremes(samples)
    return line(start_s + kept / rate_hz, samples[kept], name=name, colour=colour, line={"width": 1})


def _extremes(values: np.ndarray) -> np.ndarray:
    if len(values) <= MAX_LINE_POINTS:
        return np.arange(len(values))
    stretch = -(-len(values) // (MAX_LINE_POINTS // 2 - 1))
    whole = len(values) // stretch * stretch
    kept = []
    for start, rows in (0, values[:whole].reshape(-1, stretch)), (whole, values[None, whole:]):
        if rows.size:
            starts = start + stretch * np.arange(len(rows))
            kept += [starts + rows.argmin(axis=1), starts + rows.argmax(axis=1)]
    return np.unique(np.concatenate(kept))


def heatmap(z: np.ndarray, *, x: ArrayLike, y: ArrayLike, unit: str, **options: Any) -> Trace:
    """A map of z[row, column] over y and x; a large one keeps the highest value of each patch."""
    centres = [np.asarray(y), np.asarray(x)]
    for dimension, limit in enumerate(MAX_CELLS):
        if (size := z.shape[dimension]) > limit:
            starts = np.arange(0, size, -(-size // limit))
            z = np.maximum.reduceat(z, starts, axis=dimension)
            centres[dimension] = np.add.reduceat(centres[dimension], starts) / np.diff(starts, append=size)
    return {
        "type": "heatmap",
        "z": np.ascontiguousarray(z, dtype=np.float32),
        "y": centres[0],
        "x": centres[1],
        "colorscale": style.HEAT,
        "colorbar": {"title": {"text": unit, "side": "right"}, "thickness": 12},
        "hovertemplate": f"%{{x:.4~r}}, %{{y:.4~r}}: %{{z:.3~r}} {unit}<extra></extra>",
        **options,
    }


def method_bars(
    methods: MethodTable[Any], values: Mapping[str, float], *, x: str, decimals: int = 1
) -> go.Figure:
    """One labelled bar for each method named in `values`, in the table's order."""
    shown = [method for method in methods if method.name in values]
    lengths = np.array([values[method.name] for method in shown], dtype=float)
    drawn = np.where(np.isfinite(lengths), lengths, 0)
    low, high = drawn.min(initial=0), drawn.max(initial=0)
    room = 0.18 * (high - low or 1)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": drawn,
        "y": [method.label for method in shown],
        "text": [f"{length:.{decimals}f}" if np.isfinite(length) else "n/a" for length in lengths],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": [style.look(methods, method.name).colour for method in shown]},
        "hovertext": [method.summary for method in shown],
        "hoverinfo": "text",
    }
    return figure(
        [bars],
        x=x,
        y="Method",
        height=110 + 32 * len(shown),
        xaxis={"range": [low - room * (low < 0), high + room], "zeroline": True, "fixedrange": True},
        yaxis={"autorange": "reversed", "fixedrange": True},
    )


def method_line(methods: MethodTable[Any], name: str, x: ArrayLike, y: ArrayLike, **options: Any) -> Trace:
    """One method's curve, in its own colour, dash and marker."""
    look = style.look(methods, name)
    drawn = {
        "mode": "lines+markers",
        "line": {"dash": look.dash, "width": 2},
        "marker": {"symbol": look.marker},
    }
    return line(x, y, name=methods[name].label, colour=look.colour, **drawn | options)


def level(value: float, label: str, *, colour: str = style.INPUT, vertical: bool = False) -> dict[str, Any]:
    """A labelled dashed line across a chart, for the layout's `shapes=`."""
    along, across = "yx" if vertical else "xy"
    return {
        "type": "line",
        f"{along}ref": "paper",
        f"{along}0": 0,
        f"{along}1": 1,
        f"{across}0": value,
        f"{across}1": value,
        "line": {"color": colour, "dash": "dash", "width": 1.5},
        "label": {"text": style.plain(label), "textposition": "end", "font": {"color": colour}},
    }
