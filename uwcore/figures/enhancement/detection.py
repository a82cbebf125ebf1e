"""The Detection tab: how faint a pulse can be found, and what motion does to it."""

from uwcore.enhancement.doppler import FASTEST_SHARE, ambiguity
from uwcore.enhancement.exhibits import detection_curve
from uwcore.figures import charts, style
from uwcore.figures.enhancement.request import Request
from uwcore.figures.view import Block, Chart, Compute, Row

_LEAST_SPEED_SHARE = 0.02


def blocks(request: Request, compute: Compute) -> list[Block]:
    return [Row([_probability(request, compute), _ambiguity(request, compute)])]


def _probability(request: Request, compute: Compute) -> Chart:
    per_hour = request.search["false_alarms_per_hour"]
    curve = compute(
        detection_curve, request.pulse, rate_hz=request.source.rate_hz, false_alarms_per_hour=per_hour
    )
    traces = [charts.line(curve.snr_db, 100 * curve.theory, name="Ideal matched filter", colour=style.INPUT)]
    if curve.measured is not None:
        traces.append(
            charts.line(
                curve.snr_db,
                100 * curve.measured,
                name="This detector (simulated)",
                colour=style.RESULT,
                mode="lines+markers",
            )
        )
    figure = charts.figure(
        traces, x="SNR in the pulse's band (dB)", y="Pulses found (%)", yaxis={"range": [-3, 103]}
    )
    reading = (
        f"For this pulse without echoes, in white noise, with false alarms set to {per_hour:g} an hour. "
        "Allowing more of them, or sending a longer pulse, moves the curve to the left."
    )
    return Chart("Chance of finding a pulse", figure, reading)


def _ambiguity(request: Request, compute: Compute) -> Chart:
    sound_m_s = request.search["sound_speed_m_s"]
    fastest_m_s = min(
        max(request.search["max_speed_m_s"], _LEAST_SPEED_SHARE * sound_m_s), FASTEST_SHARE * sound_m_s
    )
    delays_s, speeds_m_s, level_db = compute(
        ambiguity,
        request.pulse,
        rate_hz=request.source.rate_hz,
        max_speed_m_s=fastest_m_s,
        sound_speed_m_s=sound_m_s,
    )
    trace = charts.heatmap(level_db, x=1e3 * delays_s, y=speeds_m_s, unit="dB", zmin=-30, zmax=0)
    figure = charts.figure([trace], x="Apparent delay (ms)", y="Closing speed (m/s)")
    reading = (
        "The matched filter's response to a moving source. Where the ridge fades, the pulse is lost "
        "without a speed search; where it slants, motion is mistaken for delay."
    )
    return Chart("The pulse's ambiguity function", figure, reading)
