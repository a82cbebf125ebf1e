"""The sidebar, and the request that it makes."""

from typing import Any

import numpy as np
import streamlit as st

from uwcore.enhancement import METHODS, Simulation, paper, pulse_from, simulate, usable_methods
from uwcore.enhancement.methods import DEFAULT
from uwcore.enhancement.pulses import SHAPES
from uwcore.enhancement.simulation import NOISES
from uwcore.figures.code import keywords
from uwcore.figures.enhancement.request import Request
from uwcore.recording import Recording
from uwcore.ui import inputs
from uwcore.ui.enhancement import picker
from uwcore.ui.page import Page
from uwcore.ui.training import training_of

NETWORK = "net"
_EXAMPLE_PULSES = 12
_EXAMPLE_SAMPLES = 2**18  # of pulse in all, so that a long pulse is sent fewer times


def read_request(page: Page) -> Request:
    with st.sidebar:
        upload = inputs.recording(
            page, "recording", "Your recording", help="A recording that holds the pulse."
        )
        shape, sweep, replica = _pulse_controls(page)
        picking = upload is not None and picker.toggle(page)
        help = "; ".join(f"{method.label}: {method.summary.removesuffix('.')}" for method in METHODS)
        wanted = page.choice("method", "Method", METHODS.labels, DEFAULT, help=help)
        example: dict[str, Any] = {"snr_db": paper.TEST_SNR_DB, "silent": False, "seed": 0}
        if not upload:
            example = _example_controls(page)
        with page.expert():
            help = "The pulse that the close-up charts show, counted from the first one found."
            shown = page.number("shown", "Pulse to look at (number)", 1, 1_000_000, 1, step=1, help=help) - 1
            search = _search_controls(page)
            ranging = _ranging_controls(page, upload.start_s if upload else 0.0)
            if not upload:
                example |= _channel_controls(page) | {"sound_speed_m_s": search["sound_speed_m_s"]}
    if upload and picking:
        picker.show(page, upload)

    rate_hz = upload.recording.rate_hz if upload else _example_rate_hz(sweep, replica)
    pulse, pulse_code = _pulse(shape, sweep, replica, rate_hz)
    source: Recording | Simulation
    if upload:
        source, source_code = upload.recording, upload.code
    else:
        example = {
            "rate_hz": rate_hz,
            "count": min(_EXAMPLE_SAMPLES // pulse.size + 1, _EXAMPLE_PULSES),
            **example,
        }
        source, source_code = (
            page.compute(simulate, pulse, **example),
            f"enhancement.simulate(pulse, {keywords(example)})",
        )
        ranging["period_s"] = ranging["period_s"] or source.period_s
    model = training_of(page, NETWORK).model
    usable = page.compute(usable_methods, pulse, rate_hz=rate_hz, model=model)
    ranging["sound_speed_m_s"] = search["sound_speed_m_s"]
    start_s = upload.start_s if upload else 0.0
    return Request(
        source,
        source_code,
        pulse,
        pulse_code,
        wanted,
        usable,
        model,
        example,
        search,
        ranging,
        start_s,
        shown,
    )


def _pulse_controls(page: Page) -> tuple[str, tuple[float, ...], inputs.Input | None]:
    """The shape, then either its frequencies (Hz) and duration (s), or the uploaded replica."""
    help = "What was sent. The page searches for this pulse, and the example sends it."
    shape = page.choice("shape", "Pulse", picker.SHAPE_LABELS, "lfm", help=help)
    if shape == "replica":
        help = "The pulse as it was sent, at any rate. Silence around it is ignored."
        if replica := inputs.recording(page, "replica", "Replica", help=help, microphone=False):
            return shape, (), replica
        page.top.info(
            "Upload the replica in the side panel: a file that holds the pulse as it was sent. Until then, "
            "the search is for the linear sweep set below it."
        )
        shape = "lfm"
    with st.container(horizontal=True):
        label, help = (
            ("Frequency (Hz)", "The tone's pitch.")
            if shape == "tone"
            else ("From (Hz)", "Where the sweep starts.")
        )
        start_hz = end_hz = page.number("from", label, 0.0, 1e6, 2_000.0, step=100.0, help=help)
        if shape != "tone":
            help = "Where the sweep ends. Lower than the start makes a downward sweep."
            end_hz = page.number("to", "To (Hz)", 0.0, 1e6, 8_000.0, step=100.0, help=help)
    duration_ms = page.number(
        "duration", "Duration (ms)", 0.05, 30_000.0, 10.0, step=1.0, help="How long one pulse lasts."
    )
    return shape, (start_hz, end_hz, round(duration_ms / 1e3, 9)), None


def _pulse(
    shape: str, sweep: tuple[float, ...], replica: inputs.Input | None, rate_hz: float
) -> tuple[np.ndarray, str]:
    if replica:
        return pulse_from(
            replica.recording, rate_hz=rate_hz
        ), f"enhancement.pulse_from({replica.code}, rate_hz={rate_hz!r})"
    start_hz, end_hz, duration_s = sweep
    call = f"tone_burst({start_hz!r}" if shape == "tone" else f"{shape}({start_hz!r}, {end_hz!r}"
    pulse = SHAPES[shape](start_hz, end_hz, duration_s=duration_s, rate_hz=rate_hz)
    return pulse, f"enhancement.{call}, duration_s={duration_s!r}, rate_hz={rate_hz!r})"


def _example_rate_hz(sweep: tuple[float, ...], replica: inputs.Input | None) -> float:
    """The replica's rate, or the least multiple of the paper's that holds the pulse."""
    if replica:
        return replica.recording.rate_hz
    return paper.RATE_HZ * (int(2.1 * max(sweep[:2]) / paper.RATE_HZ) + 1)


def _example_controls(page: Page) -> dict[str, Any]:
    st.caption("The simulated example")
    help = "The power of pulse and echoes over that of the white noise. The paper tests at −7.06 dB."
    return {
        "snr_db": page.slider("snr", "Input SNR (dB)", -20.0, 5.0, paper.TEST_SNR_DB, step=0.02, help=help),
        "noise": page.choice(
            "noise", "Noise", NOISES, "white", help="Rumble and shrimp are added to the white noise."
        ),
        "silent": page.toggle(
            "silent", "Send no pulse", help="Leaves only the noise, to see who imagines a pulse."
        ),
    }


def _channel_controls(page: Page) -> dict[str, Any]:
    st.caption("The simulated channel")
    echoes = page.slider(
        "echoes", "Echoes (number)", 0, 6, 3, step=1, help="The paper has three, each weaker than the last."
    )
    help = "Each echo comes up to this long after the direct path. The paper's limit is 2.08 ms."
    delay_ms = page.slider("delay", "Longest echo delay (ms)", 0.2, 8.0, 2.08, step=0.02, help=help)
    help = "Positive when the source comes closer, which raises its pitch."
    speed_m_s = page.slider("speed", "Source speed (m/s)", -30.0, 30.0, 0.0, step=0.5, help=help)
    return {
        "echoes": echoes,
        "longest_delay_s": round(delay_ms / 1e3, 9),
        "speed_m_s": speed_m_s,
        "seed": page.seed(),
    }


def _search_controls(page: Page) -> dict[str, float]:
    help = "How often steady noise may be taken for a pulse. More lets fainter pulses through."
    per_hour = page.number(
        "false-alarms", "False alarms (per hour)", 0.001, 100_000.0, 1.0, step=1.0, help=help
    )
    help = "Searches for a source that moves up to this fast, either way. At 0 it is taken to be still."
    fastest_m_s = page.slider("search", "Search speeds up to (m/s)", 0.0, 30.0, 0.0, step=0.5, help=help)
    help = "The time in which echoes fade to a third. Raise it if late echoes are listed as pulses."
    fading_ms = page.number("reverberation", "Reverberation (ms)", 1.0, 60_000.0, 50.0, step=10.0, help=help)
    help = "About 1,500 m/s in the sea, 1,480 m/s in fresh water and 343 m/s in air."
    return {
        "false_alarms_per_hour": per_hour,
        "max_speed_m_s": fastest_m_s,
        "reverberation_s": fading_ms / 1e3,
        "sound_speed_m_s": page.number(
            "sound", "Sound speed (m/s)", 300.0, 6_000.0, 1_500.0, step=10.0, help=help
        ),
    }


def _ranging_controls(page: Page, start_s: float) -> dict[str, Any]:
    help = "When the first pulse left the source, by the recording's clock. Ranges are counted from it."
    sent_s = page.number("sent", "First pulse sent at (s)", -1e6, 1e6, 0.0, step=0.1, help=help)
    help = "The time between pulses, so that each range is counted from its own pulse. 0 for a single pulse."
    period_s = page.number("period", "Pulses sent every (s)", 0.0, 1e6, 0.0, step=0.1, help=help)
    help = "The sound went to a target and back, so the range is half the path."
    return {
        "sent_s": sent_s - start_s,
        "period_s": period_s,
        "round_trip": page.toggle("round-trip", "There and back", help=help),
    }
