"""What the benchmarks share: their result table, timers and the folders of outside data."""

import os
import time
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


class MissingDataError(Exception):
    """A benchmark needs data that is not on this computer; it is skipped."""


@dataclass(frozen=True)
class Table:
    """One section of a page under docs/benchmarks. `method` says how the figures were measured."""

    title: str
    method: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]


Benchmark = Callable[[], Table]
"""Each group of benchmarks is a module or package with `BENCHMARKS: dict[str, Benchmark]`."""


def folder(variable: str) -> Path:
    """The folder named by UWCORE_RECORDINGS (real recordings) or UWCORE_MNIST (the IDX files)."""
    if not os.environ.get(variable):
        raise MissingDataError(f"{variable} is not set")
    return Path(os.environ[variable])


def seconds(*calls: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each call's best time. The calls take turns, so that a busy moment affects them alike."""
    best = [float("inf")] * len(calls)
    for _ in range(repeats):
        for index, call in enumerate(calls):
            started = time.perf_counter()
            call()
            best[index] = min(best[index], time.perf_counter() - started)
    return best


def peak_megabytes(call: Callable[[], object]) -> float:
    """The most memory that Python and NumPy held at once during the call, its result included."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
