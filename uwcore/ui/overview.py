"""What was read from the uploads: a line, any notes, and a fold with an overview and the controls."""

from collections.abc import Mapping, Sequence

import numpy as np
import streamlit as st

from uwcore.errors import InputError
from uwcore.figures import charts, style
from uwcore.figures.view import Chart, Table
from uwcore.files import StoredRecording
from uwcore.ui import draw
from uwcore.ui.page import Page
from uwcore.ui.selection import Selection
from uwcore.ui.text import plain

MAX_PANELS = 8
MAX_MESSAGES = 3


def seconds(time_s: float) -> str:
    return f"{time_s:,.0f} s" if time_s >= 1000 else f"{time_s:.4g} s"


def described(selection: Selection) -> str:
    """Such as "dive.wav: 60 s, 48,000 Hz, 2 channels; using Channel 2, 5 s to 20 s"."""
    count = selection.opened.stored.channels
    whole = (
        f"{seconds(selection.duration_s)}, {selection.rate_hz:,.10g} Hz, {count} channel{'s' * (count > 1)}"
    )
    return f"{selection.opened.upload.name}: {whole}" + (
        f"; using {part}" if (part := _part(selection)) else ""
    )


def _part(selection: Selection) -> str:
    parts = list(selection.channel_names) if "channels" in selection.options else []
    if selection.options.keys() & {"start_s", "stop_s"}:
        parts.append(f"{seconds(selection.start_s)} to {seconds(selection.stop_s)}")
    return ", ".join(parts)


def messages(page: Page, by_file: Mapping[str, str], *, refused: bool) -> None:
    """Each file's message. Past the first few they are folded away, so that the result stays in sight."""
    notes = [f"{name}{' is not used.' if refused else ':'} {text}" for name, text in by_file.items()]
    page.notes += notes
    lines = [plain(note) for note in notes]
    if lines:
        box, icon = (st.error, ":material/error:") if refused else (st.info, ":material/info:")
        box("  \n".join(lines[:MAX_MESSAGES]), icon=icon)
    if rest := lines[MAX_MESSAGES:]:
        st.expander(f"{len(rest)} more {'not used' if refused else 'with notes'}").markdown("  \n".join(rest))


def show(page: Page, key: str, label: str, selections: Sequence[Selection]) -> None:
    single = len(selections) == 1
    total_s = sum(max(one.stop_s - one.start_s, 0) for one in selections)
    line = described(selections[0]) if single else f"{len(selections)} files, {seconds(total_s)} in use"
    st.markdown(f":material/audio_file: **{plain(label)}** · {plain(line)}")
    fold = st.expander("Overview, channel and time range", key=f"{key}/overview", on_change="rerun")
    if not fold.open:
        return
    with fold:
        selection = selections[0]
        if not single:
            draw.blocks([_table(selections)], f"{key}/files")
            by_name = {one.opened.upload.name: one for one in selections}
            help = "Each file keeps its own channel and time range."
            selection = by_name[st.selectbox("File", list(by_name), key=f"{key}/shown", help=help)]
        selection.controls(alone=single)
        if not single:
            st.button(
                "Use these for every file", f"{key}/copy", on_click=selection.copy_to, args=(selections,)
            )
        opened, channels = selection.opened, selection.channels[:MAX_PANELS]
        outline = opened.upload.compute(page, StoredRecording.outline, opened.stored, channels=channels)
        if not isinstance(outline, InputError):
            draw.blocks([_chart(selection, *outline)], f"{key}/outline")


def _table(selections: Sequence[Selection]) -> Table:
    columns: dict[str, Sequence[str] | np.ndarray] = {
        "File": [one.opened.upload.name for one in selections],
        "Length (s)": np.array([one.duration_s for one in selections]),
        "Rate (Hz)": np.array([one.rate_hz for one in selections]),
        "Channels": np.array([one.opened.stored.channels for one in selections]),
        "In use": [_part(one) or "all" for one in selections],
    }
    return Table("Files read", columns, "What was found in each file.", {"Length (s)": 2})


def _chart(selection: Selection, frames: np.ndarray, values: np.ndarray) -> Chart:
    panels = {
        f"{name} ({channel + 1})" if selection.channel_names.count(name) > 1 else name: [
            charts.line(frames / selection.rate_hz, row, name=name, colour=style.INPUT, line={"width": 1})
        ]
        for channel, name, row in zip(selection.channels, selection.channel_names, values, strict=False)
    }
    in_use = {
        "type": "rect",
        "x0": selection.start_s,
        "x1": selection.stop_s,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
    }
    in_use |= {"fillcolor": style.RESULT, "opacity": 0.15, "line": {"width": 0}}
    figure = charts.stack(
        panels, x="Time (s)", y="Amplitude", panel_height=100, same_scale=False, shapes=[in_use]
    )
    cut = f" The first {MAX_PANELS} channels are drawn." * (len(selection.channels) > MAX_PANELS)
    return Chart("The whole file", figure, f"The shaded stretch is in use.{cut}")
