"""What the server keeps for one visitor, and frees when the visitor has left."""

import secrets
import tempfile
import threading
from pathlib import Path
from typing import Any

import streamlit as st

from uwcore.ui.results import RESULTS

GRACE_S = 120.0
"""How long a visitor may be disconnected, by a dropped network say, before everything is freed."""


class Visitor:
    """One browser tab. `store` holds its uploads' descriptions, models and training runs."""

    def __init__(self) -> None:
        self.token = secrets.token_hex(16)
        self.store: dict[str, Any] = {}
        self.left = False
        self._private = False
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._countdown: threading.Timer | None = None

    @property
    def owner(self) -> str | None:
        """Whose results this visitor's are: everyone's, until the visitor brings something of their own."""
        return self.token if self._private else None

    def go_private(self) -> None:
        self._private = True

    @property
    def folder(self) -> Path:
        """A temporary folder for the visitor's files. Whoever uses it has brought something of their own."""
        self.go_private()
        if self._folder is None:
            self._folder = tempfile.TemporaryDirectory(prefix="uwcore-", ignore_cleanup_errors=True)
        return Path(self._folder.name)

    def connected(self) -> None:
        if self._countdown:
            self._countdown.cancel()

    def disconnected(self) -> None:
        self._countdown = threading.Timer(GRACE_S, self.leave)
        self._countdown.daemon = True
        self._countdown.start()

    def leave(self) -> None:
        self.left = True
        self.store.clear()
        RESULTS.forget(self.token)
        if self._folder:
            self._folder.cleanup()


def current() -> Visitor:
    """The visitor whose page is being drawn."""
    visitor = st.session_state.get("visitor")
    if visitor is None or visitor.left:
        visitor = st.session_state["visitor"] = Visitor()
    return _while_connected(visitor.token, visitor)


@st.cache_resource(scope="session", on_release=Visitor.disconnected, show_spinner=False)
def _while_connected(token: str, _visitor: Visitor) -> Visitor:
    _visitor.connected()
    return _visitor
