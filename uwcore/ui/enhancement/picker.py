"""Selecting a pulse on the spectrogram, for a visitor who does not know its parameters."""

import streamlit as st

from uwcore.enhancement import PulseEstimate, estimate_pulse
from uwcore.errors import InputError
from uwcore.figures.charts import CONFIG
from uwcore.figures.enhancement.picker import LONGEST_S, Box, picker_figure
from uwcore.recording import Recording
from uwcore.ui.inputs import Input
from uwcore.ui.page import Page

SHAPE_LABELS = {
    "lfm": "Linear sweep (LFM)",
    "hfm": "Hyperbolic sweep (HFM)",
    "tone": "Tone burst",
    "replica": "Replica from a file",
}
BOX = "enh/box"


def toggle(page: Page) -> bool:
    help = "Draw a box around one pulse, and its frequencies and duration are measured for you."
    return page.toggle("pick", "Select it on the spectrogram", help=help, private=True)


def show(page: Page, upload: Input) -> None:
    drawn_on, box = st.session_state.get(BOX, (None, None))
    box = box if drawn_on == upload.code else None
    estimate = page.compute(_estimate, upload.recording, box) if box else None
    found = estimate if isinstance(estimate, PulseEstimate) else None
    key = f"{BOX}/{box}"  # a new chart for each zoom, without the last one's selection

    def select() -> None:
        for drawn in st.session_state[key].selection.box:
            span_s = tuple(sorted(time_s - upload.start_s for time_s in drawn["x"]))
            st.session_state[BOX] = upload.code, (span_s, tuple(sorted(drawn["y"])))

    with page.top, st.container(border=True):
        st.markdown(
            "**Drag a box around one pulse.** The picture zooms to each box, so you can close in by steps."
        )
        figure = page.compute(picker_figure, upload.recording, box, found, start_s=upload.start_s)
        st.plotly_chart(
            figure, key=key, config=CONFIG, on_select=select, selection_mode="box", alt="Spectrogram"
        )
        if found:
            st.success(_described(found))
        elif estimate:
            st.warning(str(estimate))
        elif upload.recording.duration_s > LONGEST_S:
            st.caption(f"These are the first {LONGEST_S} s. Choose a time range above to see another part.")
        with st.container(horizontal=True):
            if found:
                st.button("Search for this pulse", type="primary", on_click=_use, args=(page, found))
            if box:
                st.button(
                    "Zoom out", on_click=st.session_state.pop, args=(BOX, None), icon=":material/zoom_out:"
                )


def _estimate(recording: Recording, box: Box) -> PulseEstimate | InputError:
    try:
        return estimate_pulse(recording.samples[0], rate_hz=recording.rate_hz, span_s=box[0], band_hz=box[1])
    except InputError as error:
        return error


def _described(estimate: PulseEstimate) -> str:
    band = f"{estimate.start_hz:,.0f}" + f" to {estimate.end_hz:,.0f}" * (estimate.shape != "tone")
    duration = f"{1e3 * estimate.duration_s:,.5g} ms"
    return f"{SHAPE_LABELS[estimate.shape]}: {band} Hz in {duration}. The crosses mark its ends."


def _use(page: Page, estimate: PulseEstimate) -> None:
    values = {
        "from": estimate.start_hz,
        "to": estimate.end_hz,
        "duration": min(1e3 * estimate.duration_s, 30_000.0),
    }
    page.set(
        {name: float(f"{value:.6g}") for name, value in values.items()}
        | {"shape": estimate.shape, "pick": False}
    )
