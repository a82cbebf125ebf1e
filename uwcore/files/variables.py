"""The numeric variables in NumPy, MATLAB and HDF5 files. Large ones stay on disk where the format allows."""

import io
import struct
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from uwcore.errors import InputError
from uwcore.files import limits, matlab
from uwcore.files.formats import Kind
from uwcore.files.source import File

Index = tuple[int | slice, ...]


@dataclass(frozen=True)
class Variable:
    """`take(index)` reads a part of it; `held` is the whole of it, if that is in memory."""

    shape: tuple[int, ...]
    dtype: np.dtype
    take: Callable[[Index], np.ndarray]
    held: np.ndarray | None = None


def variables_in(file: File, kind: Kind) -> dict[str, Variable]:
    return dict({"npy": _npy, "npz": _npz, "mat": _mat, "hdf5": _hdf5}[kind](file))


def _held(name: str, value: np.ndarray) -> Iterator[tuple[str, Variable]]:
    for path, array in matlab.numeric_arrays(name, value):
        yield path, Variable(array.shape, array.dtype, array.__getitem__, array)


def _npy(file: File) -> Iterator[tuple[str, Variable]]:
    if b"'|O'" in file.head(256):
        raise InputError(
            "The file holds pickled Python objects, which aren't safe to open. Save plain arrays."
        )
    path = file.content
    if isinstance(path, Path) and not (mapped := np.load(path, mmap_mode="r")).dtype.names:
        if mapped.dtype.kind in "biufc":
            yield "", Variable(mapped.shape, mapped.dtype, partial(_npy_part, path))
        return
    limits.check_bytes(file.size, limits.MAX_UNPACKED_BYTES)
    with file.open() as stream:
        yield from _held("", np.load(stream))


def _npy_part(path: Path, index: Index) -> np.ndarray:
    return np.array(np.load(path, mmap_mode="r")[index])


def _npz(file: File) -> Iterator[tuple[str, Variable]]:
    limits.check_archive(file, limits.MAX_UNPACKED_BYTES)
    with file.open() as stream, np.load(stream) as archive:
        for name in archive.files:
            with archive.zip.open(f"{name}.npy") as member:
                pickled = b"'|O'" in member.read(256)
            if not pickled:
                yield from _held(name, archive[name])


def _mat(file: File) -> Iterator[tuple[str, Variable]]:
    limits.check_bytes(_unpacked_size(file), limits.MAX_UNPACKED_BYTES)
    command = [sys.executable, "-P", matlab.__file__]
    archive = subprocess.run(command, input=file.head(), capture_output=True, check=True, timeout=300).stdout
    for name, variable in _npz(File(archive, file.name)):
        yield name.removeprefix("/"), variable


def _unpacked_size(file: File) -> int:
    """Each compressed variable of a MATLAB file begins by stating its full size."""
    total = file.size
    with file.open() as stream:
        order = {b"IM": "<", b"MI": ">"}.get(stream.read(128)[126:])
        while order and len(tag := stream.read(8)) == 8:
            element, size = struct.unpack(f"{order}II", tag)
            start = stream.read(min(size, 1024))
            if element == 15:  # miCOMPRESSED
                total += struct.unpack(f"{order}II", zlib.decompressobj().decompress(start, 8))[1] - size
            stream.seek(size - len(start), io.SEEK_CUR)
    return total


def _hdf5(file: File) -> Iterator[tuple[str, Variable]]:
    import h5py

    transposed = file.head(6) == b"MATLAB"
    found: dict[str, Variable] = {}

    def visit(path: str, item: Any) -> None:
        # A dataset may point into other files on this computer, which an upload must not reach.
        if not isinstance(item, h5py.Dataset) or item.external or item.is_virtual or path.startswith("#"):
            return
        not_numbers = item.attrs.get("MATLAB_class") in (b"char", b"logical") or any(
            mark in item.attrs for mark in ("MATLAB_empty", "MATLAB_object_decode")
        )
        dtype = np.dtype(complex) if item.dtype.names == ("real", "imag") else item.dtype
        if dtype.kind in "iufc" and not not_numbers and item.shape is not None:
            shape = item.shape[::-1] if transposed else item.shape
            found[path.replace("/", ".")] = Variable(
                shape, dtype, partial(_hdf5_part, file, path, transposed)
            )

    with file.open() as stream, h5py.File(stream) as root:
        root.visititems(visit)
    yield from found.items()


def _hdf5_part(file: File, path: str, transposed: bool, index: Index) -> np.ndarray:
    import h5py

    with file.open() as stream, h5py.File(stream) as root:
        return np.asarray(root[path][index[::-1]]).T if transposed else np.asarray(root[path][index])
