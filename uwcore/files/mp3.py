"""MP3 files that don't state their length: streamed, written by a simple recorder, or joined end to end.

libsndfile stops at the length in a file's Xing header. Without one it stops at an estimate from the file's
size and the first frame's bit rate, which can be a small part of the audio.
"""

import re

from uwcore.files.patched import Patches
from uwcore.files.source import File

_OVERSTATED = 64  # more than the ratio of the highest bit rate to the lowest
_ID3V1_BYTES = 128  # the decoder looks for this tag at the end


def length_header(file: File) -> int | None:
    """Where the Xing header is, if the first frame holds one."""
    with file.open() as stream:
        start = 0
        while (tag := stream.read(10))[:3] == b"ID3":
            start = stream.seek(start + 10 + sum(byte << 7 * place for place, byte in enumerate(tag[:5:-1])))
        stream.seek(start)
        found = re.search(b"Xing|Info", stream.read(64))
    return found and start + found.start()


def unbounded(file: File) -> Patches:
    """The patches under which the decoder reads on until the audio ends."""
    patches = {_OVERSTATED * (file.size + _ID3V1_BYTES): bytes(_ID3V1_BYTES)}
    return patches if (header := length_header(file)) is None else patches | {header: bytes(4)}
