"""Which part of an uploaded recording the visitor wants: its variable, rate, channels and time range.

Choices are read from Streamlit's state rather than from the controls, so that they hold for every file of
a batch while only one file's controls are drawn.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from uwcore.errors import InputError
from uwcore.files import ChoiceError, StoredRecording, open_recording
from uwcore.files.limits import MAX_SAMPLES
from uwcore.ui.page import Page
from uwcore.ui.results import RESULTS
from uwcore.ui.text import plain
from uwcore.ui.uploads import Upload

_RATE: dict[str, Any] = {
    "min_value": 0.001,
    "max_value": 1e10,
    "value": None,
    "step": 1000.0,
    "format": "%.10g",
    "persist_state": "session",
}


@dataclass(frozen=True)
class Opened:
    """An upload whose layout is known. `variable` is the visitor's answer, if the file needed one."""

    upload: Upload
    stored: StoredRecording
    variable: list[str] | None

    def key(self, *parts: object) -> str:
        return "/".join(map(str, (self.upload.path.name, self.variable, *parts)))


@dataclass(frozen=True)
class Selection:
    """`given_hz` is the rate that the visitor typed, if any; `longest_s` is what memory allows."""

    opened: Opened
    rate_hz: float
    given_hz: float | None
    channels: list[int]
    start_s: float
    stop_s: float
    longest_s: float
    many_channels: bool

    @property
    def duration_s(self) -> float:
        return self.opened.stored.frames / self.rate_hz

    @property
    def channel_names(self) -> tuple[str, ...]:
        return tuple(self.opened.stored.channel_names[channel] for channel in self.channels)

    @property
    def options(self) -> dict[str, Any]:
        """The arguments of `read_recording` that differ from its defaults."""
        options = {
            "rate_hz": self.given_hz,
            "channels": self.channels if len(self.channels) < self.opened.stored.channels else None,
            "start_s": self.start_s,
            "stop_s": self.stop_s if self.stop_s < self.duration_s else None,
        }
        return {name: value for name, value in options.items() if value}

    def copy_to(self, others: Sequence["Selection"]) -> None:
        """Give other files this one's channels, where they have them, and its time range."""
        state = st.session_state
        for other in others:
            if self.channels[-1] < other.opened.stored.channels:
                state[other.opened.key("channels")] = (
                    self.channels if self.many_channels else self.channels[0]
                )
            state[other.opened.key("From", other.rate_hz)] = self.start_s
            state[other.opened.key("To", other.rate_hz)] = self.options.get("stop_s", other.duration_s)

    def _keep_length(self) -> None:
        """A start moved past the end takes the end with it."""
        start, stop = (self.opened.key(label, self.rate_hz) for label in ("From", "To"))
        if st.session_state[stop] <= st.session_state[start] < self.duration_s:
            length_s = self.stop_s - self.start_s if self.stop_s > self.start_s else self.duration_s
            st.session_state[stop] = min(st.session_state[start] + length_s, self.duration_s)

    def controls(self, *, alone: bool) -> None:
        opened, names = self.opened, self.opened.stored.channel_names
        kept: dict[str, Any] = {"persist_state": "session"}
        with st.grid(4, min_column_width=170):
            if len(names) > 1:
                kept_channels = {**kept, "key": opened.key("channels"), "format_func": names.__getitem__}
                if self.many_channels:
                    help = "The channels to use. With none chosen, all are used."
                    st.multiselect(
                        "Channels", range(len(names)), placeholder="All", help=help, **kept_channels
                    )
                else:
                    st.selectbox("Channel", range(len(names)), help="The channel to use.", **kept_channels)
            times = {**kept, "step": 10.0 ** math.floor(math.log10(self.duration_s / 10)), "format": "%.8g"}
            for label, time_s, moved in ("From", self.start_s, self._keep_length), ("To", self.stop_s, None):
                help = "The time range to use, from the start of the file."
                key = opened.key(label, self.rate_hz)
                st.number_input(
                    f"{label} (s)", 0.0, None, time_s, key=key, help=help, on_change=moved, **times
                )
            asked = alone and opened.stored.rate_hz is None
            if not (opened.stored.rate_is_stated or asked):
                help = "Type a rate here only if the one in use is wrong for this file."
                shown = f"{self.rate_hz:.10g}"
                st.number_input(
                    "Other rate (Hz)", key=opened.key("rate"), placeholder=shown, help=help, **_RATE
                )


def open_uploads(page: Page, uploads: Sequence[Upload]) -> tuple[list[Opened], dict[str, str]]:
    """The files that open, and the others' refusals. Those with the same variables share one question."""
    opened, refusals = [], {}
    answers: dict[tuple[str, ...], list[str]] = {}
    for upload in uploads:
        variable = None
        stored = upload.compute(page, open_recording, upload.path, name=upload.name)
        if isinstance(stored, ChoiceError):
            if (names := tuple(stored.choices)) not in answers:
                answers[names] = ask_variable(upload, stored, several=stored.what == "variable")
            if not (variable := answers[names]):
                continue
            stored = upload.compute(page, open_recording, upload.path, name=upload.name, variable=variable)
        if isinstance(stored, InputError):
            refusals[upload.name] = str(stored)
        else:
            opened.append(Opened(upload, stored, variable))
    return opened, refusals


def ask_variable(upload: Upload, question: ChoiceError, *, several: bool) -> list[str]:
    def spell(name: str) -> str:
        return f"{name} ({question.choices[name]})" if question.choices[name] else name

    label = f"Which {question.what} of {plain(upload.name)} should be used?"
    options: dict[str, Any] = {"key": f"{upload.path.name}/variable", "persist_state": "session"}
    if several:
        help = "Several of equal length become channels. The choice holds for all files like this one."
        return st.multiselect(label, list(question.choices), format_func=spell, help=help, **options)
    chosen = st.selectbox(
        label, list(question.choices), None, spell, help="The file holds several.", **options
    )
    return [chosen] if chosen else []


def ask_rate(lacking: list[Opened]) -> float | None:
    """One question for all the files that give no usable rate."""
    first, others = lacking[0], len(lacking) - 1
    also = f" The rate that you give also applies to {others} more." if others else ""
    key = first.key("missing-rate")
    message = plain(f"{first.upload.name}: {first.stored.rate_problem}{also}")
    if st.session_state.get(key) is None:
        st.warning(f"{message} Enter the sample rate to go on; it is never guessed.", icon=":material/help:")
    help = "Samples per second in each channel, as set on the recorder."
    return st.number_input("Sample rate (Hz)", key=key, help=help, width=260, **_RATE)


def select(
    opened: Opened, missing_hz: float | None, *, many_channels: bool, first_s: float, share: float
) -> Selection | None:
    """The visitor's choices, within this file's `share` of memory; None while it has no rate."""
    stored, state = opened.stored, st.session_state
    given_hz = state.get(opened.key("rate")) or (None if stored.rate_hz else missing_hz)
    if not (rate_hz := given_hz or stored.rate_hz):
        return None
    picked = state.get(opened.key("channels"))
    channels = sorted(picked or range(stored.channels)) if many_channels else [picked or 0]
    samples = share * min(MAX_SAMPLES, RESULTS.budget_bytes / stored.dtype(0).itemsize)
    longest_s = (samples // len(channels) - 1) / rate_hz
    longest_s = math.floor(longest_s) or longest_s
    duration_s = stored.frames / rate_hz
    start_s = state.get(opened.key("From", rate_hz), 0.0)
    stop_s = min(state.get(opened.key("To", rate_hz), first_s), duration_s, start_s + longest_s)
    return Selection(
        opened, rate_hz, given_hz, channels, float(start_s), float(stop_s), longest_s, many_channels
    )
