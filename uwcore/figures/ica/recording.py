"""The view of a visitor's recording. With no truth to compare with, it shows no SNR and no PI."""

from collections.abc import Sequence

import numpy as np

from uwcore.figures import charts, style
from uwcore.figures.ica.stages import Stage, listening, waveform_rows
from uwcore.figures.view import Block, Chart, Compute, Note, Number, Tab, Table, Text, View, directly
from uwcore.ica import METHODS, Analysis
from uwcore.ica.analysis import SURVEY_SAMPLES, Measures, survey
from uwcore.ica.settings import Settings

_DEPENDENCE = (
    "How much the channels' loudness rises and falls together: 0 for independent signals, 1 for copies. "
    "Low is necessary for a good separation, but does not prove one."
)


def recording_view(
    analysis: Analysis,
    *,
    names: Sequence[str],
    settings: Settings,
    start_s: float = 0.0,
    code: str = "",
    compute: Compute = directly,
) -> View:
    """`names` are those of the mixtures' channels."""
    count, label = len(analysis.sources), METHODS[analysis.method].label
    numbers = [
        Number("Sources", str(count), "How many outputs there are. Spare ones hold noise or leftovers.")
    ]
    if analysis.noise_removed_db is not None:
        explained = "How much the channels' power fell when the reference was cancelled. It is not an SNR."
        numbers.append(Number("Noise removed", f"{analysis.noise_removed_db:.1f} dB", explained))
    if count > 1:
        numbers.append(Number("Dependence before", f"{analysis.dependence_before:.2f}", _DEPENDENCE))
        numbers.append(Number("Dependence after", f"{analysis.dependence_after:.2f}", _DEPENDENCE))

    stages = [Stage("Mixtures", names, analysis.mixtures, "The channels as recorded.")]
    if analysis.reference is not None:
        references = [f"reference {index + 1}" for index in range(len(analysis.reference))]
        stages.append(Stage("Reference", references, analysis.reference, "What is taken to be noise alone."))
    if analysis.cleaned is not None:
        stages.append(
            Stage("Cleaned", names, analysis.cleaned, "The channels without the reference's noise.")
        )
    separated = Stage(
        "Separated",
        [f"source {index + 1}" for index in range(count)],
        analysis.sources,
        "Strongest first, each at its level in the recording. Every panel has its own scale.",
        style.look(METHODS, analysis.method).colour,
        count,
    )
    blocks: list[Block] = [Text(f"Chosen from the data: {label}. {analysis.reason}")] * bool(analysis.reason)
    blocks += [Note(note, warning=True) for note in analysis.notes]
    blocks.append(separated.waveforms(analysis.rate_hz, start_s))
    tabs = [
        Tab("Listen", lambda: listening([*stages, separated], analysis.rate_hz)),
        Tab("Waveforms", lambda: waveform_rows(stages, analysis.rate_hz, start_s)),
        Tab("Other methods", lambda: _others(analysis, compute(survey, analysis, settings))),
    ]
    return View(_summary(analysis), numbers, blocks, tabs, code)


def _summary(analysis: Analysis) -> str:
    count, label = len(analysis.sources), METHODS[analysis.method].label
    removed = (
        ""
        if analysis.noise_removed_db is None
        else f"removed {analysis.noise_removed_db:z.0f} dB of noise and "
    )
    done = f"The {label} method {removed}" + (
        "kept one source." if count == 1 else f"split the recording into {count} sources."
    )
    if count == 1:
        return done
    if not analysis.converged:
        return f"{done} It did not settle, so they may still be mixed."
    if analysis.method == "delays":
        return f"{done} Each reaches the sensors with its own delays; listen to judge them."
    if analysis.dependence_before < 0.05:
        return f"{done} The channels had little in common to begin with, so there was little to unmix."
    if analysis.dependence_after < 0.6 * analysis.dependence_before:
        return f"{done} They have much less in common than the channels had; listen to judge them."
    return f"{done} They have nearly as much in common as the channels had, so they may still be mixed."


def _others(analysis: Analysis, results: dict[str, Measures | str]) -> list[Block]:
    done = {name: each for name, each in results.items() if not isinstance(each, str)}
    after = {name: each.dependence_after for name, each in done.items()}
    seconds = min(SURVEY_SAMPLES, analysis.mixtures.shape[1]) / analysis.rate_hz
    chart = Chart(
        "Dependence left between the outputs",
        charts.method_bars(METHODS, after, x="Dependence (0 to 1)", decimals=2),
        f"Shorter is better. Each method was run on the first {seconds:.3g} s. {_DEPENDENCE}",
    )
    columns: dict[str, list] = {
        "Method": [METHODS[name].label for name in done],
        "Dependence": list(after.values()),
        "Noise removed (dB)": [
            np.nan if each.noise_removed_db is None else each.noise_removed_db for each in done.values()
        ],
        "Converged": ["yes" if each.converged else "no" for each in done.values()],
    }
    reading = "A filter with a short memory can seem to remove more, by eating into the sources."
    failures = [
        Note(f"{METHODS[name].label}: {each}", warning=True)
        for name, each in results.items()
        if isinstance(each, str)
    ]
    return [
        *[chart] * (len(analysis.sources) > 1),
        Table("Methods", columns, reading, {"Dependence": 3, "Noise removed (dB)": 1}),
        *failures,
    ]
