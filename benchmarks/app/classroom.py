"""A whole class on one server. The visitors speak Streamlit's protocol directly, since thirty browsers would
take the cores that are being measured."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import DoubleArray, StringArray
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.RootContainer_pb2 import SIDEBAR
from streamlit.proto.WidgetStates_pb2 import WidgetState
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
    times_s: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


async def _rerun(socket: ClientConnection, request: BackMsg, log: Log) -> tuple[float, list[Element]]:
    """The time until the page is whole again, and the sliders, lists and buttons of its side panel."""
    started, controls, charts, problem = time.perf_counter(), [], 0, ""
    await socket.send(request.SerializeToString())
    while True:
        message = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(decode=False), 120))
        element = message.delta.new_element
        kind = element.WhichOneof("type")
        charts += kind == "plotly_chart"
        if kind == "exception" or (kind == "alert" and element.alert.format == Alert.ERROR):
            problem = element.alert.body or "The page crashed."
        if kind in ("slider", "selectbox", "button_group") and message.metadata.delta_path[0] == SIDEBAR:
            controls.append(element)
        if message.WhichOneof("type") == "script_finished":
            if problem or not charts:
                log.errors.append(f"{request.rerun_script.page_name}: {problem or 'No chart was drawn.'}")
            return time.perf_counter() - started, controls


def _moved(control: Element, rng: np.random.Generator) -> WidgetState:
    if control.HasField("slider"):
        slider = control.slider
        value = slider.min + slider.step * rng.integers(int((slider.max - slider.min) / slider.step) + 1)
        return WidgetState(id=slider.id, double_array_value=DoubleArray(data=[value]))
    if control.HasField("selectbox"):
        return WidgetState(id=control.selectbox.id, string_value=rng.choice(control.selectbox.options))
    label = rng.choice([option.content for option in control.button_group.options])
    return WidgetState(id=control.button_group.id, string_array_value=StringArray(data=[label]))


async def _visit(url: str, page: str, rng: np.random.Generator, log: Log) -> None:
    await asyncio.sleep(rng.uniform(0, PAUSE_S))
    ends = time.monotonic() + DURATION_S
    states: dict[str, WidgetState] = {}
    async with connect(url.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None) as socket:
        while time.monotonic() < ends:
            request = BackMsg()
            request.rerun_script.page_name = page
            request.rerun_script.widget_states.widgets.extend(states.values())
            took_s, controls = await _rerun(socket, request, log)
            log.times_s.append(took_s)
            state = _moved(controls[rng.integers(len(controls))], rng)
            states[state.id] = state
            await asyncio.sleep(rng.uniform(0.5, 1.5) * PAUSE_S)


async def _class(url: str, log: Log) -> None:
    visits = (_visit(url, JOBS[n % len(JOBS)].url, np.random.default_rng(n), log) for n in range(VISITORS))
    await asyncio.gather(*visits)


def thirty_visitors() -> Table:
    log = Log()
    with serve() as server, peak_memory(server.pid) as peak:
        asyncio.run(_class(server.url, log))
    times_s = np.array(log.times_s)
    return Table(
        "A class on one server",
        f"{VISITORS} simulated visitors join a newly started server within {PAUSE_S} s, spread over the "
        f"four pages. For {DURATION_S // 60} minutes each sets a random control, expert ones included, to "
        f"a random value about every {PAUSE_S} s, so settings drift over their whole range. A response "
        "lasts until the page's last element has arrived; the first visits count too. The visitors use "
        "the browser's protocol on loopback and draw nothing.",
        ["What", "Measured", "Target"],
        [
            ["Responses", len(times_s), ""],
            ["Errors", len(log.errors), 0],
            *([error, count, 0] for error, count in Counter(log.errors).items()),
            ["Responses within 2 s", f"{np.mean(times_s <= 2):.1%}", "95%"],
            [
                "Median, 95th percentile, longest",
                "{:.2f}, {:.2f}, {:.2f} s".format(*np.percentile(times_s, [50, 95, 100])),
                "",
            ],
            ["Server's peak memory", f"{peak.megabytes:,.0f} MB", "3,000 MB"],
        ],
    )
