"""The acoustician's views of one recording."""

import numpy as np

from uwcore.assessment import Survey
from uwcore.figures import charts, style
from uwcore.figures.assessment.evidence import LOG_HZ
from uwcore.figures.view import Block, Chart, Note, Row, Table


def spectrum_chart(survey: Survey) -> Chart:
    """Drawn a decade at a time, so that thinning the points keeps every line of the low decades."""
    hz = np.arange(len(survey.spectrum_db))
    decades = [slice(5, 2_000), slice(1_999, 20_000), slice(19_999, None)]
    traces = [
        charts.line(
            hz[part], survey.spectrum_db[part], name="Spectrum", colour=style.RESULT, line={"width": 1}
        )
        for part in decades
        if len(hz[part]) > 1
    ]
    figure = charts.figure(
        traces, x="Frequency (Hz)", y=f"Level in 1 Hz ({survey.unit})", xaxis=LOG_HZ, showlegend=False
    )
    return Chart(
        "Spectrum", figure, "Spikes are machinery and propeller lines; the floor is cavitation and sea."
    )


def _lofar(survey: Survey) -> Chart:
    hz = np.arange(survey.lofar_db.shape[1])
    cells = charts.heatmap(survey.lofar_db, x=hz, y=survey.lofar_times_s, unit="dB", zmin=3, zmax=15)
    figure = charts.figure([cells], x="Frequency (Hz)", y="Time (s)")
    reading = (
        "Level above the background. A steady machine draws a vertical line, which bends as speed changes."
    )
    return Chart("LOFAR", figure, reading)


def demon_chart(survey: Survey) -> Chart:
    demon = survey.demon
    rates = {"shaft": demon.shaft_hz, "blade": demon.blade_hz}
    marks = [
        {
            "x": hz,
            "y": 100 * np.interp(hz, demon.frequency_hz, demon.depth),
            "text": f"{name} {hz:.2f} Hz",
            "ax": 30,
            "ayref": "y",
            "ay": 100 * demon.depth.max() * (1.2 if name == "shaft" else 1.08),
            "xanchor": "left",
            "arrowwidth": 1,
            "arrowcolor": style.INPUT,
        }
        for name, hz in rates.items()
        if hz
    ]
    trace = charts.line(demon.frequency_hz, 100 * demon.depth, name="DEMON", colour=style.RESULT)
    figure = charts.figure([trace], x="Beats per second (Hz)", y="Depth of the beat (%)", annotations=marks)
    if demon.blades:
        found = f"Blade rate over shaft rate suggests {demon.blades} blades."
    else:
        found = "The shaft rate is unclear." if demon.blade_hz else "No propeller rhythm stands out."
    start_s, stop_s = survey.demon_span_s
    return Chart("DEMON", figure, f"The rhythm of the noise from {start_s:.0f} to {stop_s:.0f} s. {found}")


def _bands(survey: Survey) -> Chart:
    trace = charts.line(
        survey.band_centres_hz,
        survey.band_levels_db,
        name="Level",
        colour=style.RESULT,
        mode="lines+markers",
        line={"shape": "hvh"},
    )
    figure = charts.figure([trace], x="Band centre (Hz)", y=f"Band level ({survey.unit})", xaxis=LOG_HZ)
    return Chart(
        "Decidecade levels", figure, "The power in each band of a tenth of a decade, or a third of an octave."
    )


def survey_blocks(survey: Survey, *, leading: bool = False) -> list[Block]:
    """The tab. When the spectrum and DEMON are `leading` the page, they are not repeated here."""
    level = f"Level ({survey.unit})"
    columns = {"Band centre (Hz)": survey.band_centres_hz, level: survey.band_levels_db}
    scale = "A full-scale sine reads −3 dBFS; give a calibration for dB re 1 µPa. " * (survey.unit == "dBFS")
    return [
        *([] if leading else [Row([spectrum_chart(survey), demon_chart(survey)])]),
        _lofar(survey),
        _bands(survey),
        Note(
            f"The overall level is {survey.level_db:.1f} {survey.unit}. {scale}These are levels at the "
            "hydrophone, not an ISO 17208 measurement of the ship."
        ),
        Table("Band levels", columns, "The decidecade levels as numbers.", dict.fromkeys(columns, 1)),
    ]
