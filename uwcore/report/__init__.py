"""A view as one HTML file that opens offline and makes no request."""

import base64
import math
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from typing import Any

import jinja2
import numpy as np
import plotly.graph_objects as go
import plotly.io
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from uwcore import __version__
from uwcore.errors import InputError
from uwcore.figures.charts import CONFIG
from uwcore.figures.listening import playable
from uwcore.figures.view import Block, Note, Tab, View

MAX_AUDIO_S = 20
MAX_TABLE_ROWS = 500


def report_html(
    view: View,
    *,
    title: str,
    inputs: Sequence[str] = (),
    notes: Sequence[str] = (),
    settings: Mapping[str, str] | None = None,
    credit: str = "",
) -> str:
    """The report of `view`, with every tab open. `inputs` and `notes` describe the files behind it."""
    return _template().render(
        view=view,
        sections=[(tab.title, _blocks(tab)) for tab in view.tabs],
        title=title,
        inputs=inputs,
        notes=notes,
        settings=settings or {},
        credit=credit,
        version=__version__,
        today=date.today().isoformat(),
        plotly_js=Markup(get_plotlyjs()),
        config=CONFIG,
    )


def _blocks(tab: Tab) -> Sequence[Block]:
    try:
        return tab.build()
    except InputError as error:
        return [Note(str(error), warning=True)]


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("uwcore.report", "."), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "base64": lambda data: base64.b64encode(data).decode(),
        "figure_json": _figure_json,
        "cell": _cell,
    }
    environment.globals |= {"playable": playable, "audio_s": MAX_AUDIO_S, "max_rows": MAX_TABLE_ROWS}
    return environment.get_template("report.html")


def _figure_json(figure: go.Figure) -> Markup:
    """Plotly writes <, > and / as escapes, so no text in a figure can end its script element."""
    return Markup(plotly.io.to_json(figure, validate=False))


def _cell(value: Any, decimals: int | None) -> str:
    if not isinstance(value, float | np.floating):
        return "" if value is None else str(value)
    if math.isnan(value):
        return ""
    return f"{value:.6g}" if decimals is None else f"{value:.{decimals}f}"
