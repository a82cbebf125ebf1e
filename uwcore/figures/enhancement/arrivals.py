"""The Arrivals tab: the table, the channel, and the recording to see and hear before and after."""

import numpy as np

from uwcore.enhancement import METHODS
from uwcore.enhancement.comparison import Comparison
from uwcore.enhancement.doppler import speeds_to_search
from uwcore.figures import charts, style
from uwcore.figures.enhancement.request import Request
from uwcore.figures.view import Audio, Block, Chart, Row, Table, Waveforms

_RANGE_DB = 30


def blocks(comparison: Comparison, request: Request) -> list[Block]:
    clips = {"Original": comparison.samples, "Enhanced": comparison.result.signal}
    audio = Audio("Listen", clips, comparison.replica.rate_hz)
    if not comparison.result.arrivals:
        return [audio]
    details = Row([_channel(comparison), _echoes(comparison)])
    return [_arrivals(comparison, request), audio, whole_recording(comparison, request), details]


def whole_recording(comparison: Comparison, request: Request) -> Waveforms:
    return Waveforms(
        "The whole recording",
        {"Original": comparison.samples, "Enhanced": comparison.result.signal},
        comparison.replica.rate_hz,
        "The enhanced signal is silent wherever no pulse was found.",
        {"Original": style.INPUT, "Enhanced": style.look(METHODS, request.method).colour},
        start_s=request.start_s,
    )


def _arrivals(comparison: Comparison, request: Request) -> Table:
    result = comparison.result
    assumed = (
        ""
        if request.ranging["period_s"]
        else f" if sent at {request.ranging['sent_s'] + request.start_s:g} s"
    )
    columns = {
        "Pulse": np.arange(1, len(result.arrivals) + 1),
        "Time (s)": result.times_s + request.start_s,
        f"Range{assumed} (m)": result.ranges_m(**request.ranging),
        "Level (dB re full scale)": np.array([arrival.level_db for arrival in result.arrivals]),
        "SNR (dB)": np.array([arrival.snr_db for arrival in result.arrivals]),
        "Echoes": np.array([len(arrival.echoes) for arrival in result.arrivals]),
    }
    if request.search["max_speed_m_s"]:
        columns["Closing speed (m/s)"] = np.array([arrival.speed_m_s for arrival in result.arrivals])
    if comparison.truth and comparison.truth.times_s.size:
        errors_s = result.times_s[:, None] - comparison.truth.times_s
        columns["Timing error (µs)"] = (
            1e6 * errors_s[columns["Pulse"] - 1, np.argmin(np.abs(errors_s), axis=1)]
        )
    decimals = {name: 1 for name, column in columns.items() if column.dtype.kind == "f"} | {"Time (s)": 5}
    reading = (
        "Time is the start of the direct path, and SNR is taken after the matched filter. Range is travel "
        "time × sound speed: it is right only once Expert settings say when, and how often, the pulses "
        "were sent."
    )
    if request.search["max_speed_m_s"]:
        search = request.search
        speeds = speeds_to_search(comparison.replica, search["max_speed_m_s"], search["sound_speed_m_s"])
        reading += f" This pulse tells speeds apart only in steps of {abs(speeds[1]):.2g} m/s."
    return Table("Arrivals", columns, reading, decimals)


def _echoes(comparison: Comparison) -> Table:
    rows = [
        (number, 1e3 * echo.delay_s, echo.strength)
        for number, arrival in enumerate(comparison.result.arrivals, 1)
        for echo in arrival.echoes
    ]
    pulses, delays_ms, strengths = np.array(rows).reshape(-1, 3).T
    columns = {"Pulse": pulses.astype(int), "Delay (ms)": delays_ms, "Strength": strengths}
    reading = "Each pulse's strongest echoes. A strength of 1 is as loud as the direct path."
    return Table("Echoes", columns, reading, {"Delay (ms)": 3, "Strength": 2})


def _channel(comparison: Comparison) -> Chart:
    result = comparison.result
    latest_s = max((echo.delay_s for arrival in result.arrivals for echo in arrival.echoes), default=0)
    reach_s = max(2 * latest_s, 20 * comparison.replica.cell / comparison.replica.rate_hz)
    shown = (result.response_delays_s > -reach_s / 5) & (result.response_delays_s < reach_s)
    pulses = np.arange(1, len(result.arrivals) + 1)
    trace = charts.heatmap(
        result.response_db[:, shown],
        x=1e3 * result.response_delays_s[shown],
        y=pulses,
        unit="dB",
        zmin=-_RANGE_DB,
        zmax=0,
    )
    ticks = {"dtick": 1} if pulses.size < 9 else {}
    figure = charts.figure([trace], x="Delay after the direct path (ms)", y="Pulse", height=400, yaxis=ticks)
    reading = (
        "Each row is one pulse. The direct path is at 0; a bright stripe further right is a steady echo."
    )
    return Chart("The channel", figure, reading)
