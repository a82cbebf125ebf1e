"""A fitted model as a file. It holds the training clips' features, never their sound."""

import os
from collections.abc import Iterator

import numpy as np

from uwcore.assessment.clips import CLIP_S, MAX_TOP_HZ, MIN_DURATION_S, Clips
from uwcore.assessment.methods import METHODS
from uwcore.assessment.model import MAX_CLIPS, MAX_CONDITIONS, Model
from uwcore.assessment.spectra import decidecade_edges
from uwcore.errors import InputError
from uwcore.models.store import ModelFile, load_model

KIND = "noise-assessment"


def to_file(model: Model, *others: Model) -> ModelFile:
    """The model, and any of other methods fitted to the same recordings, ready for `.to_bytes()`."""
    arrays: dict[str, np.ndarray] = {}
    for each in model, *others:
        recordings = [(name, clips) for name, condition in each.clips.items() for clips in condition]
        for index, (_, clips) in enumerate(recordings):
            arrays |= {f"{index}/{k}": v for k, v in {"start_s": clips.start_s, **clips.features}.items()}
    settings = {
        "methods": [each.method for each in (model, *others)],
        "normal": model.normal,
        "top_hz": model.top_hz,
        "recordings": [{"condition": n, "clip_s": c.clip_s, "gain_db": c.gain_db} for n, c in recordings],
    }
    described = (
        f"“{name}”, {sum(len(clips) * clips.clip_s for clips in condition):.0f} s"
        for name, condition in model.clips.items()
    )
    return ModelFile(KIND, arrays, settings, "; ".join(described))


def save(model: Model, path: str | os.PathLike[str]) -> None:
    """Write a model for `load`."""
    to_file(model).save(path)


def load(source: ModelFile | bytes | str | os.PathLike[str]) -> Model:
    """Open a saved model, from a path or from its bytes. Of several in one file, this is the first."""
    return next(_models(source))


def load_all(source: ModelFile | bytes | str | os.PathLike[str]) -> dict[str, Model]:
    """Open every model in a file, by method. The page saves all three."""
    return {model.method: model for model in _models(source)}


def _models(source: ModelFile | bytes | str | os.PathLike[str]) -> Iterator[Model]:
    file = source if isinstance(source, ModelFile) else load_model(source, KIND)
    if file.kind != KIND:
        raise InputError(f"This file holds a model of the kind {file.kind!r}; {KIND} is needed.")
    try:
        methods = file.settings["methods"]
        _require(0 < len(methods) == len(set(methods)))
        yield from (_rebuild(file, method) for method in methods)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError("This noise-assessment model is damaged. Fit and save it again.") from error


def _rebuild(file: ModelFile, method: str) -> Model:
    top_hz = float(file.settings["top_hz"])
    (top_hz,) = decidecade_edges(max(top_hz, 400), min(top_hz, MAX_TOP_HZ)).tolist()
    samples = METHODS[method].function.describe(np.zeros((1, 48_000), np.float32), 48_000, top_hz)
    conditions: dict[str, list[Clips]] = {}
    for index, entry in enumerate(file.settings["recordings"]):
        start_s, clip_s, gain_db = (
            file.arrays[f"{index}/start_s"],
            float(entry["clip_s"]),
            float(entry["gain_db"]),
        )
        _require(start_s.ndim == 1 and len(start_s) > 0 and abs(gain_db) < 1e4)
        _require(bool(np.isfinite(start_s).all()))
        _require(0.99 * MIN_DURATION_S <= clip_s <= 1.5 * CLIP_S and isinstance(entry["condition"], str))
        features = {}
        for name, like in samples.items():
            values = features[name] = file.arrays[f"{index}/{name}"]
            _require(values.dtype == np.float32 and values.ndim == like.ndim and len(values) == len(start_s))
            # The number of mel frames alone depends on the clip's length.
            _require(values.shape[-1] == like.shape[-1])
            _require(30 <= values.shape[1] <= 110 if name == "mel" else values.shape[1] == like.shape[1])
            _require(bool(values.min() >= 0 and values.max() < 1e20))
        conditions.setdefault(entry["condition"], []).append(
            Clips(start_s, clip_s, top_hz, gain_db, features)
        )
    total = sum(len(clips) for condition in conditions.values() for clips in condition)
    _require(0 < len(conditions) <= MAX_CONDITIONS and total <= 2 * MAX_CLIPS)
    return Model(method, conditions, file.settings["normal"])


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("a value is out of range")
