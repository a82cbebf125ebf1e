"""A path, bytes or a file object, as something that can be opened again and again."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from uwcore.errors import InputError

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO


@dataclass(frozen=True)
class File:
    """Holds no open handle, so that several threads can read it and Windows can delete it."""

    content: Path | bytes
    name: str

    def open(self) -> BinaryIO:
        return self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)

    def head(self, count: int = -1) -> bytes:
        """The first `count` bytes, or all of them."""
        with self.open() as stream:
            return stream.read(count)

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()


def as_file(source: Source, name: str | None = None) -> File:
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on impossible names)
            raise InputError(f"There is no file at {path}.")
        return File(path, name or path.name)
    if isinstance(source, bytes | bytearray | memoryview):
        return File(bytes(source), name or "")
    if not isinstance(source, io.IOBase) and not hasattr(source, "read"):
        raise InputError(f"Pass a path, bytes or an open file, not {type(source).__name__}.")
    if isinstance(source, io.TextIOBase):
        raise InputError("The file is open in text mode. Open it with mode 'rb', or pass its path.")
    with decoding("file"):
        if source.seekable():
            source.seek(0)
        return File(source.read(), name or Path(str(getattr(source, "name", ""))).name)


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """Turn whatever a decoding library raises on a damaged file into an `InputError`."""
    try:
        yield
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"The {what} can't be opened. Close it in other programs and try again.") from error
    except Exception as error:
        raise InputError(
            f"The {what} is damaged, incomplete or of a kind that can't be read. Copy or export it again."
        ) from error
