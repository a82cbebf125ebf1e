"""One cache, with one memory budget, for everything that the server has decoded or computed."""

import hashlib
import os
import pickle
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

R = TypeVar("R")

BUDGET_BYTES = int(os.environ.get("UWCORE_MEMORY_MB", "1600")) * 2**20
MAX_ENTRIES = 400


@dataclass(frozen=True)
class _Entry:
    value: Any
    buffers: Mapping[int, int]
    pieces: Sequence[object]
    """The value, and its members if it is a dict: those that hold arrays, and so are slow to hash."""


class Results:
    """Results by owner and by a digest of the whole call; the least recently used go first.

    An owner's results are found by that owner alone. Those of the owner None, made from the examples, serve
    everyone. Results are shared and must not be changed.
    """

    def __init__(self, budget_bytes: int = BUDGET_BYTES) -> None:
        self.budget_bytes = budget_bytes
        self._entries: OrderedDict[tuple[str | None, str], _Entry] = OrderedDict()
        self._lock = threading.Lock()
        self._in_progress: WeakValueDictionary[tuple[str | None, str], threading.RLock] = (
            WeakValueDictionary()
        )

    def get(self, owner: str | None, call: object, make: Callable[[], R]) -> R:
        """The result stored for `call`, or else `make()`. Equal calls at the same time compute once."""
        digest = self._digest(call)
        with self._lock:
            turn = self._in_progress.setdefault((owner, digest), threading.RLock())
        with turn:
            with self._lock:
                for key in (owner, digest), (None, digest):
                    if key in self._entries:
                        self._entries.move_to_end(key)
                        return self._entries[key].value
            value = make()
            pieces = [value, *(value.values() if isinstance(value, dict) else ())]
            entry = _Entry(value, _buffers(value), [piece for piece in pieces if _buffers(piece)])
            with self._lock:
                self._entries[owner, digest] = entry
                while len(self._entries) > 1 and (
                    len(self._entries) > MAX_ENTRIES or self.held_bytes() > self.budget_bytes
                ):
                    self._entries.popitem(last=False)
            return value

    def held_bytes(self) -> int:
        """The memory in use. An array that several results share counts once."""
        shared = {key: size for entry in list(self._entries.values()) for key, size in entry.buffers.items()}
        return sum(shared.values())

    def forget(self, owner: str) -> None:
        with self._lock:
            for key in [key for key in self._entries if key[0] == owner]:
                del self._entries[key]

    def _digest(self, call: object) -> str:
        """A hash of every byte of the call. A stored result stands for itself, so it is not read again.

        Pickle only walks the objects here; nothing is ever unpickled.
        """
        with self._lock:
            stored = {
                id(piece): (f"{digest}/{place}", piece)
                for (_, digest), entry in self._entries.items()
                for place, piece in enumerate(entry.pieces)
            }

        class Walker(pickle.Pickler):
            def persistent_id(self, item: Any) -> str | None:
                return stored[id(item)][0] if id(item) in stored else None

        hasher = hashlib.sha256()
        walker = Walker(SimpleNamespace(write=hasher.update), protocol=5)
        walker.fast = True  # equal values give equal bytes, whether or not they are the same object
        try:
            walker.dump(call)
        finally:
            stored.clear()  # the class above is freed late, and must not keep evicted results alive
        return hasher.hexdigest()


def _buffers(value: object) -> dict[int, int]:
    """The size of each array or byte string that `value` keeps alive, by identity."""
    sizes: dict[int, int] = {}
    seen: set[int] = set()
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, type | ModuleType | FunctionType):
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            if isinstance(item.base, np.ndarray):
                waiting.append(item.base)
            else:
                sizes[id(item)] = item.nbytes
        elif isinstance(item, bytes):
            sizes[id(item)] = sys.getsizeof(item)
        elif isinstance(item, Mapping):
            waiting += item.values()
        elif isinstance(item, list | tuple):
            waiting += item
        else:
            waiting += getattr(item, "__dict__", {}).values()
    return sizes


RESULTS = Results()
