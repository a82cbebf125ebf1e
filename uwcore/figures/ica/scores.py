"""How each method did on a simulated scene: bars, learning curves and the matrices P."""

import numpy as np

from uwcore.figures import charts, style
from uwcore.figures.view import Block, Chart, Note, Row, Table
from uwcore.ica import FAILURE_PI, METHODS
from uwcore.ica.comparison import CURVE_STEP, Comparison, Score, noise_curve_db


def bars(comparison: Comparison) -> list[Block]:
    scores = comparison.scores
    snr = {name: float(score.snr_db.mean()) if score else np.nan for name, score in scores.items()}
    troubles = "".join(
        f" {METHODS[name].label} {_outcome(score)}."
        for name, score in scores.items()
        if not (score and score.converged)
    )
    lead: list[Block] = [
        Chart(
            "How clean the separated sources are",
            charts.method_bars(METHODS, snr, x="Output SNR (dB)"),
            f"Further right is better: each 10 dB is ten times less noise and cross-talk.{troubles}",
        )
    ]
    if comparison.scene.mixing is not None:
        pi = {name: score.pi if score else np.nan for name, score in scores.items()}
        lead.append(
            Chart(
                "How much the sources leak into each other",
                charts.method_bars(METHODS, pi, x="Performance index, PI", decimals=2),
                f"Shorter is better. It ignores the noise. The paper calls anything above {FAILURE_PI} a "
                "failure.",
            )
        )
    chosen = scores[comparison.result.method]
    unsettled = [
        Note(note, warning=True) for note in comparison.result.notes if chosen and not chosen.converged
    ]
    return [Row(lead), *unsettled]


def learning(comparison: Comparison) -> list[Block]:
    scene = comparison.scene
    curves = {
        name: s.curve_db
        for name, s in comparison.scores.items()
        if s and s.curve_db is not None and not METHODS[name].function.filters
    }
    if not curves:
        return [
            Note(
                "With no reference there is no noise canceller to learn. Choose identical or correlated "
                "noise."
            )
        ]
    before = noise_curve_db(scene, scene.mixtures)
    time_s = (np.arange(len(before)) + 0.5) * CURVE_STEP / scene.rate_hz
    traces = [
        charts.line(time_s, before, name="Before cancelling", colour=style.INPUT),
        *(charts.method_line(METHODS, name, time_s, curve, mode="lines") for name, curve in curves.items()),
    ]
    figure = charts.figure(traces, x="Time (s)", y="Noise left (dB re the clean mixtures)", height=400)
    reading = (
        "Lower is better. LMS takes time to come down; QR-RLS is there at once, and then settles at a "
        "level set by its taps and forgetting factor. The joint method sees the whole recording, so it has "
        "no start-up."
    )
    return [Chart("Learning curves of the noise cancellers", figure, reading)]


def details(comparison: Comparison) -> list[Block]:
    scores, names = comparison.scores, comparison.scene.names
    columns = {
        **{
            f"{name} (dB)": [s.snr_db[k] if s else np.nan for s in scores.values()]
            for k, name in enumerate(names)
        },
        "Cleaned mixtures (dB)": [
            s.cleaned_snr_db.mean() if s and s.cleaned_snr_db is not None else np.nan for s in scores.values()
        ],
        "PI": [s.pi if s else np.nan for s in scores.values()],
    }
    table = Table(
        "Scores",
        {
            "Method": [METHODS[name].label for name in scores],
            **columns,
            "Outcome": [*map(_outcome, scores.values())],
        },
        "Output SNR of each source after a least-squares fit, and SNR of the mixtures after cancelling.",
        dict.fromkeys(columns, 1) | {"PI": 2},
    )
    chosen = comparison.result.method
    cases = {"FastICA without noise": comparison.noise_free, "FastICA with noise": scores["fastica"]}
    cases[f"{METHODS[chosen].label} with noise"] = scores[chosen]
    matrices = [_matrix(title, s.p, s.pi) for title, s in cases.items() if s and s.p is not None]
    return [*(Row(matrices[first : first + 2]) for first in range(0, len(matrices), 2)), table]


def _outcome(score: Score | None) -> str:
    return "diverged" if score is None else "converged" if score.converged else "did not converge"


def _matrix(title: str, p: np.ndarray, pi: float) -> Chart:
    shares = p / np.abs(p).max(axis=1, keepdims=True)
    numbers = np.arange(1, len(p) + 1)
    text = [[f"{value:z.2f}" for value in row] for row in shares]
    trace = charts.heatmap(
        np.abs(shares),
        x=numbers,
        y=numbers,
        unit="",
        zmin=0,
        zmax=1,
        showscale=False,
        text=text,
        texttemplate="%{text}",
    )
    figure = charts.figure(
        [trace],
        x="Source",
        y="Output",
        height=240,
        xaxis={"dtick": 1},
        yaxis={"dtick": 1, "autorange": "reversed"},
    )
    reading = (
        f"PI {pi:.2f}. Each row is scaled to its largest entry; a clean separation is bright only on the "
        "diagonal."
    )
    return Chart(f"P = WA: {title}", figure, reading)
