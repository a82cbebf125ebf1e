"""One look for every chart: colours that suit colour-blind readers, on light and dark backgrounds.

The hues are those of Okabe and Ito and of Paul Tol. Colour is never the only cue: bars are labelled, and
lines also differ in dash and marker.
"""

import html
from dataclasses import dataclass
from typing import Any

from uwcore.methods import MethodTable

INPUT = "#8A8F98"
TRUTH = "#44AA99"
RESULT = "#1F83C4"
ALERT = "#D55E00"
SERIES = (RESULT, "#E69F00", "#009E73", "#CC79A7", "#56B4E9", ALERT, "#999933", "#AA4499")
"""For things other than methods: channels, sources, conditions."""
HEAT = "Viridis"

_COLOURS = {
    "baseline": ("#CC79A7", "#999933", "#AA4499", "#A08060", "#8877DD", "#CC6677"),
    "paper": (ALERT, "#E69F00", "#CC3311"),
    "ours": (RESULT, "#009E73", "#56B4E9", "#117733"),
}
_DASHES = {"baseline": "dot", "paper": "dash", "ours": "solid"}
_MARKERS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down")


@dataclass(frozen=True)
class Look:
    colour: str
    dash: str
    marker: str


def look(methods: MethodTable[Any], name: str) -> Look:
    """How a method is drawn everywhere: the paper's in warm colours, ours in cool ones, baselines muted."""
    origin = methods[name].origin
    place = [method.name for method in methods if method.origin == origin].index(name)
    colours = _COLOURS[origin]
    return Look(colours[place % len(colours)], _DASHES[origin], _MARKERS[place % len(_MARKERS)])


def series(index: int) -> str:
    return SERIES[index % len(SERIES)]


def plain(text: str) -> str:
    """Text that Plotly shows as typed. It would otherwise read tags, links and %{...} fields in it."""
    return html.escape(text, quote=False).replace("%{", "&#37;{")
