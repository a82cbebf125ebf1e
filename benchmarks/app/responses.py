"""How soon the pages answer in a real browser."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, WebSocket

from benchmarks.browser import CHART, chromium, serve, settle
from benchmarks.harness import Table, seconds
from uwcore import paths
from uwcore.ui.sitemap import JOBS

_BARE_APP = """import streamlit as st
st.title("One chart")
st.plotly_chart({"data": [{"y": [0, 1]}]})
"""
_WATCH_REDRAWS = """() => {
    window.redrawnAt = 0;
    for (const event of ['keydown', 'pointerup'])
        document.addEventListener(event, () => window.pressedAt = performance.now(), true);
    new MutationObserver(changes => {
        if (changes.some(change => change.target.closest?.('.js-plotly-plot')))
            window.redrawnAt = performance.now();
    }).observe(document.body, {subtree: true, childList: true, attributeFilter: ['d', 'href']});
}"""


def imports() -> Table:
    def run(code: str) -> Callable[[], object]:
        return partial(subprocess.run, [sys.executable, "-c", code], cwd=paths.APP, check=True)

    bare_s, package_s = seconds(run("pass"), run("import uwcore"))
    return Table(
        "Importing the package",
        "The best of five new processes, less the time of one that imports nothing.",
        ["What", "Measured", "Target"],
        [["`import uwcore`", f"{package_s - bare_s:.2f} s", "0.3 s"]],
    )


def _first_chart_s(page: Page) -> float:
    drawn = page.wait_for_function(f"document.querySelector('{CHART}') && performance.now()", timeout=60_000)
    return drawn.json_value() / 1000


def open_page(browser: Browser, url: str) -> tuple[Page, float, list[int]]:
    """A visitor with an empty browser cache: the page, the time to its first chart, and bytes received."""
    page = browser.new_context(viewport={"width": 1280, "height": 900}).new_page()
    received: list[int] = []

    def count(socket: WebSocket) -> None:
        socket.on("framereceived", lambda frame: received.append(len(frame)))

    page.on("websocket", count)
    page.goto(url, wait_until="commit")
    drawn_s = _first_chart_s(page)
    settle(page)
    return page, drawn_s, received


def _changes_s(page: Page) -> list[float]:
    """Move the controls in sight to values that nobody has tried, and time the charts' last change."""
    page.evaluate(_WATCH_REDRAWS)
    panel, times_s = page.get_by_test_id("stSidebar"), []

    def timed(action: Callable[[], object]) -> None:
        action()
        settle(page, quiet_ms=700)
        if (took_ms := page.evaluate("window.redrawnAt - window.pressedAt")) > 0:
            times_s.append(took_ms / 1000)

    for slider in panel.get_by_role("slider").filter(visible=True).all():
        for _ in range(3):
            timed(partial(slider.press, "ArrowRight"))
    for button in panel.get_by_role("radio").filter(visible=True).all()[::-1]:
        timed(button.click)
    return times_s


def largest_view_bytes(page: Page, received: list[int]) -> int:
    """The first view, and each tab with the charts above it."""
    sizes = [sum(received)]
    for tab in page.get_by_role("tab").all()[1:]:
        received.clear()
        tab.click()
        settle(page)
        sizes.append(sum(received))
    return max(sizes)


def _bare_streamlit(browser: Browser) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "bare.py")).write_text(_BARE_APP, encoding="utf-8")
        with serve(script=script) as server:
            times_s = _visits_s(browser, server.url)
    return [
        "Peer: Streamlit with one chart of two points",
        *(f"{took_s:.2f} s" for took_s in times_s),
        "",
        "",
        "",
    ]


def _visits_s(browser: Browser, url: str) -> tuple[float, float, float]:
    """The time to the first chart on a cold server, on a warm one, and on reloading."""
    page, cold_s, _ = open_page(browser, url)
    page.context.close()
    time.sleep(10)
    page, warm_s, _ = open_page(browser, url)
    page.reload(wait_until="commit")
    again_s = _first_chart_s(page)
    page.context.close()
    return cold_s, warm_s, again_s


def pages() -> Table:
    with chromium() as browser:
        rows = [_bare_streamlit(browser)]
        for entry in JOBS:
            with tempfile.TemporaryDirectory() as empty, serve({"NUMBA_CACHE_DIR": empty}) as server:
                url = f"{server.url}/{entry.url}"
                visits_s = _visits_s(browser, url)
                page, _, received = open_page(browser, url)
                sent = largest_view_bytes(page, received)
                page.get_by_role("tab").first.click()
                settle(page)
                changes_s = _changes_s(page)
                page.context.close()
            times_s = *visits_s, statistics.median(changes_s), max(changes_s)
            rows.append([entry.title, *(f"{took_s:.2f} s" for took_s in times_s), f"{sent / 1e6:.2f} MB"])
    return Table(
        "The pages on their examples",
        "Headless Chromium shares the cores with the server and draws without a graphics card. *Cold* is a"
        " deep link opened as soon as a new server listens, with nothing compiled yet, as after an "
        "install. *Warm* is another visitor with an empty browser cache, and *reload* that visitor again. "
        "A change is a key press on each slider, or a click on each option, that is in sight, until the "
        "last chart has been redrawn. Data is the most that any tab sends, audio and Streamlit's own "
        "scripts aside.",
        ["Page", "First chart, cold", "Warm", "Reload", "Change, median", "Change, longest", "Data per view"],
        [*rows, ["Target", "4 s", "1 s", "1 s", "0.3 s", "1 s", "2 MB"]],
    )
