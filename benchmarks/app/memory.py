"""A server's peak memory."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil


@dataclass
class Peak:
    megabytes: float = 0.0


@contextmanager
def peak_memory(pid: int) -> Iterator[Peak]:
    """The largest resident size of the process, sampled every 20 ms."""
    process, peak, done = psutil.Process(pid), Peak(), threading.Event()

    def watch() -> None:
        while not done.wait(0.02):
            peak.megabytes = max(peak.megabytes, process.memory_info().rss / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()
