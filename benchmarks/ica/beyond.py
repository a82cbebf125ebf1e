"""Simulated cases that the paper leaves out or gives up on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from benchmarks.harness import Table
from uwcore import ica
from uwcore.ica.comparison import run, score
from uwcore.ica.settings import Settings

FORGETTING = (0.99, 0.995, 0.997, 0.998, 0.999, 0.9995, 0.9999, 1.0)
REALISTIC: dict[str, Any] = {"path_taps": 8, "reference_snr_db": 30}
COLUMNS = ["Case", "Default", "QRRLS-ICA, default", "QRRLS-ICA, best forgetting", "Default's lead", "Target"]


def against_qrrls(scenes: Sequence[ica.Scene]) -> list[str]:
    """Mean output SNR of the default method, and of QRRLS-ICA as it comes and at its best."""

    def mean_db(method: str | None, settings: Settings) -> float:
        return float(np.mean([score(scene, run(scene, method, settings)).snr_db for scene in scenes]))

    default = mean_db(None, Settings())
    tuned = {each: mean_db("qrrls-ica", Settings(forgetting=each)) for each in FORGETTING}
    best = max(tuned, key=tuned.__getitem__)
    return [
        f"{default:.1f}",
        f"{tuned[Settings().forgetting]:.1f}",
        f"{tuned[best]:.1f} ({best:g})",
        f"{default - tuned[best]:+.1f}",
    ]


def with_reference() -> Table:
    cases: list[tuple[str, dict[str, Any], str]] = [
        ("Voices, ideal", {}, "default at least 40"),
        ("Voices, noisy reference", REALISTIC, ""),
        *(
            (f"Voices, noisy reference, drift in {s} s", REALISTIC | {"drift_s": s}, "lead above -1")
            for s in (5, 2, 1)
        ),
        ("Underwater, ideal", {"example": "underwater"}, ""),
        (
            "Underwater, noisy reference, drift in 2 s",
            REALISTIC | {"example": "underwater", "drift_s": 2},
            "lead above -1",
        ),
    ]
    return Table(
        "With a reference: ideal and realistic",
        "Mean output SNR in dB over 20 simulated trials at -10 dB. A noisy reference has sensor noise 30 "
        "dB below it, and reaches the sensors through 8 taps. QRRLS-ICA's best forgetting factor is picked "
        "with hindsight. "
        "The ideal underwater mean is lifted by the simulated sonar, which is exactly silent between pings.",
        COLUMNS,
        [
            [name, *against_qrrls([ica.simulate(**case, seed=seed) for seed in range(20)]), target]
            for name, case, target in cases
        ],
    )


def without_reference() -> Table:
    rows = []
    methods = ("fastica", "gaussian-moments", "time-frequency", None)
    for example, input_db in (
        ("voices", 0),
        ("voices", -5),
        ("voices", -10),
        ("underwater", 10),
        ("underwater", 0),
    ):
        scenes = [
            ica.simulate(example, noise="independent", snr_db=input_db, seed=seed) for seed in range(50)
        ]
        scores = [[score(scene, run(scene, method, Settings())) for scene in scenes] for method in methods]
        pis = [np.median([each.pi for each in column]) for column in scores]
        cells = [
            f"{pi:.2f} ({np.mean([each.snr_db for each in column]):.1f})"
            for pi, column in zip(pis, scores, strict=True)
        ]
        rows.append(
            [
                example,
                f"{input_db} dB",
                *cells,
                f"{pis[2] / pis[0]:.2f}",
                "at most 0.5" * (example == "voices"),
            ]
        )
    return Table(
        "No reference, independent noise",
        "Median PI over 50 simulated trials, with the mean output SNR in dB in brackets. No matrix can "
        "remove independent noise, and the one with the least cross-talk lets a little more of it through.",
        [
            "Sources",
            "Input SNR",
            "FastICA",
            "Gaussian moments",
            "Time-frequency",
            "Default",
            "PI ratio to FastICA",
            "Target",
        ],
        rows,
    )
