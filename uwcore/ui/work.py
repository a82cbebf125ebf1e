"""Running a page's computations: cached, with progress, and in a queue once they prove heavy."""

import inspect
import os
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import ParamSpec, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from uwcore.ui.results import RESULTS
from uwcore.ui.visitor import Visitor

P = ParamSpec("P")
R = TypeVar("R")

BAR_AFTER_S = 0.4
HEAVY_AFTER_S = 2.0
HEAVY = threading.Semaphore(max((os.cpu_count() or 2) - 1, 1))
"""Heavy work leaves one core for everyone else's quick requests."""


class Worker:
    """The `Compute` of a page. Progress is drawn in `slot`."""

    def __init__(self, visitor: Visitor, slot: DeltaGenerator) -> None:
        self._visitor = visitor
        self.slot = slot

    def __call__(self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        """`function(*args, **kwargs)`, given a `progress` argument if it takes one.

        The function is a module's own or a method, and depends on its arguments alone.
        """

        def make() -> R:
            on_page = (
                get_script_run_ctx(suppress_warning=True) is not None
            )  # a report is written off the page
            with ExitStack() as stack:
                if "progress" in inspect.signature(function).parameters:
                    kwargs["progress"] = _Bar(self.slot if on_page else None, stack)
                elif on_page:
                    stack.enter_context(self.slot.container())
                    stack.enter_context(st.spinner("Working…"))
                return function(*args, **kwargs)

        return RESULTS.get(self._visitor.owner, (function, args, dict(kwargs)), make)


class _Bar:
    """A `Progress` that draws a bar and, once the work has proved heavy, waits its turn.

    Drawing is also where Streamlit abandons work whose settings have changed since.
    """

    def __init__(self, slot: DeltaGenerator | None, stack: ExitStack) -> None:
        self._slot, self._stack = slot, stack
        self._started = time.monotonic()
        self._next_draw = self._started + BAR_AFTER_S
        self._drawn = self._has_turn = False

    def __call__(self, share: float) -> None:
        now = time.monotonic()
        if now < self._next_draw:
            return
        self._next_draw = now + 0.2
        if now - self._started > HEAVY_AFTER_S and not self._has_turn:
            while not HEAVY.acquire(timeout=0.25):
                self._draw(share, "Waiting for another visitor's work to finish…")
            self._stack.callback(HEAVY.release)
            self._has_turn = True
        self._draw(share, "Working…")

    def _draw(self, share: float, text: str) -> None:
        if self._slot is None:
            return
        if not self._drawn:
            self._stack.callback(self._slot.empty)
            self._drawn = True
        self._slot.progress(min(max(float(share), 0.0), 1.0), text)
