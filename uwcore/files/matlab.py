"""A program that turns a MATLAB file before v7.3, on its standard input, into .npz on its output.

SciPy's reader crashes the interpreter on some damaged files, so it runs here, in a process of its own.
"""

import io
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np


def numeric_arrays(name: str, value: Any) -> Iterator[tuple[str, np.ndarray]]:
    """The arrays of numbers within a value, named like "run.fs" in a structure and "runs{2}" in cells."""
    if not isinstance(value, np.ndarray):
        return
    if value.dtype.names:
        for field in value.dtype.names:
            yield from numeric_arrays(f"{name}.{field}".lstrip("."), value[field])
    elif value.dtype == object:
        for number, cell in enumerate(value.T.flat, 1):
            yield from numeric_arrays(name if value.size == 1 else f"{name}{{{number}}}", cell)
    elif value.dtype.kind in "biufc":
        yield name, value


def main() -> None:
    import scipy.io

    contents = scipy.io.loadmat(io.BytesIO(sys.stdin.buffer.read()))
    arrays: dict[str, Any] = {
        f"/{path}": array  # the prefix keeps a variable called "file" apart from savez's own argument
        for name, value in contents.items()
        if not name.startswith("__")
        for path, array in numeric_arrays(name, value)
    }
    np.savez(archive := io.BytesIO(), **arrays)
    sys.stdout.buffer.write(archive.getbuffer())


if __name__ == "__main__":
    main()
