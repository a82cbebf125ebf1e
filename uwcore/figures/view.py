"""What a result looks like, as blocks that `uwcore.ui` draws on a page and `uwcore.report` writes as HTML.

Every string in a block is plain text: both escape it, so it may hold a file's or a condition's name.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ParamSpec, Protocol, TypeVar

import numpy as np
import plotly.graph_objects as go

from uwcore.figures import charts, style

P = ParamSpec("P")
R = TypeVar("R")


class Compute(Protocol):
    """Calls a function. A page passes its own, which caches the result and shows progress."""

    def __call__(self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R: ...


def directly(function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
    """The `Compute` for use outside a page."""
    return function(*args, **kwargs)


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Note:
    """A sentence set apart in a box."""

    text: str
    warning: bool = False


@dataclass(frozen=True)
class Number:
    """A headline number. `value` is short and carries its unit; `help` says what it means."""

    label: str
    value: str
    help: str


@dataclass(frozen=True)
class Chart:
    """`reading` is a line on how to read the chart."""

    title: str
    figure: go.Figure
    reading: str


@dataclass(frozen=True)
class Waveforms:
    """Signals of one rate, one panel each. A page redraws the stretch that the visitor drags across."""

    title: str
    signals: Mapping[str, np.ndarray]
    rate_hz: float
    reading: str
    colours: Mapping[str, str] = field(default_factory=dict)
    same_scale: bool = True
    start_s: float = 0.0
    unit: str = "Amplitude"

    def figure(self, span_s: tuple[float, float] | None = None, **layout: Any) -> go.Figure:
        part = slice(0, None)
        if span_s:
            first, last = (max(round((time - self.start_s) * self.rate_hz), 0) for time in span_s)
            part = slice(first, max(last, first + 2) + 1)
        start_s = self.start_s + part.start / self.rate_hz
        panels = {}
        for index, (name, samples) in enumerate(self.signals.items()):
            colour = self.colours.get(name, style.series(index))
            panels[name] = [
                charts.waveform(samples[part], self.rate_hz, name=name, colour=colour, start_s=start_s)
            ]
        return charts.stack(
            panels, x="Time (s)", y=self.unit, panel_height=110, same_scale=self.same_scale, **layout
        )


@dataclass(frozen=True)
class Table:
    """A sortable table with a CSV download. `decimals` rounds columns for display only."""

    title: str
    columns: Mapping[str, Sequence[Any] | np.ndarray]
    reading: str
    decimals: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Audio:
    """1-D clips to hear at one shared gain, each with a WAV download in its own units."""

    title: str
    clips: Mapping[str, np.ndarray]
    rate_hz: float


@dataclass(frozen=True)
class Download:
    """A button on the page; `make` runs when it is clicked. Reports leave it out."""

    label: str
    file_name: str
    make: Callable[[], bytes]


@dataclass(frozen=True)
class Row:
    """Blocks side by side where there is room, and one above the other on a phone."""

    blocks: Sequence["Block"]


Block = Text | Note | Chart | Waveforms | Table | Audio | Download | Row


@dataclass(frozen=True)
class Tab:
    """Blocks that are built only when the tab is opened or a report is written."""

    title: str
    build: Callable[[], Sequence[Block]]


@dataclass(frozen=True)
class View:
    """A whole result: what it means, its numbers, the main comparison, then the details.

    `code` is a script that prints the numbers again.
    """

    summary: str
    numbers: Sequence[Number]
    blocks: Sequence[Block]
    tabs: Sequence[Tab] = ()
    code: str = ""
