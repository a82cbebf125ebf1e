"""The pages on uploads of growing size."""

import tempfile
import time
from pathlib import Path

from benchmarks.app.memory import peak_memory
from benchmarks.app.responses import largest_view_bytes, open_page
from benchmarks.browser import QUIET_MS, chromium, serve, upload
from benchmarks.harness import Table
from benchmarks.visitors_files import MAKERS
from uwcore.ui.sitemap import JOBS


def sizes() -> Table:
    rows = []
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for entry in JOBS:
            with serve() as server:
                for scale in 1, 10, 100:
                    *earlier, (label, files) = MAKERS[entry.url](Path(folder), scale).items()
                    page, _, received = open_page(browser, f"{server.url}/{entry.url}")
                    for each in earlier:
                        upload(page, *each)
                    received.clear()
                    with peak_memory(server.pid) as peak:
                        started = time.perf_counter()
                        upload(page, label, files)
                        took_s = time.perf_counter() - started - QUIET_MS / 1000
                        sent = largest_view_bytes(page, received)
                    page.context.close()
                    size = f"{files[0].stat().st_size / 1e6:.2f} MB"
                    figures = f"{took_s:.2f} s", f"{sent / 1e6:.2f} MB", f"{peak.megabytes:,.0f} MB"
                    rows.append([entry.title, f"× {scale}", size, *figures])
    return Table(
        "The pages on uploads of growing size",
        "Simulated files about as large as the examples, then 10 and 100 times as large: 3 s of pings at "
        "48 kHz, a 10 s ship's pass against three normal ones, a photograph of 200 × 150 pixels, and 2.5 s"
        " of three mixed channels. The time runs from choosing the file until the result is drawn, with "
        "the page's default settings; Noisy ICA starts on the first 60 s. Data (target: 2 MB) and the "
        "server's memory are the most over all tabs.",
        ["Page", "Size", "File", "Time to the result", "Data per view", "Server's peak memory"],
        rows,
    )
