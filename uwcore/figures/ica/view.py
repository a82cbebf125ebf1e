"""The view of a simulated scene, where every method can be scored against the truth."""

from collections.abc import Sequence

import numpy as np

from uwcore.figures import style
from uwcore.figures.ica import scores
from uwcore.figures.ica.stages import Stage, listening, waveform_rows
from uwcore.figures.view import Number, Tab, Text, View
from uwcore.ica import FAILURE_PI, METHODS
from uwcore.ica.comparison import Comparison
from uwcore.ica.metrics import match, snr_db

_SNR_HELP = "Output SNR: a source's power over the noise and cross-talk left with it, averaged in dB."


def rival_of(comparison: Comparison) -> str:
    """The method that the headline compares with: the paper's if it can run, or else plain FastICA."""
    usable = "qrrls-ica" in comparison.scores and comparison.result.method != "qrrls-ica"
    return "qrrls-ica" if usable else "fastica" if comparison.result.method != "fastica" else "time-frequency"


def scene_view(comparison: Comparison, *, studies: Sequence[Tab] = (), code: str = "") -> View:
    result = comparison.result
    shown = {
        METHODS[name].label: score
        for name in (result.method, rival_of(comparison))
        if (score := comparison.scores[name])
    }
    numbers = [
        Number(f"{label} SNR", f"{score.snr_db.mean():.1f} dB", _SNR_HELP) for label, score in shown.items()
    ]
    if comparison.scene.mixing is not None and result.unmixing is not None:
        explained = f"Cross-talk, as the performance index: 0 is none, above {FAILURE_PI} a failure."
        numbers += [Number(f"{label} PI", f"{score.pi:.2f}", explained) for label, score in shown.items()]
    chosen = [Text(f"Chosen from the data: {METHODS[result.method].label}. {result.reason}")] * bool(
        result.reason
    )
    rate_hz = comparison.scene.rate_hz
    tabs = [
        Tab("Listen", lambda: listening(_stages(comparison), rate_hz)),
        Tab("Waveforms", lambda: waveform_rows(_stages(comparison), rate_hz)),
        Tab("Learning", lambda: scores.learning(comparison)),
        Tab("Matrices", lambda: scores.details(comparison)),
        *studies,
    ]
    return View(_summary(comparison), numbers, [*chosen, *scores.bars(comparison)], tabs, code)


def _summary(comparison: Comparison) -> str:
    scene, method = comparison.scene, comparison.result.method
    score = comparison.scores[method]
    assert score is not None
    what = "Two simulated ships and a sonar" if "Sonar" in scene.names else "Three real voices"
    input_db = snr_db(scene.mixtures, scene.clean).mean()
    noise = "with no noise" if input_db > 100 else f"in simulated noise at {input_db:z.0f} dB SNR"
    output_db = score.snr_db.mean()
    if output_db > 20:
        verdict = "recovers each of them cleanly"
    elif output_db > 8:
        verdict = "separates them, with some noise or cross-talk left"
    elif score.pi < 1.5:
        verdict = "tells them apart, but each is still noisy"
    else:
        verdict = "does not separate them well"
    ideal = ", given a perfect reference" * bool(output_db > 40 and comparison.result.cleaned is not None)
    return f"{what} are mixed on three sensors, {noise}. The {METHODS[method].label} method {verdict}{ideal}."


def _stages(comparison: Comparison) -> list[Stage]:
    scene, result = comparison.scene, comparison.result
    sensors = [f"sensor {index + 1}" for index in range(len(scene.mixtures))]
    order = match(result.sources, scene.images)
    levels = result.levels[order, None]
    outputs = result.sources[order] * levels
    truth = (
        scene.sources if scene.mixing is not None else scene.images / scene.images.std(axis=1, keepdims=True)
    )
    truth = truth * levels * np.where(np.vecdot(truth, outputs) < 0, -1, 1)[:, None]
    stages = [
        Stage("Mixtures", sensors, scene.mixtures, "What the sensors hear: every source, and the noise.")
    ]
    if result.cleaned is not None:
        stages.append(
            Stage("Cleaned", sensors, result.cleaned, "The noise is cancelled; the sources are still mixed.")
        )
    return [
        *stages,
        Stage(
            "Separated",
            scene.names,
            outputs,
            "One source each, if all went well.",
            style.look(METHODS, result.method).colour,
            3,
        ),
        Stage(
            "Originals", scene.names, truth, "The truth, scaled to match. No method sees it.", style.TRUTH, 0
        ),
    ]
