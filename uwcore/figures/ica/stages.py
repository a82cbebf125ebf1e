"""A signal at each stage of the processing, to see, hear and download."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from uwcore.figures import style
from uwcore.figures.view import Audio, Block, Download, Row, Waveforms
from uwcore.files import wav_bytes

MAX_PANELS = 8


@dataclass(frozen=True)
class Stage:
    """`signals` has a row for each of `names`. `heard` says how many of them get a player."""

    title: str
    names: Sequence[str]
    signals: np.ndarray
    reading: str
    colour: str = style.INPUT
    heard: int = 1

    def waveforms(self, rate_hz: float, start_s: float = 0.0) -> Waveforms:
        shown = dict(zip(self.names[:MAX_PANELS], self.signals, strict=False))
        more = f" The first {MAX_PANELS} are drawn; the download holds them all." * (
            len(self.signals) > MAX_PANELS
        )
        colours = dict.fromkeys(shown, self.colour)
        return Waveforms(
            self.title, shown, rate_hz, self.reading + more, colours, same_scale=False, start_s=start_s
        )


def waveform_rows(stages: Sequence[Stage], rate_hz: float, start_s: float = 0.0) -> list[Block]:
    drawn = [stage.waveforms(rate_hz, start_s) for stage in stages]
    return [Row(drawn[first : first + 2]) for first in range(0, len(drawn), 2)]


def listening(stages: Sequence[Stage], rate_hz: float) -> list[Block]:
    clips: Mapping[str, np.ndarray] = {
        f"{stage.title}: {name}": signal
        for stage in stages
        for name, signal in zip(stage.names[: min(stage.heard, MAX_PANELS)], stage.signals, strict=False)
    }
    downloads = [
        Download(
            f"{stage.title}, all channels (WAV)",
            f"{stage.title.lower().replace(' ', '-')}.wav",
            partial(wav_bytes, stage.signals, rate_hz),
        )
        for stage in stages
    ]
    return [Audio("Each stage", clips, rate_hz), Row(downloads)]
