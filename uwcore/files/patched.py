"""Repairs to a file's header, made as it is read. The file itself is never changed."""

import io
from typing import Any, BinaryIO

Patches = dict[int, bytes]
"""The bytes to be read at each offset."""


class Patched(io.RawIOBase):
    """A stream that reads as if `patches` had been written to it.

    A patch beyond the end makes the stream seem that long, though reading still stops at the true end.
    """

    def __init__(self, stream: BinaryIO, patches: Patches) -> None:
        self._stream = stream
        self._patches = patches
        self._size = max([stream.seek(0, io.SEEK_END), *(at + len(patch) for at, patch in patches.items())])
        stream.seek(0)

    def tell(self) -> int:
        return self._stream.tell()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            offset, whence = self._size + offset, io.SEEK_SET
        try:
            return self._stream.seek(offset, whence)
        except (OSError, ValueError, OverflowError):  # libsndfile calls this, and can't take an exception
            return -1

    def readinto(self, buffer: Any) -> int:
        first = self._stream.tell()
        data = bytearray(self._stream.read(len(buffer)) or self._patches.get(first, b"")[: len(buffer)])
        for offset, patch in self._patches.items():
            for index in range(max(offset, first), min(offset + len(patch), first + len(data))):
                data[index - first] = patch[index - offset]
        buffer[: len(data)] = data
        return len(data)
