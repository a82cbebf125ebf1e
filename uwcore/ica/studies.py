"""The paper's two studies over many trials. Their results are plain lists, ready to be saved as JSON."""

from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from uwcore.ica.adaptive import DivergedError
from uwcore.ica.cancellation import cancel_noise
from uwcore.ica.comparison import options_for, run, score
from uwcore.ica.fastica import fastica
from uwcore.ica.methods import METHODS
from uwcore.ica.metrics import performance_index, snr_db
from uwcore.ica.settings import Settings
from uwcore.ica.signals import covariance, whiten
from uwcore.ica.simulation import add_noise, random_mixing, simulate
from uwcore.ica.sources import standardise, voices
from uwcore.progress import Progress, no_progress, part

PI_SNRS_DB = (10, 5, 0, -5, -10, -15, -20, -25, -30)
TABLE_SNRS_DB = (5, 0, -5, -10, -20, -30, -40)
TABLE_METHODS = ("fastica", "gaussian-moments", "lms-ica", "nlms-ica", "qrrls-ica", "joint")
STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4)


def identifiability(trials: int = 100, seed: int = 0, progress: Progress = no_progress) -> dict[str, Any]:
    """The paper's figure 2: the mean and variance of plain FastICA's PI against SNR, in Gaussian noise."""
    scores = {noise: np.empty((trials, len(PI_SNRS_DB))) for noise in ("identical", "independent", "none")}
    for trial in range(trials):
        rng = np.random.default_rng([seed, trial])
        mixing = random_mixing(rng)
        clean = mixing @ voices(20_000, rng)
        white = standardise(rng.standard_normal(clean.shape))
        scores["none"][trial] = _fastica_pi(clean, mixing)
        for noise, added in ("identical", white[0]), ("independent", white):
            scores[noise][trial] = [_fastica_pi(add_noise(clean, added, snr), mixing) for snr in PI_SNRS_DB]
        progress((trial + 1) / trials)
    curves = {
        noise: {"mean": pi.mean(0).tolist(), "variance": pi.var(0).tolist()} for noise, pi in scores.items()
    }
    return {"trials": trials, "snr_db": list(PI_SNRS_DB), "curves": curves}


def cancellers(
    trials: int = 50, seed: int = 0, settings: Settings | None = None, progress: Progress = no_progress
) -> dict[str, Any]:
    """The paper's tables 2 and 3: output SNR against input SNR, in identical and correlated fan noise.

    LMS and NLMS get the step that is best for each row on the tuning voices. Diverged runs are counted, and
    left out of the means.
    """
    settings = settings or Settings()
    cases = list(product(("identical", "correlated"), TABLE_SNRS_DB))
    rows = []
    for index, (noise, input_db) in enumerate(cases):
        tuned = {name: _tuned(name, noise, input_db, settings) for name in TABLE_METHODS}
        scores: dict[str, list] = {name: [] for name in TABLE_METHODS}
        for trial in range(trials):
            scene = simulate(noise=noise, snr_db=input_db, seed=seed * trials + trial)
            for name in TABLE_METHODS:
                with suppress(DivergedError):
                    scores[name].append(score(scene, run(scene, name, tuned[name])))
            part(progress, index, len(cases))((trial + 1) / trials)
        for name, done in scores.items():
            cleaned = [each.cleaned_snr_db for each in done if each.cleaned_snr_db is not None]
            rows.append(
                {
                    "noise": noise,
                    "input_db": input_db,
                    "method": name,
                    "step": options_for(name, tuned[name]).get("step"),
                    "snr_db": np.mean([each.snr_db for each in done] or [[np.nan] * 3], axis=0)
                    .round(3)
                    .tolist(),
                    "cleaned_snr_db": round(float(np.mean(cleaned)), 3) if cleaned else None,
                    "diverged": trials - len(done),
                    "unconverged": sum(not each.converged for each in done),
                }
            )
    return {"trials": trials, "taps": settings.fixed_taps, "forgetting": settings.forgetting, "rows": rows}


def _fastica_pi(x: np.ndarray, mixing: np.ndarray) -> float:
    q = whiten(covariance(x))
    return performance_index(fastica(q @ x).unmixing @ q @ mixing)


def _tuned(method: str, noise: str, input_db: float, settings: Settings) -> Settings:
    if "step" not in options_for(method, settings):
        return settings
    canceller = METHODS[method].function.canceller
    totals = np.zeros(len(STEPS))
    for seed in range(4):
        scene = simulate(noise=noise, snr_db=input_db, seed=10_000 + seed, tuning=True)
        assert scene.reference is not None
        for index, step in enumerate(STEPS):
            try:
                cleaned = cancel_noise(
                    scene.mixtures, scene.reference, method=canceller, taps=settings.taps, step=step
                )
                totals[index] += snr_db(cleaned, scene.clean).mean()
            except DivergedError:
                totals[index] = -np.inf
    return replace(settings, step=STEPS[totals.argmax()])
