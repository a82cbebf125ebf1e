"""Audio files, decoded piece by piece by libsndfile."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from uwcore.errors import InputError
from uwcore.files import limits, wav
from uwcore.files.formats import TO_WAV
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
        compressed = sound.format in ("FLAC", "OGG", "MP3")
        cut = bool(re.search(r"(SSND|riff) : \d+ \(should be|lacks an end-of-stream", sound.extra_info))
    if compressed:
        unread = _bytes_after(file, frames)
        if unread is None:
            declared, frames = frames, _decodable_frames(file)
            cut = cut or frames < declared
        elif unread > max(file.size / 10, _MAX_TAG_BYTES):
            notes = (f"Only the start of the file could be read, as with files joined end to end. {TO_WAV}",)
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


@contextmanager
def _opened(file: File, patches: dict[int, bytes]) -> Iterator[_Sound]:
    with file.open() as stream:
        direct = isinstance(file.content, Path) and not patches  # libsndfile's own I/O is the faster
        with _Sound(file.content if direct else wav.Patched(stream, patches)) as sound:
            yield sound


def _blocks(
    file: File, patches: dict[int, bytes], dtype: str, channels: Sequence[int], start: int, stop: int
) -> Iterator[np.ndarray]:
    """Ends early where the file is damaged."""
    with _opened(file, patches) as sound, suppress(soundfile.LibsndfileError):
        run_in = min(start, _LOSSY_RUN_IN) if sound.format in ("MP3", "OGG") else 0
        if start > run_in:
            sound.seek(start - run_in)
        sound.read(run_in)
        while start < stop:
            block = sound.read(min(stop - start, BLOCK_SAMPLES // sound.channels), dtype, always_2d=True)
            if not len(block):
                return
            start += len(block)
            yield block.T[list(channels)]


def _bytes_after(file: File, frames: int) -> int | None:
    """How much of the file follows the last frame that its header promises; None if that frame is absent."""
    with file.open() as stream, _Sound(wav.Patched(stream, {})) as sound, suppress(soundfile.LibsndfileError):
        if sound.seek(frames - 1) == frames - 1 and len(sound.read(1)):
            return file.size - stream.tell()
    return None


def _decodable_frames(file: File) -> int:
    """The length of a compressed file that is cut short, or whose header only estimates it."""
    frames = 0
    with _opened(file, {}) as sound, suppress(soundfile.LibsndfileError):
        while count := len(sound.read(_COUNTING_FRAMES, "float32")):
            frames += count
            if frames * sound.channels > limits.MAX_SAMPLES:
                raise InputError(
                    "The file's header doesn't give its true length, and it is too long to measure. " + TO_WAV
                )
    return frames
