"""What the server does before a page's script runs."""

import gc
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from pathlib import Path

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import net_util
from threadpoolctl import threadpool_limits

from uwcore.ui.sitemap import HOME, JOBS, Entry

NAVIGATION = Path(__file__).with_name("navigation.py")

# Streamlit would ask an outside service for this computer's public address whenever a page from another site
# tries to connect. No setting turns that off.
net_util.get_external_ip = cache(lambda: None)

_IMPORTING = threading.Lock()
_prepared: set[Entry] = set()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Visitors already run side by side; a pool of threads under each of them would only fight for the cores.
    os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)
    yield


def prepare(entry: Entry) -> None:
    """Import what a page needs. One thread at a time: two that import each other's modules can fail."""
    if entry not in _prepared:
        with _IMPORTING:
            gc.disable()  # it would take a quarter of the time, and find nothing to collect
            try:
                for module in "uwcore.ui.inputs", "pandas", *entry.modules:
                    import_module(module)
            finally:
                gc.enable()
            _prepared.add(entry)


def _head_start(app: ASGIApp) -> ASGIApp:
    """While a browser loads Streamlit, have it fetch Plotly too, and import the page's libraries here."""
    scripts = Path(st.__file__).parent.glob("static/static/js/PlotlyChart.*.js")
    preload = ", ".join(f"<./static/js/{script.name}>; rel=modulepreload" for script in scripts)

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Headers(scope=scope).get("accept", ""):
            return await app(scope, receive, send)
        entry = next((entry for entry in JOBS if scope["path"].endswith(f"/{entry.url}")), HOME)
        threading.Thread(target=prepare, args=(entry,), daemon=True).start()

        async def send_with_preload(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("link", preload)
            await send(message)

        return await app(scope, receive, send_with_preload)

    return respond


MIDDLEWARE = [Middleware(_head_start)]
