"""A whole class on one server. The visitors speak Streamlit's protocol directly, since thirty browsers would
take the cores that are being measured."""

import asyncio
import time
from dataclasses import dataclass, field

import numpy as np
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.Slider_pb2 import Slider
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.app.memory import peak_memory
from benchmarks.browser import serve
from benchmarks.harness import Table
from uwcore.ui.sitemap import JOBS

VISITORS = 30
DURATION_S = 180
PAUSE_S = 10


@dataclass
class Log:
    opening_s: list[float] = field(default_factory=list)
    change_s: list[float] = field(default_factory=list)
    errors: int = 0


async def _rerun(socket: ClientConnection, request: BackMsg, log: Log) -> tuple[float, list[Slider]]:
    """The time until the page is whole again, and its sliders."""
    started, sliders, charts = time.perf_counter(), [], 0
    await socket.send(request.SerializeToString())
    while True:
        message = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(decode=False), 120))
        element = message.delta.new_element
        kind = element.WhichOneof("type")
        charts += kind == "plotly_chart"
        log.errors += kind == "exception" or (kind == "alert" and element.alert.format == Alert.ERROR)
        if kind == "slider":
            sliders.append(element.slider)
        if message.WhichOneof("type") == "script_finished":
            log.errors += not charts
            return time.perf_counter() - started, sliders


async def _visit(url: str, page: str, rng: np.random.Generator, log: Log) -> None:
    await asyncio.sleep(rng.uniform(0, PAUSE_S))
    ends = time.monotonic() + DURATION_S
    request = BackMsg()
    request.rerun_script.page_name = page
    async with connect(url.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None) as socket:
        took_s, sliders = await _rerun(socket, request, log)
        log.opening_s.append(took_s)
        while time.monotonic() < ends:
            await asyncio.sleep(rng.uniform(0.5, 1.5) * PAUSE_S)
            slider = sliders[rng.integers(len(sliders))]
            steps = int((slider.max - slider.min) / slider.step)
            del request.rerun_script.widget_states.widgets[:]
            state = request.rerun_script.widget_states.widgets.add(id=slider.id)
            state.double_array_value.data.append(slider.min + slider.step * rng.integers(steps + 1))
            took_s, sliders = await _rerun(socket, request, log)
            log.change_s.append(took_s)


async def _class(url: str, log: Log) -> None:
    visits = (_visit(url, JOBS[n % len(JOBS)].url, np.random.default_rng(n), log) for n in range(VISITORS))
    await asyncio.gather(*visits)


def thirty_visitors() -> Table:
    log = Log()
    with serve() as server, peak_memory(server.pid) as peak:
        asyncio.run(_class(server.url, log))
    times_s = np.array(log.opening_s + log.change_s)
    return Table(
        "A class on one server",
        f"{VISITORS} simulated visitors join a newly started server within {PAUSE_S} s, spread over the four "
        f"pages. For {DURATION_S // 60} minutes each moves a random slider to a random value about every "
        f"{PAUSE_S} s, so settings drift over their whole range. A response lasts until the page's last "
        "element has arrived; the first visits count too. The visitors use the browser's protocol on loopback "
        "and draw nothing.",
        ["What", "Measured", "Target"],
        [
            ["Responses", len(times_s), ""],
            ["Errors", log.errors, 0],
            ["Responses within 2 s", f"{np.mean(times_s <= 2):.1%}", "95%"],
            [
                "Median, 95th percentile, longest",
                "{:.2f}, {:.2f}, {:.2f} s".format(*np.percentile(times_s, [50, 95, 100])),
                "",
            ],
            ["Server's peak memory", f"{peak.megabytes:,.0f} MB", "3,000 MB"],
        ],
    )
