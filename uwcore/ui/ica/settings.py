"""The sidebar: a recording's channels or the example's scene, then the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import streamlit as st

from uwcore.ica import METHODS
from uwcore.ica.settings import FORGETTING, STEP, TAPS, Settings
from uwcore.ui import inputs
from uwcore.ui.page import Page

FIRST_S = 60
_NOISES = {
    "identical": "Identical on every sensor",
    "correlated": "Correlated between sensors",
    "independent": "Independent, no reference",
    "none": "None",
}
_FORGETTING = {value: f"{value:g}" for value in (0.9, 0.95, 0.99, 0.995, 0.998, 0.999, FORGETTING, 1.0)}
_STEPS = {value: f"{value:g}" for value in (0.001, 0.003, 0.01, STEP, 0.1, 0.3, 1.0, 1.5)}
_REFERENCE_NOISE = {0: "None", **{level: f"{level} dB below the reference" for level in (40, 30, 20, 10)}}
_DRIFTS = {0.0: "Fixed", **{time_s: f"Changes over {time_s:g} s" for time_s in (10.0, 5.0, 2.0, 1.0, 0.5)}}


@dataclass(frozen=True)
class Uploaded:
    """The visitor's files. `names` are those of the channels that are not `references`."""

    files: Sequence[inputs.Input]
    names: Sequence[str]
    references: tuple[int, ...]
    sources: int | None


@dataclass(frozen=True)
class Choices:
    """`scene` holds the arguments of `ica.simulate`, and is empty while there is an `upload`."""

    upload: Uploaded | None
    scene: dict[str, Any]
    method: str | None
    settings: Settings


def choose(page: Page) -> Choices:
    with st.sidebar:
        help = "One file with several channels, or one file per channel, recorded at the same time."
        files = inputs.recordings(
            page, "files", "Your recording", help=help, many_channels=True, first_s=FIRST_S
        )
        upload = _channels(page, files) if files else None
        scene = {} if upload else _scene(page)
        help = "Automatic looks at the data: is there a reference, and do the channels differ by delays?"
        method = page.choice("method", "Method", {"auto": "Automatic", **METHODS.labels}, "auto", help=help)
        with page.expert():
            settings = _filters(page)
            if not upload:
                scene |= _realism(page)
    return Choices(upload, scene, None if method == "auto" else method, settings)


def _channels(page: Page, files: Sequence[inputs.Input]) -> Uploaded:
    names = [
        name if len(files) == 1 else file.recording.name + f", {name}" * (file.recording.channels > 1)
        for file in files
        for name in file.channel_names
    ]
    if len(set(names)) < len(names):
        names = [f"{index + 1}: {name}" for index, name in enumerate(names)]
    # Other channels get fresh controls, so that a choice never carries over to a channel it was not made for.
    these = crc32(repr(names).encode())
    help = (
        "Channels that hear the noise but not the sources, such as a sensor on the engine. Leave empty if "
        "there are none."
    )
    references = page.choices(
        f"references-{these}", "Noise reference channels", dict(enumerate(names)), [], help=help, private=True
    )
    counts = {
        0: "One per channel",
        **{count: str(count) for count in range(1, len(names) - len(references) + 1)},
    }
    help = (
        "How many sources to recover. Each needs a channel of its own, so there cannot be more than channels."
    )
    sources = page.choice(
        f"sources-{these}-{len(references)}", "Number of sources", counts, 0, help=help, private=True
    )
    mixtures = [name for index, name in enumerate(names) if index not in references]
    return Uploaded(files, mixtures, references, sources or None)


def _scene(page: Page) -> dict[str, Any]:
    help = (
        "Voices: three real ones under a simulated fan. Underwater: two simulated ships and a sonar under "
        "own-ship noise, on sensors at one spot. Array: the same on hydrophones 1.5 m apart."
    )
    example = page.choice(
        "example",
        "Example",
        {"voices": "Voices", "underwater": "Underwater", "array": "Array"},
        "voices",
        help=help,
        buttons=True,
    )
    help = (
        "Identical: every sensor hears the same noise, and so does a reference. Correlated: each also has a "
        "disturbance of its own, 20 dB weaker. Independent: each has its own hiss, which no reference hears."
    )
    noise = page.choice("noise", "Noise", _NOISES, "identical", help=help)
    help = "The sources' power over the noise's, on each sensor. At −10 dB the noise is ten times stronger."
    return {
        "example": example,
        "noise": noise,
        "snr_db": page.slider("snr", "Input SNR (dB)", -40, 20, -10, step=1, help=help),
    }


def _filters(page: Page) -> Settings:
    help = "The length of the LMS, NLMS and QR-RLS filters. The joint method finds its own."
    taps = page.slider("taps", "Filter taps (samples)", 1, 64, TAPS, step=1, help=help)
    help = (
        "QR-RLS remembers about 1 / (1 − λ) samples. A short memory follows drift, but eats into the sources."
    )
    forgetting = page.choice(
        "forgetting", "Forgetting factor λ (per sample)", _FORGETTING, FORGETTING, help=help
    )
    help = (
        "The step of LMS and NLMS, relative to the reference's power. Larger is quicker and noisier; near "
        "1, LMS diverges."
    )
    return Settings(taps, forgetting, page.choice("step", "LMS step (relative)", _STEPS, STEP, help=help))


def _realism(page: Page) -> dict[str, Any]:
    help = (
        "The noise reaches each sensor through a filter this long. With 1 it arrives unchanged, as in the "
        "paper."
    )
    path_taps = page.slider("path", "Noise path (taps)", 1, 64, 1, step=1, help=help)
    drift_s = page.choice(
        "drift", "Drift of the path", _DRIFTS, 0.0, help="How soon the noise's path changes by about half."
    )
    help = "A real reference sensor has hiss of its own, which limits how much can be cancelled."
    hiss_db = page.choice("hiss", "Hiss on the reference", _REFERENCE_NOISE, 0, help=help)
    help = (
        "Above 0, each source arrives with delays and echoes that last this long, and no single matrix can "
        "unmix them."
    )
    echo_ms = page.slider("echoes", "Echoes (ms)", 0, 300, 0, step=25, help=help)
    help = "The paper uses 2.5 s. Unmixing echoes needs more."
    duration_s = page.slider("duration", "Duration (s)", 1.0, 15.0, 2.5, step=0.5, help=help)
    return {
        "duration_s": duration_s,
        "path_taps": path_taps,
        "drift_s": drift_s or None,
        "reference_snr_db": hiss_db or None,
        "echo_s": echo_ms / 1_000,
        "seed": page.seed(),
    }
