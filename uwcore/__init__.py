"""Underwater Signal Lab: four underwater signal-processing papers, their baselines and better methods.

The jobs are `enhancement`, `assessment`, `sparse` and `ica`. Each loads on first use, so that
`import uwcore` stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from uwcore.errors import InputError
from uwcore.recording import Recording

if TYPE_CHECKING:
    from uwcore import assessment, enhancement, ica, sparse
    from uwcore.files import read_image, read_recording

__version__ = "1.0.0"
__all__ = [
    "InputError",
    "Recording",
    "assessment",
    "enhancement",
    "ica",
    "read_image",
    "read_recording",
    "sparse",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'uwcore' has no attribute {name!r}")
    if name.startswith("read_"):
        return getattr(import_module("uwcore.files"), name)
    return import_module(f"uwcore.{name}")
