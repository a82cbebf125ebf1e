"""A view's blocks, drawn with Streamlit."""

from collections.abc import Sequence
from functools import partial
from typing import assert_never

import streamlit as st

from uwcore.figures.charts import CONFIG
from uwcore.figures.listening import playable
from uwcore.figures.view import Audio, Block, Chart, Download, Note, Number, Row, Table, Text, Waveforms
from uwcore.files import csv_bytes, wav_bytes
from uwcore.ui.text import file_stem, plain

MAX_AUDIO_S = 60
MAX_TABLE_ROWS = 2_000


def numbers(headlines: Sequence[Number]) -> None:
    with st.grid(max(len(headlines), 1), min_column_width=150):
        for number in headlines:
            with st.container(border=True, height="stretch", gap=None):
                st.metric(plain(number.label), plain(number.value), help=plain(number.help))


def blocks(items: Sequence[Block], key: str) -> None:
    """Draw `items`. `key` tells this place on the page from every other."""
    for index, item in enumerate(items):
        with st.container(gap="xsmall"):
            _block(item, f"{key}/{index}")


def _block(block: Block, key: str) -> None:
    match block:
        case Text():
            st.markdown(plain(block.text))
        case Note():
            (st.warning if block.warning else st.info)(plain(block.text))
        case Chart():
            _title(block.title)
            st.plotly_chart(block.figure, key=key, config=CONFIG, alt=block.title)
            st.caption(plain(block.reading))
        case Waveforms():
            _waveforms(block, key)
        case Table():
            _table(block, key)
        case Audio():
            _audio(block, key)
        case Download():
            download(block, key)
        case Row():
            with st.grid(max(len(block.blocks), 1), min_column_width=340):
                blocks(block.blocks, key)
        case _:
            assert_never(block)


def download(block: Download, key: str) -> None:
    label = plain(block.label)
    st.download_button(
        label, block.make, block.file_name, key=key, on_click="ignore", icon=":material/download:"
    )


def _title(title: str) -> None:
    st.markdown(f"**{plain(title)}**")


@st.fragment
def _waveforms(block: Waveforms, key: str) -> None:
    """Dragging across the chart asks the server for that stretch, so zooming reveals every sample."""
    extent = (block.start_s, block.rate_hz, max(map(len, block.signals.values())))
    zoomed, span_s = st.session_state.get(f"{key}/zoom", (extent, None))
    span_s = span_s if zoomed == extent else None

    def zoom() -> None:
        for box in st.session_state[key].selection.box:
            st.session_state[f"{key}/zoom"] = extent, (min(box["x"]), max(box["x"]))

    _title(block.title)
    figure = block.figure(span_s, dragmode="select", selectdirection="h")
    st.plotly_chart(figure, key=key, config=CONFIG, on_select=zoom, selection_mode="box", alt=block.title)
    st.caption(plain(block.reading) + " Drag across a stretch to see it in full detail.")
    if span_s:
        forget = partial(st.session_state.pop, f"{key}/zoom", None)
        st.button("Zoom out", key=f"{key}/out", on_click=forget, icon=":material/zoom_out:")


def _table(block: Table, key: str) -> None:
    _title(block.title)
    formats = {name: st.column_config.NumberColumn(format=f"%.{n}f") for name, n in block.decimals.items()}
    shown = {name: column[:MAX_TABLE_ROWS] for name, column in block.columns.items()}
    st.dataframe(shown, hide_index=True, column_config=formats, placeholder="", key=key, alt=block.title)
    cut = any(len(column) > MAX_TABLE_ROWS for column in block.columns.values())
    st.caption(
        plain(block.reading) + cut * f" These are the first {MAX_TABLE_ROWS:,} rows; the CSV holds them all."
    )
    download(
        Download("CSV", f"{file_stem(block.title)}.csv", partial(csv_bytes, block.columns)), f"{key}/csv"
    )


def _audio(block: Audio, key: str) -> None:
    _title(block.title)
    files, caption = playable(block.clips, block.rate_hz, limit_s=MAX_AUDIO_S)
    with st.grid(3, min_column_width=240):
        for name, clip in block.clips.items():
            with st.container(border=True, gap="xsmall"):
                st.text(name)
                st.audio(files[name], alt=name)
                whole = Download("WAV", f"{file_stem(name)}.wav", partial(wav_bytes, clip, block.rate_hz))
                download(whole, f"{key}/{name}")
    st.caption(caption)
