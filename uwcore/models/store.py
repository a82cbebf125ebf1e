"""The model file: named arrays in a safetensors container, with a JSON description. Never a pickle."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from uwcore import paths
from uwcore.errors import InputError

FORMAT_VERSION = 1
SUFFIX = ".safetensors"
MAX_BYTES = 256 * 2**20


@dataclass(frozen=True, eq=False)
class ModelFile:
    """A trained model. `kind` names the code that can use it; `settings` holds JSON values only."""

    kind: str
    arrays: Mapping[str, np.ndarray]
    settings: Mapping[str, Any]
    training_data: str

    def to_bytes(self) -> bytes:
        description = {
            "format_version": FORMAT_VERSION,
            "kind": self.kind,
            "settings": dict(self.settings),
            "training_data": self.training_data,
        }
        arrays = {name: np.asarray(array, order="C") for name, array in self.arrays.items()}
        return safetensors.numpy.save(arrays, metadata={"uwcore": json.dumps(description)})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file whole or not at all, so that an interruption never leaves a damaged model."""
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + ".partial")
        partial.write_bytes(self.to_bytes())
        partial.replace(path)


def load_model(source: bytes | str | os.PathLike[str], *kinds: str) -> ModelFile:
    """Read a model from a path or from bytes, and check that it is of one of `kinds`, if any are given."""
    try:
        if (len(source) if isinstance(source, bytes) else Path(source).stat().st_size) > MAX_BYTES:
            raise InputError(f"A model file may be {MAX_BYTES // 2**20} MB at most.")
        data = source if isinstance(source, bytes) else Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"The model file cannot be opened: {error.strerror}.") from error
    try:
        arrays = safetensors.numpy.load(data)
        header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        description = json.loads(header["__metadata__"]["uwcore"])
        newer = description["format_version"] > FORMAT_VERSION
        model = ModelFile(description["kind"], arrays, description["settings"], description["training_data"])
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError("This is not a model saved by Underwater Signal Lab, or it is damaged.") from error
    if newer:
        raise InputError("This model was saved by a newer release. Update Underwater Signal Lab to open it.")
    if kinds and model.kind not in kinds:
        raise InputError(
            f"This file holds a model of the kind {model.kind!r}; {' or '.join(kinds)} is needed."
        )
    return model


@cache
def shipped(name: str) -> ModelFile:
    """The model that ships under `name`, read once per process."""
    return load_model(paths.MODELS / (name + SUFFIX))
