"""Signals made playable in a browser."""

import io
from collections.abc import Mapping

import numpy as np
import soundfile
import soxr

_LOWEST_HZ, _HIGHEST_HZ = 8_000, 48_000


def playable(
    clips: Mapping[str, np.ndarray], rate_hz: float, *, limit_s: float
) -> tuple[dict[str, bytes], str]:
    """Each clip's start as a WAV file, and a sentence on what is heard.

    All share one gain: a player that scaled each to full level would falsify before and after.
    """
    length = max(round(limit_s * rate_hz), 1)
    played_hz = round(min(max(rate_hz, _LOWEST_HZ), _HIGHEST_HZ))
    heard = {name: clip[:length] - clip[:length].mean() for name, clip in clips.items()}
    if played_hz != rate_hz:
        heard = {name: soxr.resample(clip, rate_hz, played_hz) for name, clip in heard.items()}
    peak = max((float(np.abs(clip).max(initial=0)) for clip in heard.values()), default=0) or 1.0
    files = {}
    for name, clip in heard.items():
        file = io.BytesIO()
        soundfile.write(file, clip * (0.9 / peak), played_hz, format="WAV", subtype="PCM_16")
        files[name] = file.getvalue()
    caption = "All are played at the same gain, so what sounds quieter is quieter. " if len(clips) > 1 else ""
    if any(len(clip) > length for clip in clips.values()):
        caption += f"The players hold the first {limit_s:g} s."
    return files, caption.strip()
