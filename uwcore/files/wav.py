"""WAV files that a recorder never finished.

A recorder writes the length of the audio into the header last. After a flat battery the length is 0, or
stale; after an interrupted copy it is more than the file holds. libsndfile trusts it without a word.
"""

import io
import re
import struct
from typing import BinaryIO

from uwcore.files.patched import Patches
from uwcore.files.source import File

_UNKNOWN = 0xFFFFFFFF
_MAX_CHUNKS = 1000
_MIN_STRAY_BYTES = 256  # fewer than this after the declared audio are padding or a tag


def repairs(file: File) -> tuple[Patches, tuple[str, ...]]:
    """The header patches that uncover all of a WAV file's audio, and a note if it is unfinished."""
    with file.open() as stream:
        magic = stream.read(12)[:4]
        if magic not in (b"RIFF", b"RIFX", b"RF64", b"BW64"):
            return {}, ()
        patches = {0: b"RF64"} if magic == b"BW64" else {}  # the same layout under a newer name
        order = ">" if magic == b"RIFX" else "<"
        chunks = _chunks_up_to_data(stream, order)
        if b"data" not in chunks:
            return patches, ()
        start, declared = chunks[b"data"]
        present = file.size - start
        patch = {start - 4: struct.pack(f"{order}I", min(present, _UNKNOWN))}
        if b"ds64" in chunks and declared in (0, _UNKNOWN):
            field = chunks[b"ds64"][0] + 8
            stream.seek(field)
            declared = int.from_bytes(stream.read(8), "little")
            patch = {start - 4: b"\xff" * 4, field: struct.pack("<Q", present)}
        if present > _UNKNOWN and b"ds64" not in chunks:
            note = "The file is longer than a WAV header can describe: only its first 4 GB were read."
        elif declared > present:
            note = "The file is cut short, or was never finished: the audio that is there was read."
        elif _audio_follows(stream, start + declared, present - declared, order, empty=declared == 0):
            note = (
                "The recorder never finished this file, as when a battery runs flat: its header gives "
                "too short a length. All the audio that is there was read."
            )
        else:
            return patches, ()
    return patches | patch, (note,)


def _chunks_up_to_data(stream: BinaryIO, order: str) -> dict[bytes, tuple[int, int]]:
    """Each chunk's name, with where its contents start and their declared size."""
    chunks = {}
    for _ in range(_MAX_CHUNKS):
        header = stream.read(8)
        if len(header) < 8:
            break
        name, size = struct.unpack(f"{order}4sI", header)
        chunks[name] = stream.tell(), size
        if name == b"data":
            break
        stream.seek(size + size % 2, io.SEEK_CUR)
    return chunks


def _audio_follows(stream: BinaryIO, offset: int, left: int, order: str, *, empty: bool) -> bool:
    """Whether the `left` bytes after the declared audio are more audio, not chunks, tags or padding."""
    stream.seek(offset)
    after = stream.read(4096)
    chunk = re.match(rb"\0?[A-Za-z_][\w ]{3}(.{4})", after, re.DOTALL)
    if chunk and struct.unpack(f"{order}I", chunk[1])[0] <= left:
        return False
    if empty:
        return left > 0
    return left >= _MIN_STRAY_BYTES and any(after) and not re.match(rb"\0?(ID3|TAG|APETAG|[ -~]{32})", after)
