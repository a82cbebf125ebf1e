"""A server on loopback and a headless Chromium to visit it, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from uwcore import paths

CHROMIUM = os.environ.get("UWCORE_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
CHART = ".js-plotly-plot .main-svg"
QUIET_MS = 400
_NO_STATISTICS = "--browser.gatherUsageStats=false"
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
]


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


@contextmanager
def serve(environment: Mapping[str, str] | None = None, script: Path | None = None) -> Iterator[Server]:
    """Start the app from an empty folder: this checkout's, or the installed one that UWCORE_COMMAND names.

    A `script` is served by Streamlit in its place.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    variables = {**os.environ, **(environment or {})}
    if installed := os.environ.get("UWCORE_COMMAND"):
        command = [installed]
    else:
        command = [sys.executable, "-m", "uwcore"]
        variables["PYTHONPATH"] = str(paths.APP)
    arguments = [*command, f"--port={port}", "--no-browser"]
    if script:
        flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
        arguments = [sys.executable, "-m", "streamlit", "run", str(script), *flags, _NO_STATISTICS]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(arguments, cwd=folder, env=variables, stdout=subprocess.DEVNULL) as process,
    ):
        try:
            _wait_for(port, process)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.terminate()


def _wait_for(port: int, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError("The server did not start.")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)


def settle(page: Page, quiet_ms: int = QUIET_MS, timeout_ms: int = 120_000) -> None:
    """Wait until the page has been drawn and no script has run for `quiet_ms`."""
    page.wait_for_selector("h1", timeout=timeout_ms)
    page.evaluate("window.busyAt = performance.now()")
    page.wait_for_function(
        """quiet => {
            const idle = document.querySelector('[data-test-script-state=notRunning]')
                && !document.querySelector('[data-testid=stSkeleton]');
            if (!idle) window.busyAt = performance.now();
            return performance.now() - window.busyAt > quiet;
        }""",
        arg=quiet_ms,
        polling=20,
        timeout=timeout_ms,
    )


def numbers(page: Page) -> list[str]:
    """The headline numbers on show."""
    return page.get_by_test_id("stMetricValue").all_inner_texts()


def upload(page: Page, label: str, files: Sequence[Path]) -> None:
    """Give files to the uploader whose label holds `label`, and wait until the page names the outcome."""
    field = page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input[type=file]").first
    given = field.element_handle()
    field.set_input_files(files)
    page.wait_for_function(
        "field => !field.isConnected", arg=given, timeout=120_000
    )  # it is replaced once read
    settle(page)
