"""Every method on one simulated scene, scored against the truth."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from uwcore.decibels import ratio_db
from uwcore.ica.adaptive import DivergedError
from uwcore.ica.methods import METHODS
from uwcore.ica.metrics import match, output_snr_db, performance_index, snr_db
from uwcore.ica.separation import Separation, separate
from uwcore.ica.settings import Settings
from uwcore.ica.simulation import Scene
from uwcore.progress import Progress, no_progress

CURVE_STEP = 200
"""Samples per point of a learning curve."""


@dataclass(frozen=True)
class Score:
    """`snr_db` is per source. `p` is W A with its rows in the sources' order; it and `pi` need a matrix.

    `cleaned_snr_db` (per channel) and `curve_db` (the noise left, against time) need a canceller.
    """

    snr_db: np.ndarray
    p: np.ndarray | None
    pi: float
    cleaned_snr_db: np.ndarray | None
    curve_db: np.ndarray | None
    converged: bool


@dataclass(frozen=True)
class Comparison:
    """`result` is the chosen method's. A method whose filter diverged has None for its score."""

    scene: Scene
    result: Separation
    scores: dict[str, Score | None]
    noise_free: Score
    """FastICA on the same mixtures without their noise."""


def run(scene: Scene, method: str | None, settings: Settings) -> Separation:
    """Run a method on a scene. Gaussian moments is told the noise covariance, as it assumes."""
    return separate(
        scene.mixtures,
        rate_hz=scene.rate_hz,
        reference=scene.reference,
        method=method,
        noise_covariance=np.cov(scene.mixtures - scene.clean) if method == "gaussian-moments" else None,
        **options_for(method, settings),
    )


def options_for(method: str | None, settings: Settings) -> dict[str, Any]:
    """The settings that a method reads. The joint canceller is left to find its own."""
    canceller = METHODS[method].function.canceller if method else None
    if canceller == "qrrls":
        return {"taps": settings.fixed_taps, "forgetting": settings.forgetting}
    return {"taps": settings.fixed_taps, "step": settings.step} if canceller in ("lms", "nlms") else {}


def score(scene: Scene, result: Separation) -> Score:
    p, pi, cleaned_snr_db, curve_db = None, np.nan, None, None
    if scene.mixing is not None and result.unmixing is not None:
        p = result.unmixing[match(result.sources, scene.sources)] @ scene.mixing
        pi = performance_index(p)
    if result.cleaned is not None:
        cleaned_snr_db, curve_db = snr_db(result.cleaned, scene.clean), noise_curve_db(scene, result.cleaned)
    return Score(
        output_snr_db(result.sources, scene.images), p, pi, cleaned_snr_db, curve_db, result.converged
    )


def noise_curve_db(scene: Scene, signal: np.ndarray) -> np.ndarray:
    """The noise in `signal` against time, relative to the mean power of the clean mixtures."""
    noise = np.mean((signal - scene.clean) ** 2 / scene.clean.var(axis=1, keepdims=True), axis=0)
    return ratio_db(
        noise[: len(noise) // CURVE_STEP * CURVE_STEP].reshape(-1, CURVE_STEP).mean(axis=1), np.ones(1)
    )


def compare(
    scene: Scene, method: str | None, settings: Settings, progress: Progress = no_progress
) -> Comparison:
    """Run `method` (None lets the data choose), and every other that suits the scene."""
    result = run(scene, method, settings)
    names = [
        each.name
        for each in METHODS
        if not (each.function.needs_reference and scene.reference is None)
        and not (each.function.filters and scene.mixing is not None)
    ]
    scores: dict[str, Score | None] = {result.method: score(scene, result)}
    for index, name in enumerate(names):
        progress((index + 1) / (len(names) + 1))
        if name not in scores:
            try:
                scores[name] = score(scene, run(scene, name, settings))
            except DivergedError:
                scores[name] = None
    noise_free = score(scene, separate(scene.clean, rate_hz=scene.rate_hz, method="fastica"))
    return Comparison(
        scene, result, {each.name: scores[each.name] for each in METHODS if each.name in scores}, noise_free
    )
