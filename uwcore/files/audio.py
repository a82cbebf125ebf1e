"""Audio files, decoded piece by piece by libsndfile."""

import io
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile

from uwcore.errors import InputError
from uwcore.files import limits, mp3, wav
from uwcore.files.formats import TO_WAV
from uwcore.files.patched import Patched, Patches
from uwcore.files.source import File
from uwcore.files.stored import BLOCK_SAMPLES, StoredRecording, numbered

_LOSSY_RUN_IN = 1 << 15  # frames decoded and dropped after a seek: an MP3 frame builds on those before it
_COUNTING_FRAMES = 1024
_MAX_TAG_BYTES = 8192


class _Sound(soundfile.SoundFile):
    """soundfile seeks after each read of a seekable file, which restarts a lossy decoder with a click."""

    def seekable(self) -> bool:
        return False


def open_audio(file: File) -> StoredRecording:
    patches, notes = wav.repairs(file)
    with _opened(file, patches) as sound:
        rate_hz, channels, frames = sound.samplerate, sound.channels, sound.frames
        dtype = np.float64 if sound.subtype == "DOUBLE" else np.float32
        is_mp3, compressed = sound.format == "MP3", sound.format == "FLAC" or _is_lossy(sound)
        cut = bool(re.search(r"(SSND|riff) : \d+ \(should be|lacks an end-of-stream", sound.extra_info))
    if is_mp3 and mp3.length_header(file) is None:
        frames = _measure(file, patches := mp3.unbounded(file))
    elif compressed:
        unread = _bytes_after(file, patches, frames)
        if is_mp3 and unread and unread > _MAX_TAG_BYTES:
            patches = mp3.unbounded(file)
        if unread is None or unread > _MAX_TAG_BYTES:
            declared, frames = frames, _measure(file, patches)
            cut = cut or frames < declared
    if frames <= 0:
        raise InputError("The file has a header but no audio. Copy or export it again.")
    if cut:
        notes = (
            "The file is cut short, or its header gives the wrong length: the audio that is there was read.",
        )
    blocks = partial(_blocks, file, patches, np.dtype(dtype).name)
    return StoredRecording(
        numbered(channels), frames, blocks, dtype, rate_hz, rate_is_stated=True, notes=notes
    )


def _is_lossy(sound: _Sound) -> bool:
    return sound.subtype.startswith(("MPEG", "VORBIS", "OPUS"))


@contextmanager
def _opened(file: File, patches: Patches) -> Iterator[_Sound]:
    with file.open() as stream:
        direct = isinstance(file.content, Path) and not patches  # libsndfile's own I/O is the faster
        with _Sound(file.content if direct else Patched(stream, patches)) as sound:
            yield sound


def _blocks(
    file: File, patches: Patches, dtype: str, channels: Sequence[int], start: int, stop: int
) -> Iterator[np.ndarray]:
    """Ends early where the file is damaged."""
    with _opened(file, patches) as sound, suppress(soundfile.LibsndfileError):
        run_in = min(start, _LOSSY_RUN_IN) if _is_lossy(sound) else 0
        if start > run_in:
            sound.seek(start - run_in)
        sound.read(run_in)
        while start < stop:
            block = sound.read(min(stop - start, BLOCK_SAMPLES // sound.channels), dtype, always_2d=True)
            if not len(block):
                return
            start += len(block)
            yield block.T[list(channels)]


def _bytes_after(file: File, patches: Patches, frames: int) -> int | None:
    """How much of the file follows so many frames, tags and padding aside; None if it has fewer."""
    with file.open() as stream, _Sound(Patched(stream, patches)) as sound:
        return _unread(stream) if _has_frame(sound, frames - 1) else None


def _measure(file: File, patches: Patches) -> int:
    """The length of a compressed file that is cut short, or whose header doesn't give it."""
    with file.open() as stream, _Sound(Patched(stream, patches)) as sound:
        if sound.format == "MP3":  # which can be searched without decoding it
            frames = bisect_left(range(sound.frames), True, key=lambda frame: not _has_frame(sound, frame))
            unread = _bytes_after(file, patches, frames) or 0
        else:
            frames, unread = _count(sound), _unread(stream)
    if unread > max(file.size / 10, _MAX_TAG_BYTES):
        raise InputError(
            f"The audio breaks off early: the file is damaged, or another was joined on to it. {TO_WAV}"
        )
    return frames


def _has_frame(sound: _Sound, frame: int) -> bool:
    with suppress(soundfile.LibsndfileError):
        return sound.seek(frame) == frame and len(sound.read(1)) == 1
    return False


def _count(sound: _Sound) -> int:
    frames = 0
    with suppress(soundfile.LibsndfileError):
        while count := len(sound.read(_COUNTING_FRAMES, "float32")):
            frames += count
            if frames * sound.channels > limits.MAX_SAMPLES:
                raise InputError(f"The file doesn't state its length, and is too long to measure. {TO_WAV}")
    return frames


def _unread(stream: BinaryIO) -> int:
    """The bytes left in a stream, unless it ends in padding or in an APE tag, which may hold a picture."""
    start, end = stream.tell(), stream.seek(0, io.SEEK_END)
    stream.seek(max(end - _MAX_TAG_BYTES, 0))
    tail = stream.read()
    return end - start if any(tail) and b"APETAGEX" not in tail[-256:] else 0
